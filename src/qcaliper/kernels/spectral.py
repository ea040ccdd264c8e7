"""Spectra and spectral clipping of packed Hermitian matrices, a register's worth at a time.

The operations take a stack and a queue of indices into it. Errors are about the working precision
times the larger of 0.1 and the matrix's norm, so callers scale their matrices first.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qcaliper.kernels.householder import restore_basis, tridiagonalise
from qcaliper.kernels.jit import step
from qcaliper.kernels.lane_arrays import lane_array, lanes
from qcaliper.kernels.lanes import from_parts, where, zero_like
from qcaliper.kernels.tridiagonal import diagonalise

_DIAGONAL, _COUPLING, _LIMIT, _WEIGHTED = range(4)


class Workspace(NamedTuple):
    """Scratch memory for one thread. Its precision is the one in which the work is done."""

    square: NDArray[Any]
    vectors: NDArray[Any]
    hermitian: NDArray[Any]
    symmetric: NDArray[Any]  # Takes the place of `hermitian` if the matrices are real.
    accuracy: float


def workspace(size: int, precision: type[np.floating], *, is_real: bool = False) -> Workspace:
    """Scratch memory for matrices of one size."""
    # An odd row length keeps the entries of a column out of each other's cache sets.
    row, complex_type = size | 1, np.result_type(precision, np.complex64)
    return Workspace(
        square=lane_array((size, row), precision),
        vectors=lane_array((4, size), precision),
        hermitian=lane_array((0 if is_real else 2, size + 1, row), complex_type),
        symmetric=lane_array((2 if is_real else 0, size + 1, row), precision),
        accuracy=float(np.finfo(precision).eps),
    )


@step
def eigenvalues(
    stack: NDArray[Any], queue: NDArray[Any], out: NDArray[Any], work: Workspace
) -> None:
    """Set `out[k]` to the unsorted eigenvalues of `stack[k]`, for each k in the queue."""
    size, width = stack.shape[1], work.square.shape[2]
    for start in range(0, len(queue), width):
        group = queue[start : start + width]
        _decompose(stack, group, work, np.intp(0))
        for lane in range(len(group)):
            for i in range(size):
                out[group[lane], i] = work.vectors[_DIAGONAL, i, lane]


@step
def clip_spectra(
    stack: NDArray[Any],
    queue: NDArray[Any],
    limits: NDArray[Any],
    out: NDArray[Any],
    work: Workspace,
) -> None:
    """Set `out[k]` to `stack[k]` with its eigenvalues clipped to ±`limits[k]`, for queued k."""
    size, width = stack.shape[1], work.square.shape[2]
    vectors = lanes(work.vectors)
    for start in range(0, len(queue), width):
        group = queue[start : start + width]
        _decompose(stack, group, work, size)
        for lane in range(len(group)):
            work.vectors[_LIMIT, 0, lane] = limits[group[lane]]
        _clip(vectors[_DIAGONAL], size, vectors[_LIMIT, 0])
        _rebuild(group, out, work)


@step
def replace_spectra(
    stack: NDArray[Any],
    queue: NDArray[Any],
    values: NDArray[Any],
    out: NDArray[Any],
    work: Workspace,
) -> None:
    """Set `out[k]` to `stack[k]` with `values[k]` in place of what `eigenvalues` gives."""
    size, width = stack.shape[1], work.square.shape[2]
    for start in range(0, len(queue), width):
        group = queue[start : start + width]
        _decompose(stack, group, work, size)
        for lane in range(len(group)):
            for i in range(size):
                work.vectors[_DIAGONAL, i, lane] = values[group[lane], i]
        _rebuild(group, out, work)


@step
def _rebuild(group: NDArray[Any], out: NDArray[Any], work: Workspace) -> None:
    """Undo `_decompose`, with whatever the eigenvalues have become."""
    size = out.shape[1]
    if len(work.symmetric):
        _from_spectrum(work, size, lanes(work.symmetric))
    else:
        _from_spectrum(work, size, lanes(work.hermitian))
    for lane in range(len(group)):
        target = out[group[lane]]
        for i in range(size):
            for j in range(size):
                target[i, j] = work.square[i, j, lane]


@step
def _decompose(stack: NDArray[Any], group: NDArray[Any], work: Workspace, columns: Any) -> None:
    """Leave the group's eigenvalues, reflectors and `columns` entries of each eigenvector."""
    size, width = stack.shape[1], work.square.shape[2]
    for lane in range(width):
        source = stack[group[min(lane, len(group) - 1)]]
        for i in range(size):
            for j in range(size):
                work.square[i, j, lane] = source[i, j]

    if len(work.symmetric):
        _to_tridiagonal(work, size, lanes(work.symmetric)[0])
    else:
        _to_tridiagonal(work, size, lanes(work.hermitian)[0])
    square, vectors = lanes(work.square), lanes(work.vectors)
    for i in range(size):
        for j in range(columns):
            square[i, j] = i == j
    diagonalise(vectors[_DIAGONAL], vectors[_COUPLING], size, work.accuracy, square, columns)


@step
def _to_tridiagonal(work: Workspace, size: int, matrix: Any) -> None:
    """A real matrix keeps only the real part of what is stored in it."""
    packed, vectors = lanes(work.square), lanes(work.vectors)
    for i in range(size):
        for j in range(i + 1):
            lower, upper = packed[i, j], packed[j, i]
            matrix[i, j] = 0.5 * from_parts(lower + upper, lower - upper)
    tridiagonalise(matrix, size, vectors[_DIAGONAL], vectors[_COUPLING], matrix[size])


@step
def _from_spectrum(work: Workspace, size: int, matrices: Any) -> None:
    square, vectors = lanes(work.square), lanes(work.vectors)
    reflectors, matrix = matrices[0], matrices[1]
    _compose(square, vectors[_DIAGONAL], size, matrix, vectors[_WEIGHTED])
    restore_basis(matrix, size, reflectors, matrix[size])
    _pack_lanes(matrix, size, square)


@step
def _clip(values: Any, size: int, limit: Any) -> None:
    for i in range(size):
        values[i] = where(values[i] > limit, limit, where(values[i] < -limit, -limit, values[i]))


@step
def _compose(eigenvectors: Any, values: Any, size: int, out: Any, weighted: Any) -> None:
    """Set the lower triangle of `out` to the sum of values[k] v_k v_k^T, four entries at a time."""
    for i in range(size):
        for k in range(size):
            weighted[k] = values[k] * eigenvectors[k, i]
        for j in range(0, i + 1, 4):
            j1, j2, j3 = min(j + 1, i), min(j + 2, i), min(j + 3, i)
            sum0 = sum1 = sum2 = sum3 = zero_like(values[0])
            for k in range(size):
                weight, vector = weighted[k], eigenvectors[k]
                sum0 += weight * vector[j]
                sum1 += weight * vector[j1]
                sum2 += weight * vector[j2]
                sum3 += weight * vector[j3]
            out[i, j], out[i, j1], out[i, j2], out[i, j3] = sum0, sum1, sum2, sum3


@step
def _pack_lanes(lower: Any, size: int, packed: Any) -> None:
    for i in range(size):
        for j in range(i):
            entry = lower[i, j]
            packed[i, j], packed[j, i] = entry.real + entry.imag, entry.real - entry.imag
        packed[i, i] = lower[i, i].real
