"""Telling a matrix from the titles and the basis labels around it."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from qcaliper.errors import InputError
from qcaliper.io.rows import Row
from qcaliper.quantum.types import Array

_LEVELS = re.compile(r"[|<⟨]?(\d+|[HV]+|[IXYZ]+)[>⟩|]?", re.IGNORECASE)
_PART = re.compile(r"(re|im)", re.IGNORECASE)
_AS_DIGITS = str.maketrans("HVIXYZ", "010123")


class Grid(NamedTuple):
    rows: list[Row]
    numbers: list[list[complex | None]]  # None for a cell that is not one.


def without_labels(grid: Grid, path: Path) -> Array:
    """Labels that name levels, such as 01, HV or IX, put the rows and the columns in that order."""
    body = [k for k in range(len(grid.rows)) if _is_data(grid.rows[k].cells, grid.numbers[k])]
    if not body:
        raise InputError(f"{path} holds no row of numbers.")
    width = _filled_length(grid.rows[body[-1]].cells)
    while len(body) > 1 and _is_heading(grid, body[0], body[1], width):
        body.pop(0)
    first = min(next(j for j, cell in enumerate(grid.rows[k].cells) if cell) for k in body)
    sides = [grid.rows[k].cells[first] for k in body]
    top = [cell for cell in grid.rows[body[0] - 1].cells if cell] if body[0] else []
    is_textual = 2 * sum(grid.numbers[k][first] is None for k in body) > len(body)
    if width > first + 1 and (is_textual or _are_numeric_labels(sides, width - first)):
        _check_all_are_listed(sides, path)
        table = _joined_by_header(_table(grid, body, first + 1, width, path), top)
        if table.shape[1] == 2 < len(table) and not table.imag.any():
            table = table[:, :1] + 1j * table[:, 1:]
        return _in_order(table, _order(sides), _order(top[-table.shape[1] :]))
    table, first_row = _table(grid, body, first, width, path), grid.rows[body[0]].cells[first:width]
    if len(table) == table.shape[1] + 1 and _order(first_row):
        top, table = first_row, table[1:]
    if (
        first_row == ["0"]
        and not top
        and not any(cell.lstrip("-").isdecimal() for cell in sides[1:])
    ):
        raise InputError(f"{path} starts with 0. Remove it if it is a header, or else write 0.0.")
    table = _joined_by_header(table, top)
    return _in_order(table, None, _order(top[-table.shape[1] :]))


def _joined_by_header(table: Array, top: Sequence[str]) -> Array:
    """If each column is headed as a real or an imaginary part."""
    parts = [_PART.match(name) for name in top[-table.shape[1] :]]
    is_real = np.array([bool(part and part[1].lower() == "re") for part in parts], bool)
    if not all(parts) or 2 * is_real.sum() != table.shape[1] or len(parts) != table.shape[1]:
        return table
    return table[:, is_real] + 1j * table[:, ~is_real]


def _check_all_are_listed(labels: Sequence[str], path: Path) -> None:
    levels = _levels(labels)
    if levels and len({len(each) for each in levels}) == 1 < len(levels[0]):
        sites = [max(int(max(digits)) + 1, 2) for digits in zip(*levels, strict=True)]
        if math.prod(sites) != len(labels):
            raise InputError(
                f"{path} lists {len(labels)} of its {math.prod(sites)} basis states. List them all."
            )


def _is_data(cells: Sequence[str], numbers: Sequence[complex | None]) -> bool:
    """Whether at least half of the cells after any label are numbers."""
    filled = [number for cell, number in zip(cells, numbers, strict=True) if cell]
    return 2 * sum(number is not None for number in filled) >= max(len(filled) - 1, 1)


def _is_heading(grid: Grid, row: int, below: int, width: int) -> bool:
    """A title with a number in it, or a row of numeric labels with an empty or missing corner."""
    cells, numbers = grid.rows[row].cells, grid.numbers[row]
    words = [cell for cell, number in zip(cells, numbers, strict=True) if cell and number is None]
    labels = [cell for cell, number in zip(cells, numbers, strict=True) if number is not None]
    has_corner = bool(words) and grid.numbers[below][0] is not None
    is_short = len(words) + len(labels) < sum(map(bool, grid.rows[below].cells))
    if words and (_filled_length(cells) != width or len(words) > 1) and len(labels) < 3:
        return True
    return (has_corner or is_short) and (cells == ["", "0"] or _order(labels) is not None)


def _are_numeric_labels(cells: Sequence[str], width: int) -> bool:
    """They must name distinct levels, and leave the shape of a matrix or of a ket."""
    count, is_padded = len(cells), any(len(cell) > 1 and cell[0] == "0" for cell in cells)
    is_ket = width in {2, 3} and (is_padded or 2 < count != width)
    return (width - 1 in {count, 2 * count} or is_ket) and _order(cells) is not None


def _filled_length(cells: Sequence[str]) -> int:
    return max(k + 1 for k, cell in enumerate(cells) if cell)


def _table(grid: Grid, body: Sequence[int], first: int, width: int, path: Path) -> Array:
    used = [j for j in range(first, width) if any(any(grid.rows[k].cells[j : j + 1]) for k in body)]
    between = sorted(set(range(body[0], body[-1])) - set(body))
    if between and len(body) != 2 * len(used):  # Otherwise it heads the imaginary parts.
        line, cells = grid.rows[between[0]]
        raise InputError(
            f"Line {line} of {path} is not a row of numbers: {' '.join(cells)[:60]!r}."
        )
    for k in body:
        line, cells = grid.rows[k]
        if (length := _filled_length(cells)) != width:
            raise InputError(
                f"Line {line} of {path} has {length} cells, but the last row has {width}."
            )
        if bad := [cells[j] for j in used if grid.numbers[k][j] is None]:
            raise InputError(f"Line {line} of {path}: {bad[0][:40]!r} is not a number.")
    return np.array([[grid.numbers[k][j] for j in used] for k in body], complex)


def _order(labels: Sequence[str]) -> list[int] | None:
    """That sorts the labels, if they name distinct levels."""
    levels = list(map(int, _levels(labels)))
    if len(labels) < 2 or len(set(levels)) != len(labels):
        return None
    return sorted(range(len(levels)), key=levels.__getitem__)


def _levels(labels: Sequence[str]) -> list[str]:
    """As digits, if they all name levels."""
    matches = [match for label in labels if (match := _LEVELS.fullmatch(label))]
    return (
        [m[1].upper().translate(_AS_DIGITS) for m in matches] if len(matches) == len(labels) else []
    )


def _in_order(table: Array, rows: list[int] | None, columns: list[int] | None) -> Array:
    """One set of labels serves both axes of a square table."""
    height, width = table.shape
    columns = columns if columns and len(columns) == width else None
    if height == width:
        rows, columns = rows or columns, columns or rows
    elif rows and width == 2 * height and rows != sorted(rows):
        raise InputError(
            "Put the rows of a table of real and imaginary parts in the basis's order."
        )
    elif min(height, width) > 1:
        columns = None
    return table[rows or slice(None)][:, columns or slice(None)]
