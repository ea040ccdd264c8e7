"""Proofs that v·ρ + (1 − v)·1/d⊗ρ_B is unsteerable for all projective measurements."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self, TypeAlias

import numpy as np

from qcaliper.quantum.bases import gell_mann_matrices
from qcaliper.quantum.checks import PROOF_TOLERANCE, require, require_small
from qcaliper.quantum.matrices import dagger, inner, keep_sites, kron
from qcaliper.quantum.types import Array, Dims
from qcaliper.steering.parties import SUPPORT_FLOOR, filter_for, filtered, steering_noise
from qcaliper.steering.states.families import Terms, all_families

_UNITARY_TO = 1e-12


@dataclass(frozen=True, eq=False)
class Decomposition:
    """A sum of unsteerable terms, each given by a family's name, a unitary and a ket."""

    families: tuple[str, ...] = field(repr=False)
    frames: Array = field(repr=False)
    kets: Array = field(repr=False)

    @classmethod
    def of(cls, groups: Sequence[Terms], local: Array) -> Self:
        """The terms, seen through a Hermitian filter on the steered side."""
        kets = []
        for terms in groups:
            amplitudes = terms.amplitudes @ (local if terms.family.transposed else local.T)
            kets.append(terms._replace(amplitudes=amplitudes).kets)
        names = tuple(terms.family.name for terms in groups for _ in terms.frames)
        return cls(names, np.concatenate([terms.frames for terms in groups]), np.concatenate(kets))

    def total(self, dims: Dims) -> Array:
        names, total = np.array(self.families), np.zeros((math.prod(dims),) * 2, complex)
        for family in all_families(dims[0]):
            if (own := names == family.name).any():
                amplitudes = self.kets[own].reshape(-1, *dims)[:, : family.levels]
                total += Terms(family, self.frames[own], amplitudes).total()
        return total

    def check(self, rho: Array, dims: Dims, visibility: float) -> None:
        (d, e), count = dims, len(self.families)
        fits = self.frames.shape == (count, d, d) and self.kets.shape == (count, d * e)
        require(fits, "The terms do not fit the state")
        overlaps = dagger(self.frames) @ self.frames
        require_small(overlaps - np.eye(d), _UNITARY_TO, "A term's frame is not unitary")
        noise = steering_noise(rho, dims)
        error = self.total(dims) - noise - visibility * (rho - noise)
        allowed = PROOF_TOLERANCE + 1e-12 * visibility
        require_small(error, allowed, "The terms do not sum to the state at `lower`")


@dataclass(frozen=True, eq=False)
class QubitCriterion:
    """The test of Bowles, Hirsch, Quintino and Brunner, for two qubits.

    With the steered marginal filtered to ½, Bloch vector a and correlations T, a state is
    unsteerable if (a·x)² + 2‖Tᵀx‖ ≤ 1 for all unit x. As 2y ≤ s + y²/s for any s > 0, it is enough
    that s + λmax(aaᵀ + TTᵀ/s) ≤ 1, where s is `balance`.
    """

    balance: float

    def check(self, rho: Array, dims: Dims, visibility: float) -> None:
        require(dims == (2, 2) and 0 < self.balance < 1, "The qubit criterion does not apply")
        least = np.linalg.eigvalsh(keep_sites(rho, dims, [1]))[0]
        require(least > SUPPORT_FLOOR, "The steered marginal is singular")
        proven = qubit_visibilities(filtered_correlations(rho), np.array(self.balance))
        require(visibility <= proven * (1 + PROOF_TOLERANCE), "The criterion does not give `lower`")


LocalModel: TypeAlias = Decomposition | QubitCriterion


def filtered_correlations(rho: Array) -> Array:
    """The 3×4 table [a | T] of two qubits."""
    frame, paulis = filter_for(keep_sites(rho, (2, 2), [1])), gell_mann_matrices(2)
    return inner(kron(paulis[1:, None], paulis), filtered(rho, (2, 2), frame.forward)) / 2


def qubit_visibilities(correlations: Array, balances: Array) -> Array:
    """The visibility that `QubitCriterion` proves with each balance. It scales both a and T."""
    bloch, matrix = correlations[:, :1], correlations[:, 1:]
    largest = np.linalg.eigvalsh(bloch @ bloch.T + matrix @ matrix.T / balances[..., None, None])
    return np.sqrt((1 - balances) / np.maximum(largest[..., -1], 1e-300))
