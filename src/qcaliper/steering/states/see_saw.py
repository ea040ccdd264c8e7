"""The search for measurements: find the best inequality, then the best bases for it, and repeat.

Many starts advance together, as one batch for the solver. The worse half is dropped now and then.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from qcaliper.quantum.matrices import inner, nearest_unitary
from qcaliper.quantum.measurements import projectors
from qcaliper.quantum.types import Array, Dims
from qcaliper.runtime.limits import STEERING_ITERATIONS, Limits
from qcaliper.steering.parties import pulled_back, steered
from qcaliper.steering.sdp.solver import solve_visibilities
from qcaliper.steering.states.rotations import lower_expectations

_FINALISTS = 8
_MOMENTUM_DELAY = 2.0  # Momentum after k gains in a row is k / (k + this).


class Candidates(NamedTuple):
    """Sets of bases, an inequality for each, and the inverse of the visibility that it proves."""

    bases: Array
    inequalities: Array
    strengths: Array

    def best(self, count: int) -> "Candidates":
        order = np.argsort(-self.strengths, kind="stable")[:count]
        return Candidates(*(column[order] for column in self))


class Schedule(NamedTuple):
    rounds_per_halving: int
    most_rounds: int
    tol: float  # The search ends once three rounds gain less than this share.


@dataclass(frozen=True)
class SeeSaw:
    """Minimises the v at which 1/d + v·signal becomes steerable."""

    signal: Array
    dims: Dims
    keep_going: Callable[[], bool]

    def inequalities_for(self, bases: Array, tol: float) -> Candidates:
        """The best inequality for each set of bases."""
        signals = steered(self.signal, self.dims, projectors(bases))
        limits = Limits(tol, STEERING_ITERATIONS)
        inequalities = solve_visibilities(signals, limits, self.keep_going).inequalities()
        return Candidates(bases, inequalities, -inner(inequalities, signals).sum(axis=(1, 2)))

    def bases_for(self, found: Candidates) -> Candidates:
        """Better bases for the same inequalities."""
        operators = pulled_back(self.signal, self.dims, found.inequalities)
        bases, d = found.bases.copy(), self.dims[0]
        lower_expectations(bases.reshape(-1, d, d), operators.reshape(-1, d, d, d))
        strengths = -np.einsum("nxia,nxaij,nxja->n", bases.conj(), operators, bases).real
        return Candidates(bases, found.inequalities, strengths)

    def search(self, starts: Array, schedule: Schedule) -> Candidates:
        """The last few candidates, best first. A candidate never gets worse."""
        best = self.bases_for(self.inequalities_for(starts, 1e-2))
        trial, streak, history = best.bases, np.zeros(len(starts)), [0.0, 0.0, 0.0]
        for done in range(1, schedule.most_rounds):
            history.append(best.strengths.max())
            gain = (history[-1] - history[-4]) / max(history[-1], 1e-300)
            if (len(trial) <= _FINALISTS and gain <= schedule.tol) or not self.keep_going():
                break
            if done % schedule.rounds_per_halving == 0 and len(trial) > _FINALISTS:
                kept = np.argsort(-best.strengths)[: max(len(trial) // 2, _FINALISTS)]
                best, trial, streak = (
                    Candidates(*(c[kept] for c in best)),
                    trial[kept],
                    streak[kept],
                )
            tol = np.clip(gain / 30, schedule.tol / 10, 1e-3)
            found = self.bases_for(self.inequalities_for(trial, tol))
            better = found.strengths > best.strengths
            streak = np.where(better, streak + 1, 0)
            momentum = (streak / (streak + _MOMENTUM_DELAY))[:, None, None, None]
            change = momentum * (found.bases - best.bases)
            for record, new in zip(best, found, strict=True):
                record[better] = new[better]
            trial = nearest_unitary(best.bases + change)
        return best.best(_FINALISTS)
