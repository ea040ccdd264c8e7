"""Proofs about assemblages, and their checks in plain NumPy against every strategy."""

import math
from dataclasses import dataclass, field

import numpy as np

from qcaliper.quantum.checks import (
    PROOF_TOLERANCE,
    ProvenBracket,
    require,
    require_bracket,
    require_hermitian,
    require_positive,
    require_small,
)
from qcaliper.quantum.matrices import inner, trace
from qcaliper.quantum.types import Array
from qcaliper.steering.assemblages import marginal_of, without_signalling
from qcaliper.steering.inequalities import (
    CHECKING,
    doubt,
    proven_visibility,
    require_inequality,
    require_positive_terms,
)
from qcaliper.steering.strategies import modelled_assemblage


@dataclass(frozen=True, eq=False)
class _AssemblageCertificate(ProvenBracket):
    assemblage: Array = field(repr=False)
    inequality: Array = field(repr=False)
    hidden_states: Array = field(repr=False)

    @property
    def _expectation(self) -> float:
        return float(inner(self.inequality, self.assemblage).sum())

    def _require_lower(self, value: float) -> None:
        proven = max(value - doubt(self.inequality, self.assemblage), 0)
        require(self.lower <= proven, "The inequality does not give `lower`")
        require_bracket(self.lower, self.upper)

    def _checked_model(self) -> Array:
        """Check what all these certificates share, and return what the hidden states make."""
        require(self.assemblage.ndim == 4, "The assemblage does not have four axes")
        settings, outcomes, d, _ = self.assemblage.shape
        require_hermitian(self.assemblage, (settings, outcomes, d, d), "The assemblage")
        require_hermitian(self.inequality, self.assemblage.shape, "The inequality")
        require_hermitian(self.hidden_states, (outcomes**settings, d, d), "The hidden states")
        require_positive(self.assemblage, 1e-12, "The assemblage is not positive")
        require_small(self.assemblage - without_signalling(self.assemblage), 1e-12, "It signals")
        require_small(trace(marginal_of(self.assemblage)) - 1, 1e-12, "It is not normalised")
        allowed = PROOF_TOLERANCE / len(self.hidden_states)
        require_positive(self.hidden_states, allowed, "A hidden state is not positive")
        return modelled_assemblage(self.hidden_states, settings, outcomes)


@dataclass(frozen=True, eq=False)
class VisibilityCertificate(_AssemblageCertificate):
    """A bracket on the largest v at which v·σ[x, a] + (1 − v)·ρ_B/outcomes has a local model.

    Attributes:
        inequality: F[x, a], with Σ_x F[x, λ(x)] ⪰ 0 for every strategy λ. Σ Tr Fσ is negative
            for visibilities above `upper`.
        hidden_states: A positive matrix for each strategy, in the order of `itertools.product`.
            Those with λ(x) = a sum to the assemblage's entry at visibility `lower`.
    """

    @property
    def margin(self) -> float:
        """How far the assemblage may be off and still violate the inequality; 0 if it does not."""
        depth = -self._expectation - doubt(self.inequality, self.assemblage)
        if not depth > 0:
            return 0.0
        return depth / float(np.ptp(np.linalg.eigvalsh(self.inequality), axis=(1, 2)).sum())

    @property
    def model_margin(self) -> float:
        """How far it may be off and still have a model: spare noise absorbs that much."""
        settings, outcomes = self.assemblage.shape[:2]
        least = max(float(np.linalg.eigvalsh(marginal_of(self.assemblage))[0]), 0)
        return (1 - 1 / max(self.lower, 1)) * least / (2 * (outcomes + 1) * settings)

    def verify(self) -> None:
        """Recheck both proofs, to 1e-10. Raises `ProofError`."""
        modelled = self._checked_model()
        noise = marginal_of(self.assemblage) / self.assemblage.shape[1]
        signal = self.assemblage - noise
        require_bracket(self.lower, self.upper)
        if self.lower == math.inf:
            require_small(signal, 1e-14, "The assemblage is more than noise")
        else:
            error = modelled - noise - self.lower * signal
            allowed = PROOF_TOLERANCE + 1e-12 * self.lower
            require_small(error, allowed, "The hidden states do not give `lower`")
        require_inequality(self.inequality)
        proven = proven_visibility(self.inequality, self.assemblage, CHECKING)
        require(proven <= self.upper, "The inequality does not give `upper`")


@dataclass(frozen=True, eq=False)
class WeightCertificate(_AssemblageCertificate):
    """A bracket on the steering weight.

    Attributes:
        inequality: F[x, a] ⪰ 0 with Σ_x F[x, λ(x)] ⪰ 1 for every strategy. `lower` is 1 − Σ Tr Fσ.
        hidden_states: They make an assemblage L ⪯ σ, and `upper` is 1 minus their total trace.
    """

    def verify(self) -> None:
        """Recheck both proofs, to 1e-10. Raises `ProofError`."""
        slack = self.assemblage - self._checked_model()
        require_positive(slack, 1e-12, "The model exceeds the assemblage")
        cost = 1 - trace(self.hidden_states).sum()
        require_small(cost - self.upper, PROOF_TOLERANCE, "The hidden states do not give `upper`")
        require_inequality(self.inequality, 1)
        require_positive_terms(self.inequality)
        self._require_lower(1 - self._expectation)


@dataclass(frozen=True, eq=False)
class RobustnessCertificate(_AssemblageCertificate):
    """A bracket on the steering robustness.

    Attributes:
        inequality: F[x, a] ⪰ 0 with Σ_x F[x, λ(x)] ⪯ 1 for every strategy. `lower` is Σ Tr Fσ − 1.
        hidden_states: They make an assemblage L ⪰ σ, and `upper` is their total trace minus 1.
    """

    def verify(self) -> None:
        """Recheck both proofs, to 1e-10. Raises `ProofError`."""
        slack = self._checked_model() - self.assemblage
        require_positive(slack, 1e-12, "The model does not cover the assemblage")
        cost = trace(self.hidden_states).sum() - 1
        require_small(cost - self.upper, PROOF_TOLERANCE, "The hidden states do not give `upper`")
        require_inequality(-self.inequality, -1)
        require_positive_terms(self.inequality)
        self._require_lower(self._expectation - 1)
