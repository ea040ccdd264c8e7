"""Hermitian matrices stored as real ones.

The real part is symmetric and the imaginary part antisymmetric, so their sum loses nothing. The
map keeps inner products and commutes with partial traces, and it halves the memory.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def pack(hermitian: NDArray[Any]) -> NDArray[Any]:
    """Real part plus imaginary part, over any leading axes."""
    return np.add(hermitian.real, hermitian.imag, order="C")


def unpack(packed: NDArray[Any]) -> NDArray[Any]:
    """The exactly Hermitian matrices that `packed` stands for."""
    transposed = packed.swapaxes(-1, -2)
    hermitian = np.empty(packed.shape, np.result_type(packed, np.complex64))
    np.add(packed, transposed, out=hermitian.real)
    np.subtract(packed, transposed, out=hermitian.imag)
    hermitian *= 0.5
    return hermitian
