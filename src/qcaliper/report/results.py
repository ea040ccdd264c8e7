"""A result as a page, or as a cell of a notebook."""

import importlib
from collections.abc import Mapping
from typing import Any

from qcaliper.report.content import Report, Section, Table
from qcaliper.report.page import render_fragment
from qcaliper.runtime.display import Displayed


def view_of(result: Displayed) -> Any:
    return importlib.import_module(f"qcaliper.report.views.{result.view}")


def report_of(result: Displayed, inputs: Mapping[str, str], detailed: Displayed) -> Report:
    view = view_of(result)
    answer = Section("Answer", [], Table([], view.fields(result)), view.draw(result, None))
    return Report(view.title(result), inputs, [], [answer, *view.details(detailed)])


def for_notebook(result: Displayed) -> str:
    view = view_of(result)
    return render_fragment([Section(view.title(result), [], Table([], view.fields(result)))])
