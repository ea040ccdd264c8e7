"""A report as one HTML page, with its figures inside."""

import base64
import io
from collections.abc import Sequence
from typing import TYPE_CHECKING

import jinja2

from qcaliper import __version__
from qcaliper.report.content import Report, Section

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def render(report: Report) -> str:
    return _template("page").render(report=report, version=__version__)


def render_fragment(sections: Sequence[Section]) -> str:
    """For a notebook, which has its own style."""
    return _template("sections").render(sections=sections, level="h4")


def _template(name: str) -> jinja2.Template:
    loader = jinja2.PackageLoader("qcaliper", "report")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    environment.filters |= {"cell": _cell, "png": _png}
    return environment.get_template(f"{name}.html.jinja")


def _cell(value: object) -> str:
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def _png(figure: "Figure") -> str:
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=130)
    return base64.b64encode(image.getvalue()).decode()
