"""Reduction of Hermitian matrices to real tridiagonal form and back, one matrix per lane.

Only lower triangles are used. Reflector k is 1 - tau v v^H on the first k coordinates; it takes
the place of the row that it clears, with v in `matrix[k, :k]` and tau in `matrix[k, k]`.
"""

from typing import Any

from qcaliper.kernels.jit import step
from qcaliper.kernels.lanes import abs2, conj, copysign, sqrt, where, zero_like

# Shorter rows are left alone: their squares would underflow in single precision.
_NEGLIGIBLE_SQUARED_NORM = 1e-34


@step
def tridiagonalise(matrix: Any, size: int, diagonal: Any, coupling: Any, scratch: Any) -> None:
    """Write the tridiagonal form, where `coupling[k]` joins k and k + 1, keeping the reflectors."""
    for k in range(size - 1, 0, -1):
        row = matrix[k]
        diagonal[k] = row[k].real
        coupling[k - 1] = _replace_by_reflector(row, k)
        _reflect_both_sides(matrix, k, row, row[k], scratch)
    diagonal[0] = matrix[0, 0].real


@step
def restore_basis(matrix: Any, size: int, reflectors: Any, scratch: Any) -> None:
    """Take a Hermitian matrix from the tridiagonal form's basis back to the original one."""
    for k in range(1, size):
        vector = reflectors[k]
        tau = conj(vector[k])
        _reflect_both_sides(matrix, k, vector, tau, scratch)
        for i in range(k, size):
            _reflect_row(matrix[i], k, vector, tau)


@step
def _replace_by_reflector(row: Any, length: int) -> Any:
    """Find the reflector that leaves only a real last entry in `row[:length]`, and return that."""
    last = conj(row[length - 1])
    squared_norm = abs2(last)
    for j in range(length - 1):
        squared_norm += abs2(row[j])
    needed = squared_norm > _NEGLIGIBLE_SQUARED_NORM
    remaining = -copysign(sqrt(squared_norm), last.real)
    pivot = last - remaining
    scale = where(needed, conj(pivot) * (1.0 / abs2(pivot)), 0.0)
    for j in range(length - 1):
        row[j] = conj(row[j]) * scale
    row[length - 1] = 1.0
    row[length] = where(needed, pivot * (-1.0 / remaining), 0.0)
    return where(needed, remaining, 0.0)


@step
def _reflect_both_sides(matrix: Any, length: int, vector: Any, tau: Any, image: Any) -> None:
    """Replace the leading block A by R^H A R, as the rank-two update A - v w^H - w v^H."""
    for i in range(length):
        row, v_i = matrix[i], vector[i]
        total = row[i].real * v_i
        for j in range(i):
            entry = row[j]
            total += entry * vector[j]
            image[j] += conj(entry) * v_i
        image[i] = total

    expectation = zero_like(tau.real)
    for i in range(length):
        expectation += (conj(vector[i]) * image[i]).real
    correction = 0.5 * abs2(tau) * expectation

    for i in range(length):
        row, v_i = matrix[i], vector[i]
        w_i = tau * image[i] - correction * v_i
        image[i] = w_i
        for j in range(i + 1):
            row[j] -= v_i * conj(image[j]) + w_i * conj(vector[j])


@step
def _reflect_row(row: Any, length: int, vector: Any, tau: Any) -> None:
    overlap = zero_like(tau)
    for j in range(length):
        overlap += row[j] * vector[j]
    overlap *= tau
    for j in range(length):
        row[j] -= overlap * conj(vector[j])
