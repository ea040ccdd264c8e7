"""Runs a pool of problems to the end, in slices short enough for Ctrl-C and the clock."""

import contextlib
import math
from collections.abc import Callable, Iterator

import numpy as np

from qcaliper.kernels.packed import pack, unpack
from qcaliper.kernels.spectral import workspace
from qcaliper.quantum.types import Array
from qcaliper.runtime.limits import Limits
from qcaliper.runtime.threads import thread_pool
from qcaliper.wasserstein.pool import DUALS, PARTS, Pool, new_pool
from qcaliper.wasserstein.rounds import round_with_lapack, rounds_in_lanes
from qcaliper.wasserstein.sectors import Sectors

MAX_DIMENSION = 2048

_MOST_WORK_IN_LANES = 8 * 256**3  # Beyond this, a round is worth sharing among threads.
_LARGEST_SOLVED_TOGETHER = 64  # Beyond this dimension, several pairs would take too much memory.
_ROWS_PER_FILLED_LANE = 32  # Beyond this, LAPACK beats a register with empty lanes.
_ENTRIES_IN_FLIGHT = 2**16  # Of the parts in all slots.
_FEWEST_SLOTS, _MOST_SLOTS = 8, 32  # Fewer would leave lanes empty.
_OPERATIONS_PER_SLICE = 4e7


def normalise(hermitian: Array) -> tuple[Array, Array]:
    """Packed matrices of unit Frobenius norm, or zero, and the norms that they had."""
    packed = pack(hermitian)
    # Dividing by the largest entry first keeps the squares of tiny ones from underflowing.
    largest = np.abs(packed).max(axis=(-2, -1))
    packed /= np.where(largest > 0, largest, 1)[..., None, None]
    norms = np.sqrt(np.square(packed).sum(axis=(-2, -1)))
    packed /= np.maximum(norms, 1)[..., None, None]
    return packed, norms * largest


def slot_count(sectors: Sectors) -> int:
    """How many W1 problems should be in flight together."""
    blocks, size = sectors.blocks.shape
    if not _fits_lanes(sectors) or len(sectors.labels) > _LARGEST_SOLVED_TOGETHER:
        return 1
    entries = len(sectors.dims) * blocks * size**2
    return min(max(_ENTRIES_IN_FLIGHT // entries, _FEWEST_SLOTS), _MOST_SLOTS)


def solve(
    targets: Array,
    sectors: Sectors,
    limits: Limits,
    *,
    slots: int,
    workers: int,
    after_slice: Callable[[Pool], object],
    only_sites: Array | None = None,
) -> Pool:
    """Bracket every normalised target's problem. With a slot each, their proofs are kept too."""
    pool = new_pool(targets, sectors, only_sites=only_sites, slots=slots, tol=limits.tol)
    with _slices(pool, sectors, workers) as run_slice:
        while run_slice(limits.iterations_allowed()):
            after_slice(pool)
    return pool


def has_converged(pool: Pool) -> Array:
    lower, upper = pool.problems["lower"], pool.problems["upper"]
    return upper - lower <= pool.tol * upper


def kept_proofs(pool: Pool, sectors: Sectors) -> tuple[Array, Array, Array]:
    """Each slot's best parts, its centred duals and their multiplier, as Hermitian matrices."""
    proofs = pool.proofs.reshape(len(pool.slots), 2, pool.parts, pool.targets.shape[1])
    kept = proofs[:, PARTS], proofs[:, DUALS], pool.proof_multiplier
    parts, duals, multipliers = (unpack(sectors.expanded(blocks)) for blocks in kept)
    return parts, duals, multipliers


def _fits_lanes(sectors: Sectors) -> bool:
    blocks, size = sectors.blocks.shape
    count = len(sectors.dims) * blocks
    return size <= _ROWS_PER_FILLED_LANE * count and count * size**3 <= _MOST_WORK_IN_LANES


@contextlib.contextmanager
def _slices(pool: Pool, sectors: Sectors, workers: int) -> Iterator[Callable[[int], bool]]:
    """A function that takes the limit on iterations, works a little, and says if more is left."""
    if _fits_lanes(sectors):
        size = sectors.blocks.shape[1]
        single, double = (
            workspace(size, precision, is_real=sectors.is_real)
            for precision in (np.float32, np.float64)
        )
        rounds = math.ceil(_OPERATIONS_PER_SLICE / (max(1, len(pool.limits)) * (size + 8) ** 3))
        yield lambda iterations: rounds_in_lanes(pool, iterations, rounds, single, double)
    else:
        with thread_pool(workers) as threads:
            yield lambda iterations: round_with_lapack(pool, iterations, threads)
