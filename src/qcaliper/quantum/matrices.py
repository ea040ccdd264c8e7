"""Linear algebra on stacks of matrices that are already validated. Leading axes broadcast."""

import math
from collections.abc import Sequence

import numpy as np

from qcaliper.quantum.types import Array, Dims


def dagger(matrices: Array) -> Array:
    return matrices.conj().swapaxes(-1, -2)


def hermitian_part(matrices: Array) -> Array:
    return 0.5 * (matrices + dagger(matrices))


def trace(hermitian: Array) -> Array:
    return hermitian.trace(axis1=-2, axis2=-1).real


def inner(first: Array, second: Array) -> Array:
    """Tr AB, for Hermitian A and B."""
    return np.einsum("...ij,...ji->...", first, second).real


def trace_norm(hermitian: Array) -> Array:
    return np.abs(np.linalg.eigvalsh(hermitian)).sum(axis=-1)


def projector(kets: Array) -> Array:
    return kets[..., :, None] * kets[..., None, :].conj()


def from_spectrum(values: Array, vectors: Array) -> Array:
    """The matrices with these eigenvalues, and the columns of `vectors` as eigenvectors."""
    return hermitian_part((vectors * values[..., None, :]) @ dagger(vectors))


def add_identity(matrices: Array, amounts: Array | float) -> Array:
    return matrices + np.multiply.outer(amounts, np.eye(matrices.shape[-1]))


def kron(first: Array, second: Array) -> Array:
    product = first[..., :, None, :, None] * second[..., None, :, None, :]
    *leading, rows, inner_rows, columns, inner_columns = product.shape
    return product.reshape(*leading, rows * inner_rows, columns * inner_columns)


def keep_sites(matrices: Array, dims: Dims, keep: Sequence[int]) -> Array:
    """Trace out every site but those in `keep`, which come out in that order."""
    leading, sites = matrices.shape[:-2], range(len(dims))
    columns = [site + len(dims) if site in keep else site for site in sites]
    kept = [*keep, *(columns[site] for site in keep)]
    tensor = matrices.reshape(*leading, *dims, *dims)
    size = math.prod(dims[site] for site in keep)
    reduced = np.einsum(tensor, [..., *sites, *columns], [..., *kept])
    return reduced.reshape(*leading, size, size)


def nontrivial_part(matrix: Array, dims: Dims, site: int) -> Array:
    """Subtract from one matrix its projection onto those that act trivially on the site."""
    blocks = (math.prod(dims[:site]), dims[site], math.prod(dims[site + 1 :]))
    part = matrix.astype(complex, order="C")
    same_level = np.einsum("aibcid->iabcd", part.reshape(blocks * 2))
    same_level -= same_level.sum(axis=0) / dims[site]
    return part
