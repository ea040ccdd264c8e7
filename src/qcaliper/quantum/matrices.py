"""Linear algebra on stacks of matrices that are already validated. Leading axes broadcast."""

import functools
import math
from collections.abc import Iterable, Sequence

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


def mixture(weight: Array, first: Array, second: Array) -> Array:
    return second + weight[:, None, None] * (first - second)


def from_spectrum(values: Array, vectors: Array) -> Array:
    """The matrices with these eigenvalues, and the columns of `vectors` as eigenvectors."""
    return hermitian_part((vectors * values[..., None, :]) @ dagger(vectors))


def add_identity(matrices: Array, amounts: Array | float) -> Array:
    return matrices + np.multiply.outer(amounts, np.eye(matrices.shape[-1]))


def traceless_part(matrices: Array) -> Array:
    return remove_trace(matrices.copy())


def remove_trace(matrices: Array) -> Array:
    """In place."""
    diagonal = np.einsum("...ii->...i", matrices).real
    for _ in range(2):  # If the trace was nearly everything, once leaves its own round-off.
        diagonal -= diagonal.sum(axis=-1, keepdims=True) / matrices.shape[-1]
    return matrices


def kron(first: Array, second: Array) -> Array:
    product = first[..., :, None, :, None] * second[..., None, :, None, :]
    *leading, rows, inner_rows, columns, inner_columns = product.shape
    return product.reshape(*leading, rows * inner_rows, columns * inner_columns)


def all_products(stacks: Iterable[Array]) -> Array:
    """The Kronecker product of each choice of one matrix from every stack."""

    def extended(products: Array, stack: Array) -> Array:
        pairs = kron(products[:, None], stack)
        return pairs.reshape(-1, *pairs.shape[2:])

    return functools.reduce(extended, stacks)


def keep_sites(matrices: Array, dims: Dims, keep: Sequence[int]) -> Array:
    """Trace out every site but those in `keep`, which come out in that order."""
    leading, sites = matrices.shape[:-2], range(len(dims))
    columns = [site + len(dims) if site in keep else site for site in sites]
    kept = [*keep, *(columns[site] for site in keep)]
    tensor = matrices.reshape(*leading, *dims, *dims)
    size = math.prod(dims[site] for site in keep)
    reduced = np.einsum(tensor, [..., *sites, *columns], [..., *kept])
    return reduced.reshape(*leading, size, size)


def same_level_entries(matrix: Array, dims: Dims, site: int) -> Array:
    """A writable view of the entries that a trace over the site adds up, along its first axis."""
    blocks = (math.prod(dims[:site]), dims[site], math.prod(dims[site + 1 :]))
    return np.einsum("aibcid->iabcd", matrix.reshape(blocks * 2))


def nontrivial_part(matrix: Array, dims: Dims, site: int) -> Array:
    """Subtract from one matrix its projection onto those that act trivially on the site."""
    part = matrix.astype(complex, order="C")
    same_level = same_level_entries(part, dims, site)
    same_level -= same_level.sum(axis=0) / dims[site]
    return part


def add_split(parts: Array, matrix: Array, dims: Dims) -> None:
    """Share a matrix out among parts that have zero trace over the last sites, one each."""
    for part, site in zip(parts, range(len(dims) - len(parts), len(dims)), strict=True):
        share = nontrivial_part(matrix, dims, site)
        part += share
        matrix = matrix - share


def spectral_modulus(hermitian: Array) -> Array:
    values, vectors = np.linalg.eigh(hermitian)
    return from_spectrum(np.abs(values), vectors)


def positive_part(hermitian: Array) -> Array:
    values, vectors = np.linalg.eigh(hermitian)
    return from_spectrum(np.maximum(values, 0), vectors)


def inverse_square_root(positive: Array) -> Array:
    values, vectors = np.linalg.eigh(positive)
    return from_spectrum(values**-0.5, vectors)


def nearest_unitary(matrices: Array) -> Array:
    left, _, right = np.linalg.svd(matrices)
    return left @ right


def sandwich(outer: Array, hermitian: Array) -> Array:
    """A X A†, exactly Hermitian."""
    return hermitian_part(outer @ hermitian @ dagger(outer))


def is_positive(hermitian: Array, allowance: float) -> bool:
    """Whether no eigenvalue in the stack is below −allowance. Far quicker than the spectra."""
    try:
        factor = np.linalg.cholesky(add_identity(hermitian, allowance))
    except np.linalg.LinAlgError:
        return False
    return bool(np.isfinite(factor[..., -1, -1]).all())


def transpose_second(matrices: Array, dims: Dims) -> Array:
    """The partial transpose on the second of two sites."""
    tensor = matrices.reshape(*matrices.shape[:-2], *dims, *dims)
    return tensor.swapaxes(-1, -3).reshape(matrices.shape)
