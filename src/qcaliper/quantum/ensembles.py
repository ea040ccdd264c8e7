"""Random states and unitaries. `count` adds a leading axis, like NumPy's `size`.

With the same seed, a larger `count` continues the sequence that a smaller one begins.
"""

import functools
import math

import numpy as np

from qcaliper.quantum.dims import as_dims
from qcaliper.quantum.matrices import dagger, hermitian_part, kron, trace
from qcaliper.quantum.types import Array, DimsLike, Seed
from qcaliper.runtime.options import check_bytes, random_generator, whole_number


def random_ket(dims: DimsLike, *, count: int | None = None, seed: Seed = None) -> Array:
    """A Haar-random unit vector."""
    vectors = _gaussian((math.prod(as_dims(dims)),), count, seed)
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def random_state(
    dims: DimsLike, *, rank: int | None = None, count: int | None = None, seed: Seed = None
) -> Array:
    """GG†/Tr GG† for a Ginibre matrix G with `rank` columns.

    Rank 1 gives Haar-random pure states; the default, full rank, the Hilbert–Schmidt measure.

    >>> random_state((2, 3), rank=2, count=5, seed=0).shape
    (5, 6, 6)
    """
    size = math.prod(as_dims(dims))
    columns = size if rank is None else whole_number(rank, "rank", 1, size)
    factor = _gaussian((size, columns), count, seed)
    positive = hermitian_part(factor @ dagger(factor))
    return positive / trace(positive)[..., None, None]


def random_product_state(
    dims: DimsLike, *, rank: int | None = None, count: int | None = None, seed: Seed = None
) -> Array:
    """A tensor product of independent `random_state`s, each of the given rank."""
    sites = as_dims(dims)
    streams = zip(sites, random_generator(seed).spawn(len(sites)), strict=True)
    factors = (random_state(d, rank=rank, count=count, seed=stream) for d, stream in streams)
    return functools.reduce(kron, factors)


def random_unitary(dims: DimsLike, *, count: int | None = None, seed: Seed = None) -> Array:
    """A Haar-random unitary on all the sites together."""
    size = math.prod(as_dims(dims))
    unitary, triangle = np.linalg.qr(_gaussian((size, size), count, seed))
    # QR fixes its phases by convention; undoing that makes the distribution invariant.
    return unitary * np.sign(triangle.diagonal(axis1=-2, axis2=-1))[..., None, :]


def _gaussian(shape: tuple[int, ...], count: int | None, seed: Seed) -> Array:
    leading = () if count is None else (whole_number(count, "count", 0),)
    check_bytes(16 * math.prod(leading + shape), "The random array")
    return random_generator(seed).standard_normal((*leading, *shape, 2)).view(complex)[..., 0]
