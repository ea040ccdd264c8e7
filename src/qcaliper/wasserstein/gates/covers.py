"""Proofs of upper bounds on max W1(ρ, N(ρ)) for an error N, and their checks in plain NumPy.

If N is a tensor product, its factors can be applied one at a time. Each step costs at most a
bound for that factor which allows it to be entangled with the other sites.
"""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from qcaliper.quantum.checks import (
    PROOF_TOLERANCE,
    require,
    require_hermitian,
    require_positive,
    require_small,
)
from qcaliper.quantum.choi import identity_choi, restricted, tensor_product, trace_output
from qcaliper.quantum.gates import PAULIS
from qcaliper.quantum.matrices import all_products, projector, spectral_modulus, transpose_second
from qcaliper.quantum.types import Array, Dims
from qcaliper.wasserstein.certificate import require_traceless_over

NEGLIGIBLE = 1e-11  # In Frobenius norm: a map this small is bounded without its spectrum.
_ROUND_OFF = 1e-14  # In an entry of a Choi matrix.


@dataclass(frozen=True, eq=False)
class Splitting:
    """Positive maps A_i and B_i with id − N = Σ (A_i − B_i), and A_i − B_i traceless over site i.

    They split the difference of the outputs for every input at once. Their Choi matrices are
    `positive[i]`, plus the partial transposes of `transposed[i]` if that is not empty. Such maps
    need not be completely positive, so they may be used only on the whole system.
    """

    sites: tuple[int, ...]
    positive: Array = field(repr=False)
    transposed: Array = field(repr=False)

    @property
    def maps(self) -> Array:
        size = math.isqrt(self.positive.shape[-1])
        if not len(self.transposed):
            return self.positive
        return self.positive + transpose_second(self.transposed, (size, size))

    @property
    def cost(self) -> float:
        return float(np.linalg.eigvalsh(trace_output(self.maps.sum(axis=(0, 1))))[-1] / 2)

    def checked_bound(self, choi: Array, dims: Dims, *, is_whole: bool) -> float:
        shape, difference = (len(dims), 2, *choi.shape), identity_choi(math.prod(dims)) - choi
        allowed = PROOF_TOLERANCE * np.abs(difference).max() / len(choi) + _ROUND_OFF
        require(is_whole or not len(self.transposed), "A factor's maps are not completely positive")
        for stack in [self.positive, self.transposed] if len(self.transposed) else [self.positive]:
            require_hermitian(stack, shape, "The splitting")
            require_positive(stack, allowed, "A map of the splitting is not positive")
        parts = self.maps[:, 0] - self.maps[:, 1]
        require_small(parts.sum(axis=0) - difference, allowed, "The parts do not sum to the error")
        for site, part in enumerate(parts):
            require_traceless_over(part, dims * 2, len(dims) + site, allowed)
        return self.cost


@dataclass(frozen=True, eq=False)
class NormBound:
    """A bound that needs no solver: W1 is at most a multiple of the trace distance.

    On qubits, the Pauli errors within N may be counted by their weights instead.
    """

    sites: tuple[int, ...]

    def checked_bound(self, choi: Array, dims: Dims, *, is_whole: bool) -> float:
        spread = len(dims) if is_whole or len(dims) == 1 else sum(2 - 2 / d**2 for d in dims)
        if (distance := _distance_if_unitary(choi)) is not None:
            return spread * distance
        bound = spread * min(half_diamond_norm(identity_choi(math.prod(dims)) - choi), 1)
        if set(dims) == {2}:
            mean_weight, rest = _pauli_errors(choi, len(dims))
            return min(bound, mean_weight + spread * half_diamond_norm(rest))
        return bound


Cover: TypeAlias = Splitting | NormBound


def checked_bound(covers: Sequence[Cover], choi: Array, dims: Dims) -> float:
    """What covers of separate groups of sites prove together."""
    groups = [cover.sites for cover in covers]
    every_site = sorted(site for group in groups for site in group)
    require(all(groups) and every_site == list(range(len(dims))), "The factors are not a partition")
    factors, total = [restricted(choi, dims, group) for group in groups], 0.0
    for cover, factor in zip(covers, factors, strict=True):
        own = tuple(dims[site] for site in cover.sites)
        total += cover.checked_bound(factor, own, is_whole=len(covers) == 1)
    return total + len(dims) * half_diamond_norm(choi - tensor_product(factors, groups, dims))


def half_diamond_norm(choi: Array) -> float:
    """An upper bound on it, for the map with this Hermitian Choi matrix."""
    if (norm := np.linalg.norm(choi)) < NEGLIGIBLE:
        return float(math.sqrt(len(choi)) * norm / 2)
    return float(np.linalg.eigvalsh(trace_output(spectral_modulus(choi)))[-1] / 2)


def _distance_if_unitary(choi: Array) -> float | None:
    """Half the diamond distance to the identity, from the shortest arc that holds the spectrum."""
    largest = int(choi.diagonal().real.argmax())
    vector = choi[:, largest] / math.sqrt(choi[largest, largest].real)
    if np.linalg.norm(rest := choi - projector(vector)) >= NEGLIGIBLE:
        return None
    phases = np.sort(np.angle(np.linalg.eigvals(vector.reshape(math.isqrt(len(choi)), -1))))
    arc = 2 * math.pi - np.diff(phases, append=phases[0] + 2 * math.pi).max()
    return min(math.sin(min(arc, math.pi) / 2) + half_diamond_norm(rest) + _ROUND_OFF, 1)


def _pauli_errors(choi: Array, qubits: int) -> tuple[float, Array]:
    """The mean weight of the Pauli twirl's errors, and what the map has beyond that twirl."""
    strings = all_products([PAULIS] * qubits)
    weights = functools.reduce(np.add.outer, [np.array([0, 1, 1, 1])] * qubits).ravel()
    vectors = strings.swapaxes(1, 2).reshape(len(strings), -1)
    shares = ((vectors.conj() @ choi) * vectors).sum(axis=1).real / len(choi)
    return float(np.abs(shares) @ weights), choi - (vectors.T * shares) @ vectors.conj()
