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
_LEAST_SHARE = 0.05  # A separator that splits fewer rows alike is only punctuation.


class Row(NamedTuple):
    line: int
    cells: list[str]


class _Split(NamedTuple):
    rows: list[Row]
    width: int  # The commonest.
    share: float  # Of the rows that have it, titles aside; 0 if it is one cell.


def read_rows(path: Path, *, or_spaces: bool = False) -> list[Row]:
    """Rows of one width, without empty rows and columns, or titles above. Cells are stripped."""
    text = read_text(path)
    splits = [_best_width(_split(text, each)) for each in _SEPARATORS if each in text]
    if or_spaces and max((split.share for split in splits), default=0) < 0.5:
        text = re.sub(r"(?<=\S) +(?=\S)", "\t", text)
        splits = [_best_width(_split(text, "\t"))]
    best = max(splits, key=lambda split: round(split.share, 1), default=None)
    if best is None or best.share < _LEAST_SHARE:
        return _split(text, _NO_SEPARATOR)
    return _rectangular(_without_titles(best.rows, best.width), path)


def read_lines(path: Path) -> list[Row]:
    """A cell on each line."""
    return _split(read_text(path), _NO_SEPARATOR)


def _best_width(rows: list[Row]) -> _Split:
    """The commonest width below the titles, and the share of those rows that have it."""
    titles = next((k for k, row in enumerate(rows[:_MOST_TITLES]) if len(row.cells) > 1), 0)
    counts = collections.Counter(len(row.cells) for row in rows[titles:])
    width, count = (counts.most_common(1) or [(1, 0)])[0]
    return _Split(rows, width, count / counts.total() if width > 1 else 0)


def _split(text: str, separator: str) -> list[Row]:
    """Where quotes do not pair up, as in raw text between tabs, they are ordinary characters."""
    plain = _filled(enumerate((line.split(separator) for line in text.split("\n")), 1))
    if '"' not in text:
        return plain
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        quoted = _filled((reader.line_num, cells) for cells in reader)
    except csv.Error:
        return plain
    joins_rows = len(quoted) < len(plain) and len({len(row.cells) for row in plain}) == 1
    return plain if joins_rows and separator in {"\t", _NO_SEPARATOR} else quoted


def _filled(rows: Iterable[tuple[int, list[str]]]) -> list[Row]:
    stripped = (Row(line, list(map(str.strip, cells))) for line, cells in rows)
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
    if len(used) == width and all(len(row.cells) == width for row in rows):
        return rows
    return [Row(line, [cells[k] for k in used]) for line, cells in rows]
