"""Proofs of steering. Each gives a witness W with Tr Wτ ≥ 0 for every unsteerable τ."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np

from qcaliper.quantum.checks import require, require_hermitian, require_small
from qcaliper.quantum.matrices import add_identity, dagger, inner, projector, trace
from qcaliper.quantum.measurements import projectors
from qcaliper.quantum.types import Array, Dims
from qcaliper.steering.assemblages import PURE_NOISE
from qcaliper.steering.inequalities import CHECKING, crossing, require_inequality
from qcaliper.steering.parties import steering_noise, sum_of_products
from qcaliper.steering.states.families import symmetric_families
from qcaliper.steering.strategies import MAX_STRATEGIES

_UNITARY_TO = 1e-14
_SLACK = 1e-13  # Of the largest entry: added to a witness, it outweighs what the checks allow.


@dataclass(frozen=True, eq=False)
class Inequality:
    """Measure in the columns of `bases[x]`. Then Σ_x terms[x, λ(x)] ⪰ 0 for every strategy λ."""

    bases: Array = field(repr=False)
    terms: Array = field(repr=False)

    def witness(self, dims: Dims) -> Array:
        slack = _SLACK * len(self.terms) * np.abs(self.terms).max()
        return add_identity(sum_of_products(projectors(self.bases), self.terms), slack)

    def check(self, dims: Dims) -> None:
        d, e = dims
        require(self.bases.shape[1:] == (d, d), f"The bases do not have dimension {d}")
        require(d <= d ** len(self.bases) <= MAX_STRATEGIES, "There are too few or too many bases")
        overlaps = dagger(self.bases) @ self.bases
        require_small(overlaps - np.eye(d), _UNITARY_TO, "A basis is not orthonormal")
        require_hermitian(self.terms, (len(self.bases), d, e, e), "The inequality")
        require_inequality(self.terms)


@dataclass(frozen=True, eq=False)
class Twirling:
    """A filter on the steered side and a twirl give a steerable isotropic or Werner state.

    The filter is the one that takes `ket` to the maximally entangled state.
    """

    family: str
    ket: Array = field(repr=False)

    def witness(self, dims: Dims) -> Array:
        (family,) = (each for each in symmetric_families(dims[0]) if each.name == self.family)
        pure = family.oriented(projector(self.ket), dims)
        threshold = 1 + family.weight * (dims[0] ** 2 - 1)
        witness = np.sign(family.weight) * (threshold * steering_noise(pure, dims) - pure)
        return add_identity(witness, _SLACK * np.abs(pure).max())

    def check(self, dims: Dims) -> None:
        names = [family.name for family in symmetric_families(dims[0])]
        require(self.family in names, f"There is no family {self.family!r}")
        require(self.ket.shape == (dims[0] * dims[1],), "The ket does not fit the state")
        require_small(np.linalg.norm(self.ket) - 1, 1e-12, "The ket is not normalised")


SteeringProof: TypeAlias = Inequality | Twirling


class Violation(NamedTuple):
    """What a witness says about a state."""

    visibility: float  # Above which it is steerable.
    margin: float  # In trace distance.
    white_noise: float  # The weight of 1/D at which the violation ends.


def violation(
    proof: SteeringProof | None, rho: Array, dims: Dims, caution: float = CHECKING
) -> Violation:
    if proof is None:
        return Violation(np.inf, 0.0, 0.0)
    witness, noise = proof.witness(dims), steering_noise(rho, dims)
    doubt = caution * 2 * PURE_NOISE * float(np.abs(witness).sum())
    visibility = crossing(float(inner(witness, rho - noise)), float(inner(witness, noise)), doubt)
    depth = -float(inner(witness, rho))
    if not depth > 0:
        return Violation(visibility, 0.0, 0.0)
    spread, mean = np.ptp(np.linalg.eigvalsh(witness)), trace(witness) / len(witness)
    return Violation(visibility, float(depth / spread), float(depth / (depth + mean)))
