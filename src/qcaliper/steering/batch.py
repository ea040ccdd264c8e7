"""The critical visibilities of many assemblages, on all cores and in bounded memory."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sized
from typing import Any

import numpy as np

from qcaliper.errors import InputError
from qcaliper.quantum.foreign import to_numbers
from qcaliper.quantum.layout import operator_table
from qcaliper.quantum.types import Array
from qcaliper.runtime.batches import BracketBatch
from qcaliper.runtime.limits import STEERING_ITERATIONS, Limits
from qcaliper.runtime.progress import Progress
from qcaliper.runtime.threads import Checkpoint, map_in_order, piece_length, worker_count
from qcaliper.steering.assemblages import check_size, validate_assemblages
from qcaliper.steering.sdp.memory import LANES
from qcaliper.steering.sdp.solver import solve_visibilities
from qcaliper.steering.visibility import filtered_signals

_ENTRIES_PER_PIECE = 2**15


class VisibilityBatch(BracketBatch):
    """The bracket of a `VisibilityResult` and how it was reached, with a row for each."""


def critical_visibility_batch(
    sigmas: Iterable[Any],
    *,
    tol: float = 1e-6,
    max_iterations: int = STEERING_ITERATIONS,
    time_limit: float | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> VisibilityBatch:
    """`critical_visibility` for each assemblage, with the same answers for any number of workers.

    The solver checks both proofs against every strategy, and then drops them. A bracket below 1 is
    not yet a verdict: that needs the margin, which `critical_visibility` gives.

    Args:
        sigmas: A stack, a memory map, a list or a generator of assemblages of one shape.
        time_limit: Seconds for the whole call.
    """
    limits = Limits.starting_now(tol, max_iterations, time_limit)
    threads = worker_count(workers)
    if not isinstance(sigmas, Iterable):
        raise InputError(f"sigmas must hold assemblages; got a {type(sigmas).__name__}.")
    total = len(sigmas) if isinstance(sigmas, Sized) else None

    def solve(piece: tuple[int, Array], checkpoint: Checkpoint) -> VisibilityBatch:
        start, stack = piece
        members, moved = validate_assemblages(stack, lambda k: f"sigmas[{start + k}]")
        return _solve_piece(members, moved, limits, checkpoint)

    with Progress(enabled=progress) as status:
        counter = status.counter("Critical visibility", "assemblages", total)
        answers = map_in_order(solve, _pieces(sigmas, total, threads), threads, counter)
    return VisibilityBatch.joined(answers)


def _pieces(sigmas: Iterable[Any], total: int | None, workers: int) -> Iterator[tuple[int, Array]]:
    """Stacks of whole groups of lanes, each with the index of its first assemblage."""
    items = iter(sigmas)
    head = list(itertools.islice(items, 1))
    if not head:
        return
    shape = operator_table(head[0], "sigmas[0]").shape
    check_size(*shape[:3])
    items, start = itertools.chain(head, items), 0
    longest = max(_ENTRIES_PER_PIECE // math.prod(shape), LANES)
    while True:
        length = LANES * math.ceil(piece_length(total, start, workers, LANES, longest) / LANES)
        if isinstance(sigmas, np.ndarray) and sigmas.dtype != object:
            stack = to_numbers(sigmas[start : start + length], "sigmas").array
        else:
            numbered = enumerate(itertools.islice(items, length), start)
            stack = np.array([_with_shape(item, shape, index) for index, item in numbered])
        if not len(stack):
            return
        yield start, stack
        start += length


def _with_shape(item: Any, shape: tuple[int, ...], index: int) -> Array:
    table = operator_table(item, f"sigmas[{index}]")
    if table.shape != shape:
        raise InputError(f"sigmas[{index}] has shape {table.shape}, but sigmas[0] has {shape}.")
    return table


def _solve_piece(
    members: Array, moved: Array, limits: Limits, checkpoint: Checkpoint
) -> VisibilityBatch:
    signals, _, is_faithful = filtered_signals(members)
    finite = signals.any(axis=(1, 2, 3, 4))
    solved = solve_visibilities(signals[finite], limits, checkpoint)
    rows = VisibilityBatch.solved_at(math.inf, moved)
    rows.lower[finite], rows.upper[finite] = solved.lower, solved.upper
    rows.converged[finite] = solved.lower >= (1 - limits.tol) * solved.upper
    rows.iterations[finite] = solved.iterations
    rows.lower[~is_faithful], rows.converged[~is_faithful] = 1 / members.shape[1], False
    return rows
