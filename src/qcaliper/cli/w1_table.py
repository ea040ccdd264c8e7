"""The numbers that `qcaliper w1` reports, and their layout."""

import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from qcaliper.cli import output
from qcaliper.cli.arguments import repaired
from qcaliper.io.certificates import save_certificates
from qcaliper.io.files import check_bytes
from qcaliper.quantum.boundary import distance_moved, validate
from qcaliper.quantum.layout import Operands, to_matrices
from qcaliper.quantum.matrices import trace_norm
from qcaliper.quantum.measures import marginal_distances
from qcaliper.quantum.streams import StateStream, paired_pieces
from qcaliper.quantum.types import Array, Dims
from qcaliper.runtime.progress import Progress
from qcaliper.wasserstein.batch import w1_batch
from qcaliper.wasserstein.distance import W1Result, w1, w1_dims

_ENTRIES_PER_PIECE = 2**18
_WORTH_MENTIONING = 1e-6  # A smaller repair is the round-off of single precision.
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


def compare(
    pair: Pair, dims: Dims | None, options: dict[str, Any], *, repair: bool, save: Path | None
) -> list[Row]:
    """A row for each pair of states. Bad input is found before any solve starts."""
    sites = w1_dims(*pair, dims)
    states = (repaired(pair[0]), repaired(pair[1])) if repair else pair
    context = _context_columns(pair, sites, repair=repair)
    count = len(context[0])
    if save is None and count > 1:
        batch = w1_batch(*states, sites, **options)
        solved = [getattr(batch, name).tolist() for name in _SOLVER_FIELDS]
    else:
        results = _solve_with_proofs(states, count, sites, options)
        if save is not None:
            save_certificates(save, results)
        solved = [[getattr(result, name) for result in results] for name in _SOLVER_FIELDS]
    return list(map(Row, *solved, *context, [sites] * count))


def print_pair(row: Row, tol: float) -> None:
    remark = "" if row.converged else ", not converged"
    fields = [
        ("W1", output.significant(row.value, tol) + remark),
        ("Proven bracket", output.bracket(row.lower, row.upper, tol)),
        ("Trace distance", output.significant(row.trace_distance)),
    ]
    for site, distance in enumerate(row.marginal_distances):
        fields.append((f"Marginal, site {site}", _marginal(distance, row)))
    for name, moved in zip("AB", row.repair_distance, strict=True):
        if moved > _WORTH_MENTIONING:
            fields.append((f"Repair of {name}", f"moved by {moved:.3g} in trace distance"))
    output.print_fields(fields)


def print_stack(rows: list[Row], tol: float) -> None:
    columns = {
        "index": [str(index) for index in range(len(rows))],
        "W1": [output.significant(row.value, tol) for row in rows],
        "lower": [output.rounded_down(row.lower, tol) for row in rows],
        "upper": [output.rounded_up(row.upper, tol) for row in rows],
        "trace distance": [output.significant(row.trace_distance) for row in rows],
    }
    for site in range(len(rows[0].dims)):
        columns[f"site {site}"] = [_marginal(row.marginal_distances[site], row) for row in rows]
    for side, name in enumerate("AB"):
        if any(row.repair_distance[side] > _WORTH_MENTIONING for row in rows):
            columns[f"repair of {name}"] = [f"{row.repair_distance[side]:.2g}" for row in rows]
    if not all(row.converged for row in rows):
        columns["converged"] = ["yes" if row.converged else "no" for row in rows]
    output.print_table(list(columns), zip(*columns.values(), strict=True))


def _marginal(distance: float, row: Row) -> str:
    return f"{distance:#.4g}" if distance > 1e-12 * row.upper else "0"


def _context_columns(pair: Pair, dims: Dims, *, repair: bool) -> list[list[Any]]:
    """The trace distance, the marginal distances and the repair distances of each pair."""
    first, second = (StateStream(given, given.name) for given in pair)
    length = max(1, _ENTRIES_PER_PIECE // pair[0].size ** 2)
    distances, marginals, moves = [], [], []
    for pieces in paired_pieces(first, second, lambda _: length):
        (rhos, moved_a), (sigmas, moved_b) = (_states(piece, repair=repair) for piece in pieces)
        differences = (rhos - sigmas).reshape(-1, *rhos.shape[-2:])
        distances += (0.5 * trace_norm(differences)).tolist()
        marginals += marginal_distances(differences, dims).tolist()
        moves += np.column_stack(np.broadcast_arrays(moved_a, moved_b)).tolist()
    return [distances, marginals, moves]


def _states(given: Operands, *, repair: bool) -> tuple[Array, Array]:
    if not repair:
        return validate(given)
    nearest = repaired(given).array
    return nearest, distance_moved(to_matrices(given), nearest)


def _solve_with_proofs(
    pair: Pair, count: int, dims: Dims, options: dict[str, Any]
) -> list[W1Result]:
    if count == 1:
        return [w1(pair[0].entry(0), pair[1].entry(0), dims, **options)]
    check_bytes(count * (2 * len(dims) + 3) * pair[0].size ** 2 * 16, "The certificate")
    results, start = [], time.monotonic()
    with Progress(enabled=True) as status:
        show_count = status.counter("W1", "pairs", count)
        for index in range(count):
            first, second = (given.entry(index) for given in pair)
            results.append(w1(first, second, dims, **_with_time_left(options, start)))
            show_count(index + 1)
    return results


def _with_time_left(options: dict[str, Any], start: float) -> dict[str, Any]:
    limit = options["time_limit"]
    if limit is None or limit <= 0:
        return options
    return options | {"time_limit": max(0.0, limit - (time.monotonic() - start))}
