"""Choi matrices, J = Σ |i⟩⟨j| ⊗ Φ(|i⟩⟨j|): the input comes first, and a channel has trace D."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from qcaliper.quantum.matrices import hermitian_part, keep_sites, projector
from qcaliper.quantum.types import Array, Dims


def choi_from_kraus(kraus: Array) -> Array:
    vectors = kraus.swapaxes(1, 2).reshape(-1, kraus.shape[-1] ** 2)
    return hermitian_part(vectors.T @ vectors.conj())


def kraus_from_choi(choi: Array) -> Array:
    """Of the positive part, without the eigenvalues that are round-off."""
    size = math.isqrt(len(choi))
    values, vectors = np.linalg.eigh(choi)
    kept = values > 4 * size * np.finfo(float).eps * np.abs(values).max()
    return (vectors[:, kept] * np.sqrt(values[kept])).T.reshape(-1, size, size).swapaxes(1, 2)


def outputs_of(kraus: Array, kets: Array) -> Array:
    """The channel's output state for a ket, or for each of a stack."""
    return projector(kets @ kraus.swapaxes(1, 2)).sum(axis=0)


def identity_choi(size: int) -> Array:
    return choi_from_kraus(np.eye(size, dtype=complex)[None])


def trace_output(choi: Array) -> Array:
    size = math.isqrt(choi.shape[-1])
    return keep_sites(choi, (size, size), [0])


def restricted(choi: Array, dims: Dims, sites: Sequence[int]) -> Array:
    """The map on some sites, in that order, when the others start in white noise."""
    kept = keep_sites(choi, dims * 2, [*sites, *(len(dims) + site for site in sites)])
    return kept * math.sqrt(len(kept) / len(choi))


def tensor_product(factors: Sequence[Array], groups: Sequence[Sequence[int]], dims: Dims) -> Array:
    """The map that applies each factor to its group of sites."""
    n = len(dims)
    operands: list[Any] = []
    for factor, group in zip(factors, groups, strict=True):
        axes = [copy * n + site for copy in range(4) for site in group]
        operands += [factor.reshape([dims[axis % n] for axis in axes]), axes]
    return np.einsum(*operands, list(range(4 * n)), optimize=True).reshape(
        (math.prod(dims) ** 2,) * 2
    )
