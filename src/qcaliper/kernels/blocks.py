"""Algebra on tiny Hermitian matrices, one problem per lane.

Blocks are stored packed and flat, as d² real lanes. Each operation unpacks what it needs into the
scratch matrices of a `Scratch`.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qcaliper.kernels.jit import step
from qcaliper.kernels.lane_arrays import lane_array, lanes
from qcaliper.kernels.lanes import conj, from_parts, where, zero_like

_FIRST, _SECOND, _PRODUCT = range(3)


class Scratch(NamedTuple):
    """The length of `levels` is part of its type, so loops over it are unrolled for each d."""

    levels: tuple[int, ...]
    matrices: NDArray[Any]


def new_scratch(d: int) -> Scratch:
    return Scratch(tuple(range(d)), lane_array((3, d * d), np.complex128))


@step
def is_positive(block: Any, length: Any, direction: Any, scratch: Scratch) -> Any:
    """In which lanes block + length * direction is positive definite."""
    d, matrix = len(scratch.levels), lanes(scratch.matrices)[_FIRST]
    for i in range(d):
        for j in range(i + 1):
            matrix[i * d + j] = _entry(block, i, j, d) + length * _entry(direction, i, j, d)
    return _factorise(scratch)


@step
def invert(block: Any, out: Any, scratch: Scratch) -> Any:
    """Set `out` to the inverse, and say in which lanes the block was positive definite."""
    d, matrices = len(scratch.levels), lanes(scratch.matrices)
    factor, inverse = matrices[_FIRST], matrices[_SECOND]
    _unpack(block, factor, scratch)
    positive = _factorise(scratch)
    for i in range(d):
        inverse[i * d + i] = 1.0
        for j in range(i):
            total = factor[i * d + j]
            for k in range(j + 1, i):
                total += factor[i * d + k] * inverse[k * d + j]
            inverse[i * d + j] = -total
    for i in range(d):
        for j in range(i + 1):
            total = factor[i * d + i].real * inverse[i * d + j]
            for k in range(i + 1, d):
                total += factor[k * d + k].real * conj(inverse[k * d + i]) * inverse[k * d + j]
            out[i * d + j], out[j * d + i] = total.real + total.imag, total.real - total.imag
    return positive


@step
def keep_product(first: Any, second: Any, scratch: Scratch) -> None:
    """Multiply two blocks, and keep the product for `times_kept`."""
    d, matrices = len(scratch.levels), lanes(scratch.matrices)
    left, right, product = matrices[_FIRST], matrices[_SECOND], matrices[_PRODUCT]
    _unpack(first, left, scratch)
    _unpack(second, right, scratch)
    for i in range(d):
        for j in range(d):
            total = left[i * d] * right[j]
            for k in range(1, d):
                total += left[i * d + k] * right[k * d + j]
            product[i * d + j] = total


@step
def times_kept(block: Any, out: Any, scratch: Scratch) -> None:
    """Set `out` to the Hermitian part of the block times the kept product."""
    d, matrices = len(scratch.levels), lanes(scratch.matrices)
    left, right = matrices[_FIRST], matrices[_PRODUCT]
    _unpack(block, left, scratch)
    for i in range(d):
        for j in range(i + 1):
            total = zero_like(left[0])
            for k in range(d):
                total += left[i * d + k] * right[k * d + j]
                total += conj(left[j * d + k] * right[k * d + i])
            total *= 0.5
            out[i * d + j], out[j * d + i] = total.real + total.imag, total.real - total.imag


@step
def _entry(block: Any, i: int, j: int, d: int) -> Any:
    upper, lower = block[i * d + j], block[j * d + i]
    return 0.5 * from_parts(upper + lower, upper - lower)


@step
def _unpack(block: Any, out: Any, scratch: Scratch) -> None:
    d = len(scratch.levels)
    for i in range(d):
        for j in range(d):
            out[i * d + j] = _entry(block, i, j, d)


@step
def _factorise(scratch: Scratch) -> Any:
    """Replace the first matrix's lower triangle by the L and the inverted D of L D L^H."""
    d, matrix = len(scratch.levels), lanes(scratch.matrices)[_FIRST]
    positive = matrix[0].real > 0.0
    for k in range(d):
        pivot = matrix[k * d + k].real
        positive = positive & (pivot > 0.0)
        inverse = where(positive, 1.0 / pivot, 0.0)
        matrix[k * d + k] = inverse
        for i in range(d - 1, k, -1):
            multiplier = matrix[i * d + k] * inverse
            for j in range(k + 1, i + 1):
                matrix[i * d + j] -= multiplier * conj(matrix[j * d + k])
            matrix[i * d + k] = multiplier
    return positive
