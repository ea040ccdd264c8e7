"""Alternating maximisation from many starts, with momentum.

The starts advance together, as one batch for the solver. The worse half is dropped now and then.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_FINALISTS = 8
_MOMENTUM_DELAY = 2.0  # Momentum after k gains in a row is k / (k + this).
_FIRST_TOL, _LOOSEST_TOL = 1e-2, 1e-3


class Candidates(NamedTuple):
    """Points, and for each the evidence that it has its strength."""

    points: NDArray[Any]
    evidence: NDArray[Any]
    strengths: NDArray[np.float64]

    def rows(self, chosen: NDArray[np.intp]) -> "Candidates":
        return Candidates(*(column[chosen] for column in self))

    def best(self, count: int) -> "Candidates":
        return self.rows(np.argsort(-self.strengths, kind="stable")[:count])


class Schedule(NamedTuple):
    rounds_per_halving: int
    most_rounds: int
    tol: float  # The search ends once three rounds gain less than this share.


def ascend(
    improve: Callable[[NDArray[Any], float], Candidates],
    retract: Callable[[NDArray[Any]], NDArray[Any]],
    starts: NDArray[Any],
    schedule: Schedule,
    keep_going: Callable[[], bool],
) -> Candidates:
    """The last few candidates, best first. A candidate never gets worse.

    `improve` takes points and the accuracy that is worth having. `retract` makes an extrapolated
    point valid again.
    """
    best = improve(starts, _FIRST_TOL)
    trial, streak, history = best.points.copy(), np.zeros(len(starts)), [0.0, 0.0, 0.0]
    for done in range(1, schedule.most_rounds):
        history.append(best.strengths.max())
        gain = (history[-1] - history[-4]) / max(history[-1], 1e-300)
        if (len(trial) <= _FINALISTS and gain <= schedule.tol) or not keep_going():
            break
        if done % schedule.rounds_per_halving == 0 and len(trial) > _FINALISTS:
            kept = np.argsort(-best.strengths)[: max(len(trial) // 2, _FINALISTS)]
            best, trial, streak = best.rows(kept), trial[kept], streak[kept]
        found = improve(trial, min(max(gain / 30, schedule.tol / 10), _LOOSEST_TOL))
        better = found.strengths > best.strengths
        streak = np.where(better, streak + 1, 0)
        change = ((found.points - best.points).T * (streak / (streak + _MOMENTUM_DELAY))).T
        for record, new in zip(best, found, strict=True):
            record[better] = new[better]
        trial = retract(best.points + change)
    return best.best(_FINALISTS)
