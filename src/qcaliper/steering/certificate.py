"""Proofs about assemblages, and their checks in plain NumPy against every strategy."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from qcaliper.quantum.checks import (
    PROOF_TOLERANCE,
    require,
    require_bracket,
    require_hermitian,
    require_positive,
    require_small,
)
from qcaliper.quantum.matrices import add_identity, inner, sandwich, trace
from qcaliper.quantum.types import Array
from qcaliper.runtime.options import real_number
from qcaliper.steering.assemblages import marginal_of, without_signalling
from qcaliper.steering.strategies import modelled_assemblage, strategy_sums

# No margin this small counts, whatever the input's precision: proofs are only checked so closely.
LEAST_MARGIN = 1e-11
PURE_NOISE = 1e-15  # A signal this small is the round-off of none.


class Verdict(StrEnum):
    """What the proofs establish about everything within the input's uncertainty."""

    STEERABLE = "steerable"
    UNSTEERABLE = "unsteerable"
    UNDECIDED = "undecided"


def uncertainties(
    repair_distance: float, stated: float | None, precision: Callable[[], float]
) -> tuple[float, float]:
    """The distances that a proof of steering must survive, and that a local model must.

    Only steering is held to an inferred precision: round-off can fake it, by way of the filter.
    """
    if stated is None:
        return repair_distance + precision(), repair_distance
    total = repair_distance + real_number(stated, "uncertainty", 0, 1)
    return total, total


def decide(
    margin: float, uncertainty: float, model_margin: float, model_uncertainty: float
) -> Verdict:
    if margin > uncertainty + LEAST_MARGIN:
        return Verdict.STEERABLE
    survives = model_margin + LEAST_MARGIN >= model_uncertainty
    return Verdict.UNSTEERABLE if survives else Verdict.UNDECIDED


def crossing(on_signal: float | Array, on_noise: float | Array) -> float:
    """The visibility beyond which a witness with these expectations is negative."""
    return float(on_noise / -on_signal) if on_signal < 0 else math.inf


def require_inequality(inequality: Array, bound: float = 0) -> None:
    """Require Σ_x F[x, λ(x)] ⪰ bound for every strategy, to the round-off of that sum."""
    allowed = 1e-15 * len(inequality) * np.abs(inequality).max() + 1e-300
    require_positive(strategy_sums(inequality), allowed - bound, "A strategy breaks the inequality")


@dataclass(frozen=True, eq=False)
class _AssemblageCertificate:
    lower: float
    upper: float
    assemblage: Array = field(repr=False)
    inequality: Array = field(repr=False)
    hidden_states: Array = field(repr=False)

    @property
    def value(self) -> float:
        """The middle of the bracket."""
        return (self.lower + self.upper) / 2

    @property
    def _expectation(self) -> float:
        return float(inner(self.inequality, self.assemblage).sum())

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
        if self._expectation >= 0:
            return 0.0
        spectra = np.linalg.eigvalsh(self.inequality)
        # The second term keeps large constants that cancel from turning round-off into a margin.
        spread = max(np.ptp(spectra, axis=(1, 2)).sum(), 0.1 * np.abs(spectra).max())
        return -self._expectation / float(spread)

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
        proven = crossing(inner(self.inequality, signal).sum(), inner(self.inequality, noise).sum())
        close = math.isclose(proven, self.upper, rel_tol=PROOF_TOLERANCE)
        require(close, "The inequality does not give `upper`")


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
        _require_positive_terms(self.inequality)
        error = 1 - self._expectation - self.lower
        require_small(error, PROOF_TOLERANCE, "The inequality does not give `lower`")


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
        _require_positive_terms(self.inequality)
        error = self._expectation - 1 - self.lower
        require_small(error, PROOF_TOLERANCE, "The inequality does not give `lower`")


def _require_positive_terms(inequality: Array) -> None:
    allowed = 1e-15 * np.abs(inequality).max() + 1e-300
    require_positive(inequality, allowed, "A term of the inequality is not positive")


def unfiltered_inequality(inequality: Array, local_filter: Array) -> Array:
    """The inequality in the basis as given, with the same sum over outcomes for every setting.

    Just enough of the identity is added to outweigh the round-off of that change.
    """
    changed = sandwich(local_filter, without_signalling(inequality))
    return add_identity(changed, 1e-14 * np.abs(changed).max())
