"""`qcaliper w1` and `qcaliper steer` on files of counts."""

from pathlib import Path
from typing import Any

from qcaliper.cli import arguments, output, reports
from qcaliper.errors import InputError
from qcaliper.io.count_tables import holds_counts
from qcaliper.lab.counts import Counts
from qcaliper.lab.reading import read_counts
from qcaliper.lab.steering_evidence import shots_for_steering, steering_from_counts
from qcaliper.lab.w1_interval import w1_from_counts
from qcaliper.quantum.measurements import mub_bases
from qcaliper.quantum.types import Dims
from qcaliper.report.views import steering_counts, w1_counts
from qcaliper.steering.states.steerability import Steerability
from qcaliper.steering.verdicts import Verdict


def compare(
    texts: dict[str, str],
    bases: str | None,
    options: dict[str, Any],
    report: Path | None,
    *,
    as_json: bool,
) -> None:
    sides = [
        read_counts(text, bases=bases) if holds_counts(text) else arguments.state_argument(text)
        for text in texts.values()
    ]
    result = w1_from_counts(*sides, **options)
    reports.write(report, texts, result)
    if as_json:
        names = ["low", "high", "confidence", "estimate", "repair_distance"]
        output.print_json(
            {name: getattr(result, name) for name in names} | {"dims": result.plug_in.dims}
        )
    else:
        output.print_fields(
            [*w1_counts.fields(result), *_orders(dict(zip(texts, sides, strict=True)))]
        )


def examine(
    text: str,
    bases: str | None,
    dims: Dims | None,
    options: dict[str, Any],
    report: Path | None,
    *,
    as_json: bool,
) -> None:
    result = steering_from_counts(read_counts(text, bases=bases), dims, **options)
    reports.write(report, {"counts": text}, result)
    if as_json:
        names = ["p_value", "violation", "standard_error", "direction"]
        output.print_json({name: getattr(result, name) for name in names})
    else:
        output.print_fields(
            [*steering_counts.fields(result), *_orders({"the file": result.counts})]
        )
        output.print_sections(steering_counts.details(result))


def planned_shots(result: Steerability, significance: float, seed: int) -> dict[str, int]:
    """With the bases that were found, and unbiased ones for the steered party."""
    if result.verdict != Verdict.STEERABLE or result.bases is None:
        raise InputError("Shots cannot be planned: no measurements were found that show steering.")
    order = 1 if result.direction == "A->B" else -1
    found = {f"M{x}": basis for x, basis in enumerate(result.bases)}
    unbiased = {f"U{y}": basis for y, basis in enumerate(mub_bases(result.dims[::order][1]))}
    settings = [(x, y)[::order] for x in found for y in unbiased]
    shots = shots_for_steering(
        result.rho,
        result.dims,
        significance=significance,
        bases=found | unbiased,
        settings=settings,
        direction=result.direction,
        seed=seed,
    )
    return {"shots_per_setting": shots, "joint_settings": len(settings)}


def _orders(sides: dict[str, Any]) -> list[tuple[str, str]]:
    """Say which way the sites were read, because a table and Qiskit's dictionaries differ."""
    return [
        (f"Site 0 in {name}", "rightmost, as in Qiskit" if side.was_reversed else "leftmost")
        for name, side in sides.items()
        if isinstance(side, Counts)
    ]
