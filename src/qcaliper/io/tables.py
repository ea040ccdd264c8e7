"""Labelled samples from CSV, TSV and FASTA files, as a table with a row for each."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from qcaliper.errors import InputError
from qcaliper.io.columns import DNA, LABEL, NUMBER, TEXT, UNUSED, Layout, has_header, infer_layout
from qcaliper.io.files import read_text
from qcaliper.io.rows import Row, read_lines, read_rows
from qcaliper.quantum.types import Array

_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_PLAIN_NUMBER = str.maketrans(",−", ".-", " ")
_NOT_A_BASE = re.compile(r"[^ACGTURYSWKMBDHVN-]", re.IGNORECASE)
_STATED_LABEL = re.compile(r"\b(?:label|class)\s*[=:]\s*([^\s|\]]+)", re.IGNORECASE)


class Table(NamedTuple):
    cells: Array  # Of the columns that are used. Numbers are parsed.
    labels: list[str] | None
    layout: Layout


def read_table(path: Path, label: str | None, wanted: Sequence[str] | None) -> Table:
    rows = _nonempty(read_rows(path), path)
    layout = infer_layout(_columns(rows), label, wanted)
    return _parsed(rows[bool(layout.names) :], layout, range(len(layout.kinds)), path)


def read_table_like(path: Path, layout: Layout) -> Table:
    """A table with the columns of an earlier one: by name, or else in order, labelled or not."""
    every = range(len(layout.kinds))
    orders = [
        [k for k in every if layout.kinds[k] not in absent]
        for absent in [(), (LABEL,), (LABEL, UNUSED)]
    ]
    rows = _nonempty(_rows_like(path, layout), path)
    header, names = ([name.casefold() for name in each] for each in (rows[0].cells, layout.names))
    if names and len(set(names)) == len(names) and {names[k] for k in orders[-1]} <= set(header):
        order = [names.index(name) if name in names else None for name in header]
        return _parsed(_nonempty(rows[1:], path), layout, order, path)
    for places in orders:
        if len(places) == len(header):
            is_headed = has_header(_columns(rows), [layout.kinds[k] for k in places], layout.names)
            if is_headed and names:
                break
            return _parsed(_nonempty(rows[is_headed:], path), layout, places, path)
    raise InputError(f"{path} does not have the columns that the model was trained on ({layout}).")


def _rows_like(path: Path, layout: Layout) -> list[Row]:
    """Lines of bare text may have commas in them. A name or a class shows that they are cells."""
    if layout.used != [TEXT]:
        return read_rows(path)
    lines = read_lines(path)
    words = [
        {word.strip('" ').casefold() for word in re.split("[;|,]", text)} for _, (text,) in lines
    ]
    names, classes = ({word.casefold() for word in each} for each in (layout.names, layout.classes))
    in_cells = sum(
        "\t" in text or bool(own & classes) for (_, (text,)), own in zip(lines, words, strict=True)
    )
    is_headed = any(own & names and len(own) > 1 for own in words[:3])
    return read_rows(path) if is_headed or 2 * in_cells > len(lines) else lines


def read_fasta(path: Path) -> Table:
    """A label is `label=X` or `class=X` in the description, or else the last of several words."""
    records: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(map(str.strip, read_text(path).split("\n")), 1):
        if line.startswith(">"):
            records.append((number, line[1:].strip(), []))
        elif records and not line.startswith(";"):
            records[-1][2].extend(line.split())
    rows = [Row(number, ["".join(parts), _fasta_label(title)]) for number, title, parts in records]
    places = [0, 1] if any(row.cells[1] for row in _nonempty(rows, path)) else [0]
    return _parsed(rows, Layout((DNA, LABEL)), places, path)


def _fasta_label(title: str) -> str:
    stated, words = _STATED_LABEL.search(title), re.split(r"[\s|]+", title)
    return stated[1] if stated else words[-1] if len(words) > 1 else ""


def _nonempty(rows: list[Row], path: Path) -> list[Row]:
    if not rows:
        raise InputError(f"{path} has no samples.")
    return rows


def _columns(rows: Sequence[Row]) -> list[Sequence[str]]:
    return list(zip(*(row.cells for row in rows), strict=True))


def _parsed(rows: list[Row], layout: Layout, places: Sequence[int | None], path: Path) -> Table:
    """`places` says which column of the layout each of the file's is."""
    own = dict(zip(places, _columns(_nonempty(rows, path)), strict=False))
    used = [k for k, kind in enumerate(layout.kinds) if kind not in {LABEL, UNUSED}]
    is_numeric = all(layout.kinds[k] == NUMBER for k in used)
    cells = np.empty((len(rows), len(used)), float if is_numeric else object)
    labels = own.get(layout.kinds.index(LABEL))
    k = layout.kinds.index(LABEL)
    has_commas = any("," in "".join(own[k]) for k in used if layout.kinds[k] == NUMBER)
    parsers: dict[str, Any] = {NUMBER: lambda column: _numbers(column, has_commas), DNA: _sequences}
    try:
        if labels and any(labels) and not all(labels):
            raise _BadCellError(labels.index(""), "is not a label")
        for position, k in enumerate(used):
            cells[:, position] = parsers.get(layout.kinds[k], list)(own[k])
    except _BadCellError as error:
        row, defect = error.args
        where = f"Line {rows[row].line} of {path}, column {layout.title(k)}"
        raise InputError(f"{where}: {own[k][row][:40]!r} {defect}.") from None
    return Table(cells, list(labels) if labels and any(labels) else None, layout)


class _BadCellError(Exception):
    """Its row, and what is wrong with it."""


def _numbers(cells: Sequence[str], table_has_commas: bool) -> list[float]:
    marked = [row for row, cell in enumerate(cells) if table_has_commas and {*cell} & {*",."}]
    if marked and all(_THOUSANDS.fullmatch(cells[row]) for row in marked):
        raise _BadCellError(
            marked[0], "may be in thousands. Write numbers as 1234 or 1.234 throughout"
        )
    values = []
    for row, cell in enumerate(cells):
        try:
            values.append(float(cell.translate(_PLAIN_NUMBER)))
        except ValueError:
            raise _BadCellError(row, "is not a plain number") from None
        if not abs(values[-1]) < 1e38:
            raise _BadCellError(row, "is not a finite number under 1e38")
    return values


def _sequences(cells: Sequence[str]) -> list[str]:
    for row, cell in enumerate(cells):
        if not cell or _NOT_A_BASE.search(cell):
            raise _BadCellError(row, "is not DNA")
    return [cell.upper() for cell in cells]
