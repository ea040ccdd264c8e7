"""The test that nearly every input passes: whether a matrix is a state but for round-off."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from qcaliper.kernels.jit import kernel, reduction, step

LARGEST_FACTORISED = 128  # Beyond this, LAPACK is quicker.


def screen_states(stack: NDArray[np.complex128], allowance: float) -> NDArray[np.bool_]:
    """Replace each matrix by its Hermitian part, and say which were not states.

    Matrices larger than `LARGEST_FACTORISED` are not tested for positivity.
    """
    count, size, _ = stack.shape
    is_flawed = np.empty(count, bool)
    _screen(
        stack, allowance, np.empty((2, size if size <= LARGEST_FACTORISED else 0, size)), is_flawed
    )
    return is_flawed


@kernel
def _screen(stack: NDArray[Any], allowance: float, factor: NDArray[Any], out: NDArray[Any]) -> None:
    for k in range(len(stack)):
        is_close = _make_hermitian(stack[k], allowance)
        out[k] = not (is_close and _is_positive(stack[k], allowance, factor[0], factor[1]))


@step
def _make_hermitian(matrix: NDArray[Any], allowance: float) -> bool:
    """Whether no entry moved by more than the allowance, and the trace is as near to 1."""
    is_close, trace = True, 0.0
    for i in range(len(matrix)):
        for j in range(i + 1):
            lower, upper = matrix[i, j], matrix[j, i]
            real, imaginary = 0.5 * (lower.real + upper.real), 0.5 * (lower.imag - upper.imag)
            is_close &= (lower.real - real) ** 2 + (lower.imag - imaginary) ** 2 <= allowance**2
            matrix[j, i], matrix[i, j] = complex(real, -imaginary), complex(real, imaginary)
        trace += matrix[i, i].real
    return is_close and abs(trace - 1) <= allowance


@reduction
def _is_positive(
    matrix: NDArray[Any], shift: float, real: NDArray[Any], imag: NDArray[Any]
) -> bool:
    """By the Cholesky factor of the shifted matrix, a column at a time."""
    for j in range(len(real)):
        scale = 1.0
        for i in range(j, len(real)):
            x, y = matrix[i, j].real, matrix[i, j].imag
            for k in range(j):
                x -= real[i, k] * real[j, k] + imag[i, k] * imag[j, k]
                y -= imag[i, k] * real[j, k] - real[i, k] * imag[j, k]
            if i == j:
                if not x + shift > 0:
                    return False
                scale = 1 / np.sqrt(x + shift)
            real[i, j], imag[i, j] = scale * x, scale * y
    return True
