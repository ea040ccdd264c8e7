"""The results that `qcaliper steer` reports."""

from typing import Any

from qcaliper.cli.claims import steering_fields
from qcaliper.quantum.boundary import validate
from qcaliper.quantum.layout import Operands
from qcaliper.quantum.streams import StateStream
from qcaliper.runtime.progress import Progress
from qcaliper.steering.states.steerability import Steerability, steerability, steering_dims
from qcaliper.steering.verdicts import Verdict


def examine(given: Operands, options: dict[str, Any]) -> list[Steerability]:
    """A result for each state of a stack. Bad input is found before any search starts.

    If a single state's proof of steering cannot be measured, one that can follows or replaces it.
    """
    count = StateStream(given, given.name).length
    steering_dims(given, options["dims"])
    validate(given, force=options["repair"])
    if count is not None:
        with Progress(enabled=True) as status:
            show_count, results = status.counter("Steering", "states", count), []
            for index in range(count):
                results.append(steerability(given.entry(index), **options, progress=False))
                show_count(index + 1)
        return results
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
