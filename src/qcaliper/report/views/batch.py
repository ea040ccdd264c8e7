"""The brackets of a stack."""

from typing import Any

import numpy as np

from qcaliper.report import figures, numbers
from qcaliper.report.content import Section

_ROWS_SHOWN = 10


def title(result: Any) -> str:
    return f"{len(result.lower):,} proven brackets"


def fields(result: Any) -> list[tuple[str, str]]:
    shown = range(min(len(result.lower), _ROWS_SHOWN))
    listed = [(str(k), numbers.bracket(result.lower[k], result.upper[k])) for k in shown]
    return [*listed, ("Converged", f"{np.sum(result.converged):,} of {len(result.lower):,}")]


def details(result: Any) -> list[Section]:
    return []


def draw(result: Any, figure: Any) -> Any:
    return draw_brackets(result.lower, result.upper, "proven bracket", figure)


def draw_brackets(lower: Any, upper: Any, label: str, figure: Any = None) -> Any:
    figure, (panel,) = figures.panels(1, 1, figure)
    index = np.arange(len(lower))
    panel.plot(index, lower, "^", index, upper, "v", color="C0", markersize=4)
    panel.vlines(index, lower, upper, linewidth=1)
    panel.set(xlabel="index", ylabel=label, ylim=(0, None))
    panel.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    return figure
