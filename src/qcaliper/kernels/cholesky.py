"""Dense positive semidefinite systems, one per lane. Only lower triangles are used."""

from typing import Any

from qcaliper.kernels.jit import step
from qcaliper.kernels.lanes import sqrt, where, zero_like

_LOST_PIVOT = 1e-15  # Of its diagonal entry: what is left is round-off.


@step
def factorise(matrix: Any, size: int) -> None:
    """Replace the matrix by its Cholesky factor, with the diagonal inverted.

    An unknown whose pivot is lost is left out of the system, and solves to zero.
    """
    for j in range(0, size, 2):
        k = min(j + 1, size - 1)
        left, right = matrix[j], matrix[k]
        floors = _LOST_PIVOT * left[j], _LOST_PIVOT * right[k]
        _subtract_earlier_columns(matrix, size, j, k)
        _scale_column(matrix, size, j, floors[0])
        if k > j:
            for i in range(k, size):
                matrix[i, k] -= matrix[i, j] * right[j]
            _scale_column(matrix, size, k, floors[1])


@step
def solve(factor: Any, size: int, vector: Any) -> None:
    """Replace the right-hand side by the solution."""
    for i in range(size):
        row = factor[i]
        even, odd = vector[i], zero_like(vector[i])  # Two sums, to hide the latency of one.
        for j in range(1, i, 2):
            even -= row[j - 1] * vector[j - 1]
            odd -= row[j] * vector[j]
        if i % 2:
            even -= row[i - 1] * vector[i - 1]
        vector[i] = (even + odd) * row[i]
    for i in range(size - 1, -1, -1):
        row = factor[i]
        value = vector[i] * row[i]
        vector[i] = value
        for j in range(i):
            vector[j] -= value * row[j]


@step
def _subtract_earlier_columns(matrix: Any, size: int, j: int, k: int) -> None:
    """Update columns j and k from those before j, in tiles of four rows held in registers."""
    left, right, last = matrix[j], matrix[k], size - 1
    for i in range(j, size, 4):
        a, b = matrix[i], matrix[min(i + 1, last)]
        c, d = matrix[min(i + 2, last)], matrix[min(i + 3, last)]
        aj, bj, cj, dj, ak, bk, ck, dk = a[j], b[j], c[j], d[j], a[k], b[k], c[k], d[k]
        for column in range(j):
            x, y = left[column], right[column]
            aj, ak = aj - a[column] * x, ak - a[column] * y
            bj, bk = bj - b[column] * x, bk - b[column] * y
            cj, ck = cj - c[column] * x, ck - c[column] * y
            dj, dk = dj - d[column] * x, dk - d[column] * y
        a[j], b[j], c[j], d[j], a[k], b[k], c[k], d[k] = aj, bj, cj, dj, ak, bk, ck, dk


@step
def _scale_column(matrix: Any, size: int, j: int, floor: Any) -> None:
    pivot = matrix[j, j]
    inverse = where(pivot > floor, 1.0 / sqrt(pivot), 0.0)
    matrix[j, j] = inverse
    for i in range(j + 1, size):
        matrix[i, j] *= inverse
