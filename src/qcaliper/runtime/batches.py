"""What the results of all batch calls share."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

from qcaliper.runtime.display import Displayed


@dataclass(frozen=True, eq=False)
class BracketBatch(Displayed, view="batch"):
    """Arrays with a row for each problem."""

    lower: NDArray[np.float64]
    upper: NDArray[np.float64]
    converged: NDArray[np.bool_]
    iterations: NDArray[np.intp] = field(repr=False)
    repair_distance: NDArray[np.float64] = field(repr=False)

    @property
    def value(self) -> NDArray[np.float64]:
        """The middle of each bracket."""
        return (self.lower + self.upper) / 2

    def __len__(self) -> int:
        return len(self.lower)

    @classmethod
    def joined(cls, pieces: Sequence["BracketBatch"]) -> Self:
        pieces = pieces or [cls.solved_at(0, np.zeros(0))]
        names = [column.name for column in fields(cls)]
        return cls(*(np.concatenate([getattr(piece, name) for piece in pieces]) for name in names))

    @classmethod
    def solved_at(cls, value: float, repair_distance: NDArray[np.float64]) -> Self:
        # A solver overwrites the rows whose value is another.
        count = len(repair_distance)
        lower, upper = np.full((2, count), value, float)
        return cls(lower, upper, np.ones(count, bool), np.zeros(count, np.intp), repair_distance)
