"""W1 for many pairs, on all cores and in bounded memory."""

import math

import numpy as np

from qcaliper.errors import InputError
from qcaliper.quantum.boundary import States, validate
from qcaliper.quantum.layout import Operands
from qcaliper.quantum.matrices import trace_norm
from qcaliper.quantum.streams import StateStream, paired_pieces
from qcaliper.quantum.types import Dims, DimsLike, StateLike
from qcaliper.runtime.batches import BracketBatch
from qcaliper.runtime.limits import W1_ITERATIONS, W1_TOL, Limits
from qcaliper.runtime.progress import Progress
from qcaliper.runtime.threads import Checkpoint, map_in_order, piece_length, worker_count
from qcaliper.wasserstein import solver
from qcaliper.wasserstein.certificate import state_difference
from qcaliper.wasserstein.distance import w1_dims
from qcaliper.wasserstein.sectors import Sectors, rows_by_sectors
from qcaliper.wasserstein.splitting import ROUNDING_SLACK

_ENTRIES_PER_PIECE = 2**17
_PAIRS_PER_SLOT = 5  # For each slot that stands empty while the last pair of a piece finishes.


class W1Batch(BracketBatch):
    """The bracket of a `W1Result` and how it was reached, as arrays with a row for each pair."""


def w1_batch(
    rhos: StateLike,
    sigmas: StateLike,
    dims: DimsLike | None = None,
    *,
    tol: float = W1_TOL,
    max_iterations: int = W1_ITERATIONS,
    time_limit: float | None = None,
    repair: bool = False,
    workers: int | None = None,
    progress: bool = True,
) -> W1Batch:
    """`w1` for each pair. The answers are the same, to the last bit, for any number of workers.

    Each bound comes from the double-precision spectra of a feasible point, as in `w1`, but the
    proofs are then dropped. Call `w1` on a pair to get them.

    Args:
        rhos, sigmas: Stacks of kets or matrices, memory maps, lists or generators. They are read
            a piece at a time. A single state is paired with each of the others.
        time_limit: Seconds for the whole call. The pairs left after that get one iteration each.

    The other arguments are those of `w1`.

    >>> w1_batch(["basis:011", "basis:111"], "zero:3").value.round(5)
    array([2., 3.])
    """
    limits = Limits.starting_now(tol, max_iterations, time_limit)
    threads = worker_count(workers)
    first, second = StateStream(rhos, "rhos"), StateStream(sigmas, "sigmas")
    total = first.length or second.length
    sites: Dims = (2,)
    if first.sample is not None and second.sample is not None:
        sites = w1_dims(first.sample, second.sample, dims)
    slots = solver.slot_count(Sectors.whole(sites))
    longest = max(_ENTRIES_PER_PIECE // math.prod(sites) ** 2, _PAIRS_PER_SLOT * (slots - 1), 1)

    def solve(pair: tuple[Operands, Operands], checkpoint: Checkpoint) -> W1Batch:
        if any(piece.dims for piece in pair) and w1_dims(*pair, dims) != sites:
            raise InputError(f"The states from {pair[0].label(0)} on do not have dims {sites}.")
        rhos, sigmas = (validate(piece, force=repair) for piece in pair)
        return _solve_piece(rhos, sigmas, sites, limits, checkpoint)

    pieces = paired_pieces(
        first, second, lambda taken: piece_length(total, taken, threads, slots, longest)
    )
    with Progress(enabled=progress) as status:
        answers = map_in_order(solve, pieces, threads, status.counter("W1", "pairs", total))
    return W1Batch.joined(answers)


def _solve_piece(
    rhos: States, sigmas: States, dims: Dims, limits: Limits, checkpoint: Checkpoint
) -> W1Batch:
    size = math.prod(dims)
    differences = state_difference(rhos.matrices, sigmas.matrices).reshape(-1, size, size)
    targets, norms = solver.normalise(differences)
    moves = np.column_stack(np.broadcast_arrays(rhos.repair_distance, sigmas.repair_distance))
    rows = W1Batch.solved_at(0, moves)

    unequal = np.flatnonzero(norms)
    for sectors, group in rows_by_sectors(targets[unequal], dims, limits.tol).items():
        alike = unequal[group]
        pool = solver.solve(
            targets[alike],
            sectors,
            limits,
            slots=min(solver.slot_count(sectors), len(alike)),
            workers=1,
            after_slice=lambda _: checkpoint(),
        )
        rows.lower[alike] = norms[alike] * pool.problems["lower"]
        rows.upper[alike] = norms[alike] * pool.problems["upper"]
        rows.iterations[alike] = pool.problems["iterations"]
        rows.converged[alike] = solver.has_converged(pool)
    if (early := ~rows.converged).any():
        distances = trace_norm(differences[early]) * (1 - ROUNDING_SLACK) / 2
        rows.lower[early] = np.maximum(rows.lower[early], distances)
    return rows
