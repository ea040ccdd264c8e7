"""The numbers that `qcaliper w1` reports."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from qcaliper.io.certificates import save_certificates
from qcaliper.quantum.boundary import validate
from qcaliper.quantum.layout import Operands
from qcaliper.quantum.matrices import trace_norm
from qcaliper.quantum.measures import marginal_distances
from qcaliper.quantum.streams import StateStream, paired_pieces
from qcaliper.quantum.types import Array, Dims
from qcaliper.runtime.limits import Limits
from qcaliper.runtime.options import check_bytes
from qcaliper.runtime.progress import Progress
from qcaliper.wasserstein.batch import w1_batch
from qcaliper.wasserstein.distance import W1Result, w1, w1_dims

_ENTRIES_PER_PIECE = 2**18
_SOLVER_FIELDS = ("lower", "upper", "value", "converged", "iterations")

Pair = tuple[Operands, Operands]


class Row(NamedTuple):
    lower: float
    upper: float
    value: float
    converged: bool
    iterations: int
    trace_distance: float
    marginal_distances: list[float]
    repair_distance: list[float]
    dims: Dims


@dataclass(frozen=True)
class Rows:
    """Kept as an array for each field of `Row`, which takes far less memory."""

    columns: dict[str, Array]
    dims: Dims
    results: list[W1Result]  # Unless the pairs were solved as a batch.

    def __iter__(self) -> Iterator[Row]:
        for cells in zip(*self.columns.values(), strict=True):
            yield Row._make([*(cell.tolist() for cell in cells), self.dims])


def compare(pair: Pair, dims: Dims | None, options: dict[str, Any], save: Path | None) -> Rows:
    """A row for each pair of states. Bad input is found before any solve starts."""
    sites = w1_dims(*pair, dims)
    context = _context_columns(pair, sites, repair=options["repair"])
    count, results = len(context[0]), []
    if save is None and count > 1:
        batch = w1_batch(*pair, sites, **options)
        solved = [getattr(batch, name) for name in _SOLVER_FIELDS]
    else:
        results = _solve_with_proofs(pair, count, sites, options)
        if save is not None:
            save_certificates(save, results)
        solved = [np.array([getattr(each, name) for each in results]) for name in _SOLVER_FIELDS]
    return Rows(dict(zip(Row._fields[:-1], solved + context, strict=True)), sites, results)


def _context_columns(pair: Pair, dims: Dims, *, repair: bool) -> list[Array]:
    """The trace distance, the marginal distances and the repair distances of each pair."""
    first, second = (StateStream(given, given.name) for given in pair)
    length = max(1, _ENTRIES_PER_PIECE // pair[0].size ** 2)
    distances, marginals, moves = [], [], []
    for pieces in paired_pieces(first, second, lambda _: length):
        (rhos, moved_a), (sigmas, moved_b) = (validate(piece, force=repair) for piece in pieces)
        differences = (rhos - sigmas).reshape(-1, *rhos.shape[-2:])
        distances.append(0.5 * trace_norm(differences))
        marginals.append(marginal_distances(differences, dims))
        moves.append(np.column_stack(np.broadcast_arrays(moved_a, moved_b)))
    return [np.concatenate(column) for column in (distances, marginals, moves)]


def _solve_with_proofs(
    pair: Pair, count: int, dims: Dims, options: dict[str, Any]
) -> list[W1Result]:
    if count == 1:
        return [w1(pair[0].entry(0), pair[1].entry(0), dims, **options)]
    check_bytes(count * (2 * len(dims) + 3) * pair[0].size ** 2 * 16, "The certificate")
    limits = Limits.starting_now(options["tol"], options["max_iterations"], options["time_limit"])
    results = []
    with Progress(enabled=True) as status:
        show_count = status.counter("W1", "pairs", count)
        for index in range(count):
            first, second = (given.entry(index) for given in pair)
            left: dict[str, Any] = options | {"time_limit": limits.seconds_left()}
            results.append(w1(first, second, dims, **left))
            show_count(index + 1)
    return results
