"""The values in the cells of a table of samples."""

import contextlib
import re
from collections.abc import Sequence

_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_PLAIN_NUMBER = str.maketrans(",−", ".-", " ")
_NOT_A_BASE = re.compile(r"[^ACGTURYSWKMBDHVN-]", re.IGNORECASE)
_MISSING = {"", "?", "na", "n/a", "#n/a", "nan", "null"}


class BadCellError(Exception):
    """Its row, and what is wrong with it."""


def numbers(cells: Sequence[str], *, table_has_commas: bool) -> list[float]:
    if table_has_commas:
        _check_marks(cells)
    values = []
    for row, cell in enumerate(cells):
        try:
            values.append(float(cell.translate(_PLAIN_NUMBER)))
        except ValueError:
            raise BadCellError(row, "is not a plain number") from None
        if not abs(values[-1]) < 1e38:
            raise BadCellError(row, "is not a finite number under 1e38")
    return values


def sequences(cells: Sequence[str]) -> list[str]:
    for row, cell in enumerate(cells):
        if not cell or _NOT_A_BASE.search(cell):
            raise BadCellError(row, "is not DNA")
    return [cell.upper() for cell in cells]


def labels(cells: Sequence[str]) -> list[str] | None:
    """None if they are all missing."""
    missing = [row for row, cell in enumerate(cells) if cell.casefold() in _MISSING]
    if 0 < len(missing) < len(cells):
        raise BadCellError(missing[0], "is not a label, but a missing one")
    return None if missing else list(cells)


def meaning(label: str) -> str:
    """The same for labels that differ only in case, or as 1 and 1.0 do."""
    with contextlib.suppress(ValueError):
        return f"{float(label):.15g}"
    return label.casefold()


def _check_marks(cells: Sequence[str]) -> None:
    """1,234 is a decimal, unless it stands among numbers like 0.5 or 987."""
    marked = [row for row, cell in enumerate(cells) if "," in cell or "." in cell]
    doubtful = [row for row in marked if _THOUSANDS.fullmatch(cells[row])]
    has_both = {",", "."} <= set("".join(cells))
    has_hundreds = any(cell.lstrip("+-").isdecimal() and len(cell) > 2 for cell in cells)
    if doubtful and (has_both or (has_hundreds and doubtful == marked)):
        raise BadCellError(doubtful[0], "may be in thousands. Write numbers like 1234.5 throughout")
