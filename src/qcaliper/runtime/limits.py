"""When a solver stops."""

import math
import time
from dataclasses import dataclass
from typing import Self

from qcaliper.runtime.options import real_number, whole_number

TIGHTEST_TOL = 1e-10
W1_ITERATIONS, W1_TOL = 20_000, 1e-6
GATE_ITERATIONS, GATE_TOL = 1000, 1e-5
STEERING_ITERATIONS = 100
_COUNTABLE_ITERATIONS = 2**62


@dataclass(frozen=True)
class Limits:
    """A solver stops once upper - lower <= tol * upper, or when iterations or time run out."""

    tol: float
    max_iterations: int
    deadline: float = math.inf

    @classmethod
    def starting_now(cls, tol: float, max_iterations: int, time_limit: float | None) -> Self:
        """Check a user's options and start the clock."""
        seconds = math.inf if time_limit is None else real_number(time_limit, "time_limit", 0)
        return cls(
            real_number(tol, "tol", TIGHTEST_TOL, 1),
            min(whole_number(max_iterations, "max_iterations", 1), _COUNTABLE_ITERATIONS),
            time.monotonic() + seconds,
        )

    def seconds_left(self) -> float:
        return max(0.0, self.deadline - time.monotonic())

    def iterations_allowed(self) -> int:
        """The limit on iterations, which falls to zero at the deadline."""
        return self.max_iterations if time.monotonic() < self.deadline else 0
