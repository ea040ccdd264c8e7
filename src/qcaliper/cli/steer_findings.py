"""The results that `qcaliper steer` reports."""

from dataclasses import replace
from typing import Any

from qcaliper.cli.arguments import repaired
from qcaliper.cli.claims import steering_fields
from qcaliper.quantum.boundary import distance_moved, validate
from qcaliper.quantum.layout import Operands, to_matrices
from qcaliper.quantum.precision import state_precision
from qcaliper.quantum.streams import StateStream
from qcaliper.runtime.progress import Progress
from qcaliper.steering.certificate import Verdict
from qcaliper.steering.states.steerability import Steerability, steerability, steering_dims


def examine(given: Operands, options: dict[str, Any], *, repair: bool) -> list[Steerability]:
    """A result for each state of a stack. Bad input is found before any search starts.

    If a single state's proof of steering cannot be measured, one that can may follow it.
    """
    count = StateStream(given, given.name).length
    steering_dims(given, options["dims"])
    validate(repaired(given) if repair else given)
    if count is not None:
        with Progress(enabled=True) as status:
            show_count, results = status.counter("Steering", "states", count), []
            for index in range(count):
                results.append(_decide(given.entry(index), options | {"progress": False}, repair))
                show_count(index + 1)
        return results
    result = _decide(given, options, repair)
    if result.verdict == Verdict.STEERABLE and result.bases is None:
        measurable = _decide(given, options | {"method": "see-saw"}, repair)
        if measurable.verdict == Verdict.STEERABLE:
            return [result, measurable]
    return [result]


def record(result: Steerability) -> dict[str, Any]:
    bracket = {"lower": result.lower, "upper": result.upper, "dims": result.dims}
    return steering_fields(result) | bracket | {"repair_distance": result.repair_distance}


def _decide(given: Operands, options: dict[str, Any], repair: bool) -> Steerability:
    if not repair:
        return steerability(given, **options)
    nearest = repaired(given)
    moved = float(distance_moved(to_matrices(given), nearest.array))
    stated = options["uncertainty"]
    total = min(moved + (state_precision(given, moved) if stated is None else stated), 1)
    widened: dict[str, Any] = options | {"uncertainty": total}
    return replace(steerability(nearest, **widened), repair_distance=moved)
