"""What `qcaliper steer` does with a state, or with a stack."""

from pathlib import Path
from typing import Any, NamedTuple

from qcaliper.cli import output, reports, steer_screen, steer_text
from qcaliper.cli.claims import steering_record
from qcaliper.errors import InputError
from qcaliper.io.certificates import save_certificates
from qcaliper.quantum.boundary import validate
from qcaliper.quantum.layout import Operands
from qcaliper.quantum.streams import StateStream
from qcaliper.report.views import steering as view
from qcaliper.runtime.progress import Progress
from qcaliper.runtime.threads import Checkpoint, map_in_order, worker_count
from qcaliper.steering.states.steerability import Steerability, steerability, steering_dims
from qcaliper.steering.verdicts import Verdict

_STATES_CHECKED_AT_ONCE = 4096


class Outputs(NamedTuple):
    certificates: Path | None
    report: Path | None
    as_json: bool


def examine_state(
    given: Operands, options: dict[str, Any], significance: float | None, outputs: Outputs
) -> None:
    results = _with_measurable_proof(given, options)
    if outputs.certificates is not None:
        save_certificates(outputs.certificates, results)
    reports.write(outputs.report, {"state": given.name}, *results)
    plan = {}
    if significance is not None:
        from qcaliper.cli.counts import planned_shots

        plan = planned_shots(results[-1], significance, options["seed"])
    if outputs.as_json:
        output.print_json(steering_record(results[0]) | plan)
        return
    output.print_fields(view.fields(results[0]))
    output.print_sections(view.details(results[-1]))
    if plan:
        print(
            f"\nFor p ≤ {significance:g} nine times in ten, pair each basis with each of a full "
            f"set of unbiased ones, and take {plan['shots_per_setting']:,} shots in each of those "
            f"{plan['joint_settings']} settings."
        )


def examine_stack(
    given: Operands,
    options: dict[str, Any],
    screening: steer_screen.Screen | None,
    workers: int | None,
    outputs: Outputs,
) -> None:
    """Bad input is found before any search starts."""
    steering_dims(given, options["dims"])
    ranking = steer_screen.rank(given, options, screening, workers) if screening else None
    if ranking is None:
        for piece in StateStream(given, given.name).pieces(_STATES_CHECKED_AT_ONCE):
            validate(piece, force=options["repair"])
    indices = ranking.promising if ranking else range(len(given.array))

    def search(index: int, _: Checkpoint) -> list[Steerability]:
        return [steerability(given.entry(index), **options, progress=len(indices) == 1)]

    with Progress(enabled=True) as status:
        counter = status.counter("Steering", "states", len(indices))
        results = [
            each for (each,) in map_in_order(search, indices, worker_count(workers), counter)
        ]
    if outputs.certificates is not None:
        if not results:
            raise InputError(f"No state is promising, so {outputs.certificates} was not written.")
        save_certificates(outputs.certificates, results)
    table = steer_text.stack_table(results, ranking)
    reports.write_stack(
        outputs.report, {"states": given.name}, "Critical visibility", table, results
    )
    if outputs.as_json:
        output.print_json_list(
            ranking.records(results) if ranking else map(steering_record, results)
        )
        return
    output.print_table(*table)
    if ranking:
        print(steer_text.screening_summary(ranking, results))


def _with_measurable_proof(given: Operands, options: dict[str, Any]) -> list[Steerability]:
    """If the proof of steering cannot be measured, one that can follows or replaces it."""
    result = steerability(given, **options)
    if result.verdict == Verdict.STEERABLE and result.bases is None:
        finite: dict[str, Any] = options | {"method": "see-saw"}
        measurable = steerability(given, **finite)
        if measurable.verdict == Verdict.STEERABLE:
            return [measurable] if measurable.upper < result.upper else [result, measurable]
    return [result]
