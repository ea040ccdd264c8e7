"""Expansions in products of Gell-Mann matrices, which for qubits are the Pauli matrices.

A transform acts on one site at a time, so it costs D² Σ d² operations and not D⁴.
"""

import functools
import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from qcaliper.errors import InputError
from qcaliper.quantum.boundary import as_hermitian
from qcaliper.quantum.dims import as_dims, as_qubits, resolve_dims
from qcaliper.quantum.foreign import to_numbers
from qcaliper.quantum.layout import operands
from qcaliper.quantum.matrices import dagger
from qcaliper.quantum.types import Array, Dims, DimsLike, StateLike
from qcaliper.runtime.options import whole_number

_MAX_LEVELS = 64


def gell_mann_matrices(d: int) -> Array:
    """The identity and then d² − 1 traceless matrices with Tr λ_j λ_k = 2 δ_jk, as (d², d, d).

    They come in the usual order: I, X, Y, Z for d = 2, and I, λ₁ … λ₈ for d = 3.
    """
    d = whole_number(d, "The local dimension", 2, _MAX_LEVELS)
    basis = np.zeros((d * d, d, d), complex)
    basis[0] = np.eye(d)
    for k in range(1, d):
        for j in range(k):
            real, imaginary = basis[k * k + 2 * j], basis[k * k + 2 * j + 1]
            real[j, k] = real[k, j] = 1
            imaginary[j, k], imaginary[k, j] = -1j, 1j
        basis[k * k + 2 * k, : k + 1, : k + 1] = np.diag([1] * k + [-k]) * math.sqrt(
            2 / (k * k + k)
        )
    return basis


def gell_mann_coefficients(rho: StateLike, dims: DimsLike | None = None) -> Array:
    """Tr ρ(λ_j ⊗ λ_k ⊗ …) along a last axis of length D², with site 0 the most significant.

    Takes any Hermitian matrix, or a stack.
    """
    given = operands(rho, "rho")
    return expand(as_hermitian(given), resolve_dims(given.size, dims, [given.dims]))


def pauli_coefficients(rho: StateLike) -> Array:
    """The expectations of II…I, II…X, …, ZZ…Z, with qubit 0 as the leftmost letter.

    >>> pauli_coefficients("basis:01").reshape(4, 4)[[0, 3]]
    array([[ 1.,  0.,  0., -1.],
           [ 1.,  0.,  0., -1.]])
    """
    given = operands(rho, "rho")
    return expand(as_hermitian(given), as_qubits(given.size))


def from_gell_mann_coefficients(coefficients: Any, dims: DimsLike) -> Array:
    """The Hermitian matrices that have these `gell_mann_coefficients`."""
    values, sites = _real_vectors(coefficients), as_dims(dims)
    size = math.prod(sites)
    if values.shape[-1] != size**2:
        raise InputError(f"dims {sites} need {size**2} coefficients; got {values.shape[-1]}.")
    duals = (dagger(_analysis(d)) / squared_norms(d) for d in sites)
    entries = apply_to_each_site(values.reshape(-1, size**2), duals)
    return matrices_from_entries(entries, sites).reshape(*values.shape[:-1], size, size)


def from_pauli_coefficients(coefficients: Any) -> Array:
    """The Hermitian matrices that have these `pauli_coefficients`."""
    values = _real_vectors(coefficients)
    qubits = max(1, values.shape[-1].bit_length() // 2)
    return from_gell_mann_coefficients(values, (2,) * qubits)


def expand(hermitian: Array, dims: Dims) -> Array:
    """`gell_mann_coefficients` for matrices that are already validated."""
    coefficients = apply_to_each_site(entries_by_site(hermitian, dims), map(_analysis, dims)).real
    return np.ascontiguousarray(coefficients).reshape(*hermitian.shape[:-2], math.prod(dims) ** 2)


def entries_by_site(matrices: Array, dims: Dims) -> Array:
    """A row of entries for each matrix, in which each site's row and column are adjacent."""
    axes = [axis for site in range(1, len(dims) + 1) for axis in (site, site + len(dims))]
    return matrices.reshape(-1, *dims, *dims).transpose(0, *axes).reshape(-1, math.prod(dims) ** 2)


def matrices_from_entries(entries: Array, dims: Dims) -> Array:
    paired, size = entries.reshape(-1, *np.repeat(dims, 2)), math.prod(dims)
    matrices = paired.transpose(0, *range(1, paired.ndim, 2), *range(2, paired.ndim, 2))
    return matrices.reshape(-1, size, size)


def apply_to_each_site(vectors: Array, maps: Iterable[Array]) -> Array:
    """Apply the Kronecker product of the maps. Each pass moves the first site's axis to the end."""
    count, length = vectors.shape
    for local in maps:
        outputs, inputs = local.shape
        vectors = vectors.reshape(count, inputs, length // inputs).swapaxes(1, 2) @ local.T
        length = length // inputs * outputs
    return vectors.reshape(count, length)


def squared_norms(d: int) -> Array:
    """Tr λ² for each of the `gell_mann_matrices`."""
    return np.array([d] + [2] * (d * d - 1))


@functools.lru_cache(maxsize=4)
def _analysis(d: int) -> Array:
    """The map from one site's entries to its coefficients."""
    return gell_mann_matrices(d).reshape(d * d, -1).conj()


def _real_vectors(coefficients: Any) -> Array:
    values = to_numbers(coefficients, "coefficients").array
    if values.ndim == 0 or values.imag.any() or not np.isfinite(values).all():
        raise InputError("coefficients must be an array of finite real numbers.")
    return values.real
