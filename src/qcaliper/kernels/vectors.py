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


@reduction
def sum_of_moduli(x: NDArray[Any]) -> float:
    total = 0.0
    for i in range(len(x)):
        total += abs(x[i])
    return total


@reduction
def dot_rows(out: NDArray[Any], rows: NDArray[Any], x: NDArray[Any]) -> None:
    """Set `out` to each row's `dot` with x. Four at a time share the loads of x."""
    for k in range(0, len(rows) - 3, 4):
        a, b, c, d = rows[k], rows[k + 1], rows[k + 2], rows[k + 3]
        on_a = on_b = on_c = on_d = 0.0
        for i in range(len(x)):
            entry = np.float64(x[i])
            on_a, on_b = on_a + entry * a[i], on_b + entry * b[i]
            on_c, on_d = on_c + entry * c[i], on_d + entry * d[i]
        out[k], out[k + 1], out[k + 2], out[k + 3] = on_a, on_b, on_c, on_d
    for k in range(len(rows) // 4 * 4, len(rows)):
        out[k] = dot(rows[k], x)


@step
def subtract_rows(out: NDArray[Any], weights: NDArray[Any], rows: NDArray[Any]) -> None:
    """Subtract the weighted sum of single-precision rows, four at a time."""
    for k in range(0, len(rows) - 3, 4):
        a, b, c, d = rows[k], rows[k + 1], rows[k + 2], rows[k + 3]
        of_a, of_b = np.float32(weights[k]), np.float32(weights[k + 1])
        of_c, of_d = np.float32(weights[k + 2]), np.float32(weights[k + 3])
        for i in range(len(out)):
            out[i] -= of_a * a[i] + of_b * b[i] + of_c * c[i] + of_d * d[i]
    for k in range(len(rows) // 4 * 4, len(rows)):
        add_multiple(out, -weights[k], rows[k])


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
def sort(values: NDArray[Any]) -> None:
    """In place, for short arrays. Unlike Numba's sort, it neither allocates nor branches."""
    for end in range(1, len(values)):
        carried = values[end]
        for i in range(end):
            values[i], carried = min(values[i], carried), max(values[i], carried)
        values[end] = carried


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
