"""The results that `qcaliper steer` reports."""

from collections.abc import Sequence
from typing import Any

from qcaliper.cli.claims import steering_fields
from qcaliper.quantum.boundary import validate
from qcaliper.quantum.layout import Operands
from qcaliper.quantum.streams import StateStream
from qcaliper.runtime.progress import Progress
from qcaliper.runtime.threads import Checkpoint, map_in_order, worker_count
from qcaliper.steering.states.steerability import Steerability, steerability, steering_dims
from qcaliper.steering.verdicts import Verdict

_STATES_CHECKED_AT_ONCE = 4096


def examine(
    given: Operands, options: dict[str, Any], workers: int | None, chosen: Sequence[int] | None
) -> list[Steerability]:
    """A result for each chosen state of a stack. Bad input is found before any search starts.

    If a single state's proof of steering cannot be measured, one that can follows or replaces it.
    """
    stream, threads = StateStream(given, given.name), worker_count(workers)
    steering_dims(given, options["dims"])
    for piece in stream.pieces(_STATES_CHECKED_AT_ONCE):
        validate(piece, force=options["repair"])
    if stream.length is None:
        return _examine_one(given, options)
    indices = range(stream.length) if chosen is None else chosen

    def search(index: int, _: Checkpoint) -> list[Steerability]:
        return [steerability(given.entry(index), **options, progress=False)]

    with Progress(enabled=True) as status:
        counter = status.counter("Steering", "states", len(indices))
        return [result for (result,) in map_in_order(search, indices, threads, counter)]


def _examine_one(given: Operands, options: dict[str, Any]) -> list[Steerability]:
    result = steerability(given, **options)
    if result.verdict == Verdict.STEERABLE and result.bases is None:
        finite: dict[str, Any] = options | {"method": "see-saw"}
        measurable = steerability(given, **finite)
        if measurable.verdict == Verdict.STEERABLE:
            return [measurable] if measurable.upper < result.upper else [result, measurable]
    return [result]


def record(result: Steerability) -> dict[str, Any]:
    bracket = {"lower": result.lower, "upper": result.upper, "dims": result.dims}
    return steering_fields(result) | bracket | {"repair_distance": result.repair_distance}
