"""Anderson acceleration of a fixed-point iteration, restarted whenever its memory is full.

Restarting costs few iterations, and lets the Cholesky factor grow by one row a step. The memory
deepens as a solve drags on: that halves the slow ones, and would only add work to the others.
Differences are stored in single precision, which perturbs a step that is approximate anyway.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qcaliper.kernels.jit import step
from qcaliper.kernels.vectors import (
    add_multiple,
    combine,
    dot,
    dot_rows,
    set_multiple,
    subtract_rows,
)

_LEAST_DEPTH, _MOST_DEPTH, _ITERATIONS_PER_DEPTH = 10, 60, 10
_MOST_STORED = 2**24  # Entries in one slot's differences, beyond the least depth.
_RELAXATION = 1.8
_REGULARISATION = 1e-8


class History(NamedTuple):
    """What each slot remembers. An image is where the plain iteration sends a point."""

    image: NDArray[np.float64]
    residual: NDArray[np.float64]
    image_changes: NDArray[np.float32]
    residual_changes: NDArray[np.float32]
    cholesky: NDArray[np.float64]  # Of the residual changes' Gram matrix; inverses on the diagonal.
    overlaps: NDArray[np.float64]  # Of the residual changes with the last residual.
    weights: NDArray[np.float64]
    filled: NDArray[np.intp]


def new_history(slots: int, length: int) -> History:
    """Room for `slots` iterations on vectors of one length."""
    depth = min(max(_MOST_STORED // length, _LEAST_DEPTH), _MOST_DEPTH)
    return History(
        image=np.zeros((slots, length)),
        residual=np.zeros((slots, length)),
        image_changes=np.empty((slots, depth, length), np.float32),
        residual_changes=np.empty((slots, depth, length), np.float32),
        cholesky=np.empty((slots, depth, depth)),
        overlaps=np.empty((slots, depth)),
        weights=np.empty(depth),
        filled=np.zeros(slots, np.intp),
    )


@step
def extrapolate(
    history: History,
    slot: int,
    steps: int,
    iterations: int,
    point: NDArray[Any],
    residual: NDArray[Any],
) -> None:
    """Move `point` to the next iterate, with `steps` steps taken since the last reset."""
    depth = min(max(iterations // _ITERATIONS_PER_DEPTH, _LEAST_DEPTH), len(history.weights))
    newest = history.filled[slot] if steps > 1 and history.filled[slot] < depth else 0
    history.filled[slot] = newest + 1
    image_changes = history.image_changes[slot]
    add_multiple(point, _RELAXATION, residual)
    _record(history.image[slot], point, image_changes[newest])
    _record(history.residual[slot], residual, history.residual_changes[slot, newest])
    if steps > 0 and _extend_least_squares(history, slot, newest):
        _solve(history.cholesky[slot], history.overlaps[slot], newest + 1, history.weights)
        subtract_rows(point, history.weights, image_changes[: newest + 1])


@step
def _record(last: NDArray[Any], new: NDArray[Any], change: NDArray[Any]) -> None:
    combine(change, new, -1.0, last)
    set_multiple(last, 1.0, new)


@step
def _extend_least_squares(history: History, slot: int, newest: int) -> bool:
    """Add the newest change to the factor and the overlaps; false if they have broken down."""
    changes, factor = history.residual_changes[slot], history.cholesky[slot]
    change, image_change = changes[newest], history.image_changes[slot, newest]
    row, overlaps = factor[newest], history.overlaps[slot]
    dot_rows(row, changes[: newest + 1], change)
    pivot = row[newest]
    pivot += _REGULARISATION * (pivot + dot(image_change, image_change))
    add_multiple(overlaps[:newest], 1.0, row)
    _substitute_forwards(factor, newest, row)
    pivot -= dot(row[:newest], row)
    row[newest] = 1 / math.sqrt(pivot)
    overlaps[newest] = dot(change, history.residual[slot])
    return pivot > 0


@step
def _solve(factor: NDArray[Any], right: NDArray[Any], count: int, out: NDArray[Any]) -> None:
    set_multiple(out[:count], 1.0, right)
    _substitute_forwards(factor, count, out)
    for k in range(count - 1, -1, -1):
        out[k] *= factor[k, k]
        add_multiple(out[:k], -out[k], factor[k])


@step
def _substitute_forwards(factor: NDArray[Any], count: int, vector: NDArray[Any]) -> None:
    for k in range(count):
        vector[k] = (vector[k] - dot(vector[:k], factor[k])) * factor[k, k]
