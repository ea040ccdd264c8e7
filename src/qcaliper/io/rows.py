"""The cells of a delimited text file, as people and spreadsheets save them."""

import collections
import csv
import io
import itertools
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from qcaliper.errors import InputError
from qcaliper.io.files import read_text

_SEPARATORS = "\t;|,"  # A comma is last, because it may be a decimal mark or punctuation.
_NO_SEPARATOR = "\0"
_MOST_TITLES = 20


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_rows(path: Path, *, or_spaces: bool = False) -> list[Row]:
    """Rows of one width, without empty rows and columns, or titles above. Cells are stripped."""
    text = read_text(path)
    fits = {separator: _fit(text, separator) for separator in _SEPARATORS if separator in text}
    if or_spaces and max(fits.values(), default=(0, 1))[0] < 0.5:
        text = re.sub(r"(?<=\S) +(?=\S)", "\t", text)
        fits = {"\t": _fit(text, "\t")}
    fits[_NO_SEPARATOR] = 0.05, 1
    separator = max(fits, key=lambda each: round(fits[each][0], 1))
    if (width := fits[separator][1]) == 1:
        return _split(text, _NO_SEPARATOR)
    return _rectangular(_without_titles(_split(text, separator), width), path)


def read_lines(path: Path) -> list[Row]:
    """A cell on each line."""
    return _split(read_text(path), _NO_SEPARATOR)


def _fit(text: str, separator: str) -> tuple[float, int]:
    """The share of the rows that have the commonest width, and that width. Titles are excused."""
    rows = _split(text, separator)
    titles = next((k for k, row in enumerate(rows[:_MOST_TITLES]) if len(row.cells) > 1), 0)
    counts = collections.Counter(len(row.cells) for row in rows[titles:])
    width, count = (counts.most_common(1) or [(1, 0)])[0]
    return (count / counts.total() if width > 1 else 0), width


def _split(text: str, separator: str) -> list[Row]:
    """Where quotes do not pair up, as in raw text between tabs, they are ordinary characters."""
    lines = enumerate(text.split("\n"), 1)
    plain = _filled(Row(number, line.split(separator)) for number, line in lines)
    if '"' not in text:
        return plain
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        quoted = _filled(Row(reader.line_num, cells) for cells in reader)
    except csv.Error:
        return plain
    joins_rows = len(quoted) < len(plain) and len({len(row.cells) for row in plain}) == 1
    return plain if joins_rows and separator in {"\t", _NO_SEPARATOR} else quoted


def _filled(rows: Iterable[Row]) -> list[Row]:
    stripped = (Row(line, [cell.strip() for cell in cells]) for line, cells in rows)
    return [row for row in stripped if any(row.cells)]


def _without_titles(rows: list[Row], width: int) -> list[Row]:
    """A title is one cell, a comment, or a row of another width that stands apart."""
    for k, (row, below) in enumerate(itertools.pairwise(rows)):
        stands_apart = below.line > row.line + 1 or row.cells[0].startswith("#")
        is_title = not any(row.cells[1:]) or row.cells[0].startswith("# ")
        if not is_title and not (len(row.cells) != width and stands_apart):
            return rows[k:]
    return rows[-1:]


def _rectangular(rows: list[Row], path: Path) -> list[Row]:
    ((width, _),) = collections.Counter(len(row.cells) for row in rows).most_common(1)
    used = [k for k in range(width) if any(any(row.cells[k : k + 1]) for row in rows)]
    for line, cells in rows:
        if len(cells) <= used[-1] or any(cells[width:]):
            raise InputError(
                f"Line {line} of {path} has {len(cells)} cells, where most have {width}. Quote any "
                "cell that contains the separator, and close every quote."
            )
    return [Row(line, [cells[k] for k in used]) for line, cells in rows]
