"""Runs a pool of problems to the end, in slices short enough for Ctrl-C and the clock."""

import contextlib
import math
from collections.abc import Callable, Iterator

import numpy as np

from qcaliper.kernels.packed import pack, unpack
from qcaliper.kernels.spectral import workspace
from qcaliper.quantum.types import Array, Dims
from qcaliper.runtime.limits import Limits
from qcaliper.runtime.threads import thread_pool
from qcaliper.wasserstein.pool import DUALS, PARTS, Pool, new_pool
from qcaliper.wasserstein.rounds import round_with_lapack, rounds_in_lanes

MAX_DIMENSION = 2048

_LARGEST_IN_LANES = 256
_ROWS_PER_FILLED_LANE = 32  # Beyond this, LAPACK beats a register with empty lanes.
_ENTRIES_IN_FLIGHT = 2**14  # Of the parts in all slots; with their history they fit in cache.
_OPERATIONS_PER_SLICE = 4e7


def normalise(hermitian: Array) -> tuple[Array, Array]:
    """Packed matrices of unit Frobenius norm, or zero, and the norms that they had."""
    packed = pack(hermitian)
    # A power of two scales exactly, and keeps the squares of tiny entries from underflowing.
    exponents = np.frexp(np.abs(packed).max(axis=(-2, -1)))[1]
    packed = np.ldexp(packed, -exponents[..., None, None])
    norms = np.sqrt(np.square(packed).sum(axis=(-2, -1)))
    packed /= np.where(norms > 0, norms, 1)[..., None, None]
    return packed, np.ldexp(norms, exponents)


def slot_count(dims: Dims) -> int:
    """How many W1 problems should be in flight together."""
    if not _fits_lanes(dims):
        return 1
    size = math.prod(dims)
    return 1 if size > 64 else min(max(_ENTRIES_IN_FLIGHT // (len(dims) * size**2), 4), 32)


def solve(
    targets: Array,
    dims: Dims,
    limits: Limits,
    *,
    slots: int,
    workers: int,
    after_slice: Callable[[Pool], object],
    only_sites: Array | None = None,
) -> Pool:
    """Bracket every normalised target's problem. With a slot each, their proofs are kept too."""
    pool = new_pool(targets, dims, only_sites=only_sites, slots=slots, tol=limits.tol)
    with _slices(pool, dims, workers) as run_slice:
        while run_slice(limits.iterations_allowed()):
            after_slice(pool)
    return pool


def has_converged(pool: Pool) -> Array:
    lower, upper = pool.problems["lower"], pool.problems["upper"]
    return upper - lower <= pool.tol * upper


def kept_proofs(pool: Pool) -> tuple[Array, Array, Array]:
    """Each slot's best parts, its centred duals and their multiplier, as Hermitian matrices."""
    size = pool.spectra.shape[1]
    proofs = pool.proofs.reshape(len(pool.slots), 2, pool.parts, size, size)
    multipliers = pool.proof_multiplier.reshape(-1, size, size)
    return unpack(proofs[:, PARTS]), unpack(proofs[:, DUALS]), unpack(multipliers)


def _fits_lanes(dims: Dims) -> bool:
    return math.prod(dims) <= min(_LARGEST_IN_LANES, _ROWS_PER_FILLED_LANE * len(dims))


@contextlib.contextmanager
def _slices(pool: Pool, dims: Dims, workers: int) -> Iterator[Callable[[int], bool]]:
    """A function that takes the limit on iterations, works a little, and says if more is left."""
    size = math.prod(dims)
    if _fits_lanes(dims):
        single, double = workspace(size, np.float32), workspace(size, np.float64)
        operations = max(1, len(pool.slots)) * pool.parts * (size + 8) ** 3
        rounds = math.ceil(_OPERATIONS_PER_SLICE / operations)
        yield lambda iterations: rounds_in_lanes(pool, iterations, rounds, single, double)
    else:
        with thread_pool(workers) as threads:
            yield lambda iterations: round_with_lapack(pool, iterations, threads)
