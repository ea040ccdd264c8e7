"""Writing a report's page and numbers, without replacing anything but an earlier report."""

import json
from pathlib import Path

from qcaliper import __version__
from qcaliper.errors import InputError
from qcaliper.io.files import atomic_writer, check_writable
from qcaliper.report.content import Report
from qcaliper.report.page import render

_SIGNATURES = b'"generator" content="qcaliper ', b'"generator": "qcaliper '
_SIGNED_WITHIN = 200  # Bytes.


def destinations(page: Path) -> tuple[Path, Path]:
    """The paths of the page and of its numbers, checked before any work is done."""
    if page.suffix.lower() not in {".html", ".htm"}:
        raise InputError(f"A report's name must end in .html; got {page}.")
    paths = page, page.with_suffix(".json")
    for path, signature in zip(paths, _SIGNATURES, strict=True):
        check_writable(path)
        if path.exists():
            with path.open("rb") as file:
                if signature not in file.read(_SIGNED_WITHIN):
                    raise InputError(
                        f"{path} exists and is not a report, so it will not be replaced."
                    )
    return paths


def write_report(report: Report, page: Path, numbers: Path) -> None:
    content = {"generator": f"qcaliper {__version__}", **report.settings}
    content |= {"summary": report.summary, "data": report.data}
    texts = {numbers: json.dumps(content, indent=1, allow_nan=False), page: render(report)}
    for path, text in texts.items():
        with atomic_writer(path) as file:
            file.write(text.encode())
