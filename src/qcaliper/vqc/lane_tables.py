"""Between NumPy's tables of samples and the kernels' arrays, which have a sample in each lane."""

import math

import numpy as np

from qcaliper.kernels.lane_arrays import lane_array, lane_count
from qcaliper.quantum.types import Array

LANES = lane_count(np.float64)


def group_count(samples: int) -> int:
    return math.ceil(samples / LANES)


def put_rows(grouped: Array, rows: Array) -> None:
    """Fill (group, ..., lane) from (sample, ...)."""
    for lane in range(LANES):
        own = rows[lane::LANES]
        grouped[: len(own), ..., lane] = own


class Readings:
    """A number for each observable and sample. Kernels index `lanes` by observable and group."""

    def __init__(self, observables: int, samples: int) -> None:
        self.lanes = lane_array((observables, group_count(samples)), np.float64)
        self.table = self.lanes.reshape(observables, -1)[:, :samples]
