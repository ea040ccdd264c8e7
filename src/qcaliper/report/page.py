"""A report as one HTML page, with its figures inside."""

import base64
import io

import jinja2
from matplotlib.figure import Figure

from qcaliper import __version__
from qcaliper.report.content import Report


def render(report: Report) -> str:
    loader = jinja2.PackageLoader("qcaliper", "report")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    environment.filters |= {"cell": _cell, "png": _png}
    return environment.get_template("page.html.jinja").render(report=report, version=__version__)


def _cell(value: object) -> str:
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def _png(figure: Figure) -> str:
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=130)
    return base64.b64encode(image.getvalue()).decode()
