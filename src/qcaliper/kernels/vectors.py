"""Arithmetic on flat arrays, for kernels that may not allocate."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from qcaliper.kernels.jit import reduction, step


@reduction
def dot(x: NDArray[Any], y: NDArray[Any]) -> float:
    """The inner product, summed in double precision."""
    total = 0.0
    for i in range(len(x)):
        total += np.float64(x[i]) * np.float64(y[i])
    return total


@step
def combine(out: NDArray[Any], x: NDArray[Any], factor: float, y: NDArray[Any]) -> None:
    """Set `out` to x + factor * y."""
    for i in range(len(out)):
        out[i] = x[i] + factor * y[i]


@step
def add_multiple(out: NDArray[Any], factor: float, x: NDArray[Any]) -> None:
    """Add factor * x to `out`."""
    for i in range(len(out)):
        out[i] += factor * x[i]


@step
def set_multiple(out: NDArray[Any], factor: float, x: NDArray[Any]) -> None:
    """Set `out` to factor * x."""
    for i in range(len(out)):
        out[i] = factor * x[i]


@step
def larger(x: float, y: float) -> float:
    """Like `max`, but a NaN is passed on, so that a failed computation proves nothing."""
    return x if x > y or x != x else y


@step
def extremes(values: NDArray[Any]) -> tuple[float, float]:
    """The least and the greatest value. The greatest is NaN if any value is."""
    lowest = highest = values[0]
    for value in values:
        lowest, highest = min(lowest, value), larger(highest, value)
    return lowest, highest
