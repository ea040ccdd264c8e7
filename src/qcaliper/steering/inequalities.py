"""Steering inequalities F[x, a]: checking them, and what round-off may add to their values."""

import math

import numpy as np

from qcaliper.quantum.checks import require_positive
from qcaliper.quantum.matrices import add_identity, inner, is_positive, sandwich
from qcaliper.quantum.types import Array
from qcaliper.steering.assemblages import marginal_of, without_signalling
from qcaliper.steering.strategies import strategy_sums

# A bound is found with twice the doubt that its check charges, so that any machine accepts it.
FINDING, CHECKING = 2.0, 1.0


def crossing(on_signal: float, on_noise: float, doubt: float) -> float:
    """The visibility beyond which a witness with these expectations is surely negative."""
    return (on_noise + doubt) / -(on_signal + doubt) if on_signal + doubt < 0 else math.inf


def proven_visibility(inequality: Array, members: Array, caution: float) -> float:
    noise = marginal_of(members) / members.shape[1]
    on_signal, on_noise = (
        float(inner(inequality, part).sum()) for part in (members - noise, noise)
    )
    return crossing(on_signal, on_noise, caution * doubt(inequality, members))


def doubt(inequality: Array, members: Array) -> float:
    """How much of Σ Tr Fσ could be due to round-off in F, or to what σ lacks of being valid."""
    signalling = np.abs(members - without_signalling(members)).max()
    flaw = signalling + max(-np.linalg.eigvalsh(members).min(), 0)
    errors = flaw + 1e-15 * (np.abs(members) + np.abs(marginal_of(members)) / members.shape[1])
    return float((errors * np.abs(inequality)).sum() + 2 * _round_off(inequality))


def require_inequality(inequality: Array, bound: float = 0) -> None:
    """Require Σ_x F[x, λ(x)] ⪰ bound for every strategy, to the round-off of that sum."""
    allowed = _round_off(inequality) - bound
    require_positive(strategy_sums(inequality), allowed, "A strategy breaks the inequality")


def require_positive_terms(inequality: Array) -> None:
    allowed = _round_off(inequality) / len(inequality)
    require_positive(inequality, allowed, "A term of the inequality is not positive")


def raised_to(inequality: Array, bound: float) -> Array:
    """Add the identity until every strategy sums to the bound or more, whatever the round-off."""
    sums = strategy_sums(inequality)
    deficit = 0 if is_positive(sums, -bound) else max(bound - np.linalg.eigvalsh(sums).min(), 0)
    return add_identity(inequality, (deficit + 2 * _round_off(inequality)) / len(inequality))


def unfiltered_inequality(inequality: Array, local_filter: Array) -> Array:
    """The inequality in the basis as given, with the same sum over outcomes for every setting."""
    return raised_to(sandwich(local_filter, without_signalling(inequality)), 0)


def _round_off(inequality: Array) -> float:
    return float(1e-15 * len(inequality) * np.abs(inequality).max() + 1e-300)
