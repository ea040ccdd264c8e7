"""A bracket on the critical visibility of a state, with the proofs of both ends."""

import functools
import math
from dataclasses import dataclass, field

import numpy as np

from qcaliper.quantum.checks import (
    ProvenBracket,
    require,
    require_bracket,
    require_small,
    require_state,
)
from qcaliper.quantum.matrices import keep_sites
from qcaliper.quantum.measurements import projectors
from qcaliper.quantum.types import Array, Dims
from qcaliper.steering.parties import measuring_party_first, steering_noise
from qcaliper.steering.states.models import LocalModel
from qcaliper.steering.states.witnesses import Inequality, SteeringProof, Violation, violation
from qcaliper.steering.verdicts import Verdict, decide


@dataclass(frozen=True, eq=False)
class SteeringCertificate(ProvenBracket):
    """A bracket on the largest v at which v·ρ + (1 − v)·1/d⊗ρ_B is unsteerable.

    That is for all projective measurements by the first party of `direction`. Inside the proofs,
    that party is the first factor.

    Attributes:
        uncertainty: The trace distance that `margin` must exceed for the verdict "steerable".
        model_uncertainty: Likewise for `model_margin` and "unsteerable". It leaves out an inferred
            precision if the state is exactly classical, because that is no accident of rounding.
        proof: Of `upper`, or None if that is infinite.
        model: The proof of `lower`, or None if the state is nothing but noise.
    """

    dims: Dims
    direction: str
    uncertainty: float
    model_uncertainty: float = field(repr=False)
    rho: Array = field(repr=False)
    proof: SteeringProof | None = field(repr=False)
    model: LocalModel | None = field(repr=False)

    @property
    def verdict(self) -> Verdict:
        """ "Unsteerable" speaks of all projective measurements, and says nothing of POVMs."""
        return decide(self, self.uncertainty, self.model_uncertainty)

    @property
    def margin(self) -> float:
        """The trace distance by which the state may be off, and the proof of steering hold."""
        return self._violation.margin

    @property
    def white_noise(self) -> float:
        """The weight of the state 1/D that may be mixed in, and the proof of steering hold."""
        return self._violation.white_noise

    @property
    def model_margin(self) -> float:
        """The trace distance within which all states are unsteerable; 0 unless `lower` exceeds 1.

        The state is an unsteerable one plus spare noise, and a ball around that noise is separable.
        """
        rho, dims = self._ordered
        least = max(float(np.linalg.eigvalsh(keep_sites(rho, dims, [1]))[0]), 0)
        return (1 - 1 / max(self.lower, 1)) * least / (dims[0] * math.sqrt(2))

    @property
    def bases(self) -> Array | None:
        """Outcome a of setting x is the ket `bases[x][:, a]`. None without a finite set."""
        return self.proof.bases if isinstance(self.proof, Inequality) else None

    @property
    def measurements(self) -> Array | None:
        """The projectors M[x, a] of `bases`."""
        return None if self.bases is None else projectors(self.bases)

    @property
    def inequality(self) -> Array | None:
        """F[x, a], such that Σ ⟨M[x, a] ⊗ F[x, a]⟩ ≥ 0 without steering."""
        return self.proof.terms if isinstance(self.proof, Inequality) else None

    @property
    def witness(self) -> Array | None:
        """W, with the parties as in `rho`, such that Tr Wτ ≥ 0 for every unsteerable τ."""
        if self.proof is None:
            return None
        dims = self._ordered[1]
        return measuring_party_first(self.proof.witness(dims), dims, self.direction)[0]

    def verify(self) -> None:
        """Recheck both proofs in plain NumPy, to 1e-10. Raises `ProofError`."""
        require(
            len(self.dims) == 2 and self.direction in {"A->B", "B->A"}, "The parties are unclear"
        )
        require_state(self.rho, math.prod(self.dims), "rho")
        require(self.uncertainty >= 0 and self.model_uncertainty >= 0, "An uncertainty is negative")
        rho, dims = self._ordered
        if self.model is None:
            require_small(rho - steering_noise(rho, dims), 1e-14, "The state is more than noise")
        else:
            require(math.isfinite(self.lower), "`lower` is not finite")
            self.model.check(rho, dims, self.lower)
        if self.proof is not None:
            self.proof.check(dims)
        require(self._violation.visibility <= self.upper, "The witness does not give `upper`")
        require_bracket(self.lower, self.upper)

    @functools.cached_property
    def _ordered(self) -> tuple[Array, Dims]:
        return measuring_party_first(self.rho, self.dims, self.direction)

    @property
    def _violation(self) -> Violation:
        return violation(self.proof, *self._ordered)
