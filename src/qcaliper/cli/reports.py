"""`--report`. Its modules are imported only if one is asked for."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from qcaliper.report.content import Report, Section, Table


def check(path: Path | None) -> None:
    if path is not None:
        from qcaliper.report.files import check_page

        check_page(path)


def write(path: Path | None, inputs: Mapping[str, str], *results: Any) -> None:
    """The answer of the first result, and the details of the last."""
    if path is not None:
        from qcaliper.report.files import write_page
        from qcaliper.report.results import report_of

        write_page(report_of(results[0], inputs, results[-1]), path)


def write_stack(
    path: Path | None, inputs: Mapping[str, str], label: str, table: Table, results: Sequence[Any]
) -> None:
    if path is not None:
        from qcaliper.report.files import write_page
        from qcaliper.report.views.batch import draw_brackets

        figure = draw_brackets([r.lower for r in results], [r.upper for r in results], label)
        sections = [Section("Proven brackets", [], figure=figure), Section("Each row", [], table)]
        write_page(Report(f"{label}, for a stack", inputs, [], sections), path)
