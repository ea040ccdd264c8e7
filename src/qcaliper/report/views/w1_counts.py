"""W1 from counts."""

from typing import Any

from qcaliper.lab.w1_interval import W1Interval
from qcaliper.report import numbers
from qcaliper.report.content import Section
from qcaliper.report.views import w1
from qcaliper.report.views.observables import terms_section


def title(result: W1Interval) -> str:
    return "W1 from counts"


def fields(result: W1Interval) -> list[tuple[str, str]]:
    return [
        (_interval_name(result), numbers.bracket(result.low, result.high, digits=4)),
        ("Likeliest states", f"{result.estimate:#.4g}, an estimate that is biased upwards"),
        ("Their trace distance", f"{result.plug_in.trace_distance:#.4g}"),
        *w1.site_fields(result.plug_in),
        *numbers.repairs({"the target": result.repair_distance}),
    ]


def details(result: W1Interval) -> list[Section]:
    remark = "Half of the shots chose it, and the other half measured it to give the lower end."
    return [terms_section(result.observable, result.plug_in.dims, remark)]


def draw(result: W1Interval, figure: Any) -> Any:
    ends = {_interval_name(result): (result.low, result.high), "Estimate": (result.estimate,) * 2}
    return w1.draw_with(ends, result.plug_in, result.observable, figure)


def _interval_name(result: W1Interval) -> str:
    return f"W1, {100 * result.confidence:.12g}% interval"
