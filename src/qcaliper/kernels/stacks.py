"""The spectral kernels, for Python to call on stacks of packed matrices of norm up to about 1."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from qcaliper.kernels import spectral
from qcaliper.kernels.jit import kernel
from qcaliper.kernels.reference import by_reference


def spectra_of(packed: NDArray[Any]) -> NDArray[Any]:
    """The unsorted eigenvalues."""
    stack = packed.reshape(-1, *packed.shape[-2:])
    values, work = np.empty(stack.shape[:2]), spectral.workspace(stack.shape[1], np.float64)
    _eigenvalues(stack, np.arange(len(stack)), values, work)
    return values.reshape(packed.shape[:-1])


def with_spectra(packed: NDArray[Any], values: NDArray[Any]) -> NDArray[Any]:
    """The matrices with the same eigenvectors, and `values` in the order of `spectra_of`."""
    stack = packed.reshape(-1, *packed.shape[-2:])
    out, work = np.empty(stack.shape), spectral.workspace(stack.shape[1], np.float64)
    _replace(stack, np.arange(len(stack)), values.reshape(stack.shape[:2]), out, work)
    return out.reshape(packed.shape)


@kernel
def _eigenvalues(stack: Any, queue: Any, out: Any, work: spectral.Workspace) -> None:
    spectral.eigenvalues(stack, queue, out, by_reference(work))


@kernel
def _replace(stack: Any, queue: Any, values: Any, out: Any, work: spectral.Workspace) -> None:
    spectral.replace_spectra(stack, queue, values, out, by_reference(work))
