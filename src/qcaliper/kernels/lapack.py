"""The operations of `spectral` for matrices too large for SIMD lanes, one matrix per thread."""

from collections.abc import Iterable
from concurrent.futures import Executor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qcaliper.kernels.packed import pack, unpack


def eigenvalues(
    stack: NDArray[Any], queue: Iterable[int], out: NDArray[Any], threads: Executor
) -> None:
    """Set `out[k]` to the eigenvalues of `stack[k]`, for each k in the queue."""

    def solve(k: int) -> None:
        out[k] = np.linalg.eigvalsh(_narrowest(stack[k]))

    list(threads.map(solve, queue))


def clip_spectra(
    stack: NDArray[Any],
    queue: Iterable[int],
    limits: NDArray[Any],
    out: NDArray[Any],
    threads: Executor,
) -> None:
    """Set `out[k]` to `stack[k]` with its eigenvalues clipped to ±`limits[k]`, for queued k."""

    def solve(k: int) -> None:
        values, vectors = np.linalg.eigh(_narrowest(stack[k]))
        clipped = (vectors * values.clip(-limits[k], limits[k])) @ vectors.conj().T
        out[k] = pack(clipped + clipped.conj().T) / 2

    list(threads.map(solve, queue))


def _narrowest(packed: NDArray[Any]) -> NDArray[Any]:
    """A real matrix is its own packed form, and takes a third of the time."""
    return packed if np.array_equal(packed, packed.T) else unpack(packed)
