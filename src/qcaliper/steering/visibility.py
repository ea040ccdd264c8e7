"""The critical visibility of one assemblage, with both proofs."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from qcaliper.quantum.matrices import sandwich
from qcaliper.quantum.types import Array
from qcaliper.runtime.display import Displayed
from qcaliper.runtime.limits import STEERING_ITERATIONS, Limits
from qcaliper.runtime.progress import Progress
from qcaliper.steering.assemblages import (
    PURE_NOISE,
    assemblage_precision,
    marginal_of,
    one_assemblage,
    without_signalling,
)
from qcaliper.steering.certificate import VisibilityCertificate
from qcaliper.steering.inequalities import FINDING, proven_visibility, unfiltered_inequality
from qcaliper.steering.parties import Filter, filter_for
from qcaliper.steering.sdp.solver import solve_visibilities
from qcaliper.steering.strategies import guessing_model
from qcaliper.steering.verdicts import Verdict, decide, total_uncertainty


@dataclass(frozen=True, eq=False)
class VisibilityResult(VisibilityCertificate, Displayed, view="bracket"):
    """A `VisibilityCertificate`, and how it was reached.

    Attributes:
        converged: Whether upper − lower ≤ tol · upper. The bracket holds either way.
        repair_distance: How far the input was moved to make `assemblage`.
        uncertainty: That distance plus the input's precision. A margin must exceed it.
    """

    converged: bool
    iterations: int
    repair_distance: float
    uncertainty: float

    @property
    def verdict(self) -> Verdict:
        """Whether these measurements show steering. "Unsteerable" speaks of them alone."""
        return decide(self, self.uncertainty, self.uncertainty)


def critical_visibility(
    sigma: Any,
    *,
    tol: float = 1e-6,
    uncertainty: float | None = None,
    max_iterations: int = STEERING_ITERATIONS,
    time_limit: float | None = None,
    progress: bool = True,
) -> VisibilityResult:
    """The largest v at which v·σ[x, a] + (1 − v)·ρ_B/outcomes has a local hidden state model.

    Below 1 means steerable. It can exceed 1, and is infinite for pure noise. Both ends of the
    bracket have been checked against every strategy.

    Args:
        sigma: (settings, outcomes, d, d). Slight signalling is projected out, and reported.
        tol: Stop once upper − lower ≤ tol · upper.
        uncertainty: How far `sigma` may be off. By default it is judged by its digits and dtype.
        max_iterations, time_limit: Stop sooner, with a wider bracket. Time is in seconds.

    >>> from qcaliper import assemblage, mub_measurements
    >>> result = critical_visibility(assemblage("bell", mub_measurements(2)))
    >>> print(f"{result.value:.4f}", result.verdict)
    0.5774 steerable
    """
    limits = Limits.starting_now(tol, max_iterations, time_limit)
    members, moved = one_assemblage(sigma)
    uncertainty = total_uncertainty(moved, uncertainty, lambda: assemblage_precision(sigma, moved))
    (signal,), frame, (is_faithful,) = filtered_signals(members[None])
    lower, iterations, inequality = math.inf, 0, np.zeros_like(members)
    if signal.any():
        with Progress(enabled=progress) as status:
            solved = solve_visibilities(signal[None], limits, lambda: status.show("Solving"))
        lower, iterations = float(solved.lower[0]), int(solved.iterations[0])
        hidden_states = sandwich(frame.backward[0, 0], solved.hidden_states())
        inequality = unfiltered_inequality(solved.inequalities()[0], frame.forward[0, 0])
    if not (signal.any() and is_faithful):
        lower, hidden_states = (lower if is_faithful else 1 / len(members)), guessing_model(members)
    upper = proven_visibility(inequality, members, FINDING)
    converged = lower >= (1 - limits.tol) * upper
    result = VisibilityResult(
        min(lower, upper),
        upper,
        members,
        inequality,
        hidden_states,
        converged,
        iterations,
        moved,
        uncertainty,
    )
    result.verify()
    return result


def filtered_signals(stack: Array) -> tuple[Array, Filter, Array]:
    """What each assemblage has beyond its noise, filtered so that the noise is 1/outcomes.

    The last answer says which lost nothing to the filter, so that their models are valid.
    """
    marginals = marginal_of(stack)[:, None, None]
    signals = stack - marginals / stack.shape[2]
    signals[np.abs(signals).max(axis=(1, 2, 3, 4)) <= PURE_NOISE] = 0
    frame = filter_for(marginals)
    is_faithful = np.ones(len(stack), bool)
    if frame.kernel.any():
        is_faithful &= ~frame.loses(signals).any(axis=(1, 2))
    return without_signalling(sandwich(frame.forward, signals)), frame, is_faithful
