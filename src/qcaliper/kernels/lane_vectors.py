"""Arithmetic on the first `length` entries of vectors of lanes."""

from typing import Any

from qcaliper.kernels.jit import step
from qcaliper.kernels.lanes import zero_like


@step
def clear(out: Any, length: int) -> None:
    for i in range(length):
        out[i] = 0.0


@step
def copy(out: Any, x: Any, length: int) -> None:
    for i in range(length):
        out[i] = x[i]


@step
def accumulate(out: Any, factor: Any, x: Any, length: int) -> None:
    """Add factor * x to `out`. The factor is a number, or one for each lane."""
    for i in range(length):
        out[i] += factor * x[i]


@step
def inner(x: Any, y: Any, length: int) -> Any:
    total = zero_like(x[0])
    for i in range(length):
        total += x[i] * y[i]
    return total
