"""A result that is little but its bracket."""

from typing import Any

from qcaliper.report import figures, numbers
from qcaliper.report.content import Section

_TITLES = {
    "LipschitzResult": "Lipschitz constant",
    "VisibilityResult": "Critical visibility",
    "WeightResult": "Steering weight",
    "RobustnessResult": "Steering robustness",
}


def title(result: Any) -> str:
    return _TITLES[type(result).__name__]


def fields(result: Any) -> list[tuple[str, str]]:
    remark = "" if result.converged else ", not converged"
    listed = [("Proven bracket", numbers.bracket(result.lower, result.upper) + remark)]
    if hasattr(result, "verdict"):
        listed.append(("Verdict on these measurements", result.verdict))
    return listed + numbers.repairs({"": getattr(result, "repair_distance", 0)}, unit="")


def details(result: Any) -> list[Section]:
    return []


def draw(result: Any, figure: Any) -> Any:
    figure, (panel,) = figures.panels(1, 1, figure)
    threshold = 1 if hasattr(result, "verdict") else None
    figures.intervals(
        panel, {title(result): (result.lower, result.upper)}, "proven bracket", threshold
    )
    return figure
