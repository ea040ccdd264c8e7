"""Writing a report's page and numbers, without replacing anything but an earlier report."""

import json
from pathlib import Path

from qcaliper import __version__
from qcaliper.errors import InputError
from qcaliper.io.files import atomic_writer, check_writable
from qcaliper.report.content import Report
from qcaliper.report.page import render

_PAGE_SIGNATURE, _NUMBERS_SIGNATURE = b'"generator" content="qcaliper ', b'"generator": "qcaliper '
_SIGNED_WITHIN = 200  # Bytes.


def check_page(page: Path) -> None:
    """Fail now, and not after the work."""
    if page.suffix.lower() not in {".html", ".htm"}:
        raise InputError(f"A report's name must end in .html; got {page}.")
    _check_replaceable(page, _PAGE_SIGNATURE)


def destinations(page: Path) -> tuple[Path, Path]:
    """The checked paths of a study's page and of its numbers."""
    check_page(page)
    _check_replaceable(numbers := page.with_suffix(".json"), _NUMBERS_SIGNATURE)
    return page, numbers


def write_page(report: Report, page: Path) -> None:
    text = render(report)
    with atomic_writer(page) as file:
        file.write(text.encode(errors="replace"))  # A file's name need not be valid Unicode.


def write_report(report: Report, page: Path, numbers: Path) -> None:
    content = {"generator": f"qcaliper {__version__}", **report.settings}
    content |= {"summary": report.summary, "data": report.data}
    with atomic_writer(numbers) as file:
        file.write(json.dumps(content, indent=1, allow_nan=False).encode())
    write_page(report, page)


def _check_replaceable(path: Path, signature: bytes) -> None:
    check_writable(path)
    if path.exists() and path.stat().st_size:
        with path.open("rb") as file:
            if signature not in file.read(_SIGNED_WITHIN):
                raise InputError(f"{path} exists and is not a report, so it will not be replaced.")
