"""Labelled samples from CSV, TSV and FASTA files, as a table with a row for each."""

import functools
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from qcaliper.errors import InputError
from qcaliper.io import cells
from qcaliper.io import columns as kinds
from qcaliper.io.columns import DNA, LABEL, NUMBER, TEXT, UNUSED, Layout
from qcaliper.io.files import read_text
from qcaliper.io.rows import Row, read_lines, read_rows
from qcaliper.quantum.types import Array

_UNREAD = {LABEL, UNUSED}
_STATED_LABEL = re.compile(r"\b(?:label|class)\s*[=:]\s*(.+?)\s*(?:[]|;]|\s\S+=|$)", re.IGNORECASE)


class Table(NamedTuple):
    cells: Array  # Of the columns that are used. Numbers are parsed.
    labels: list[str] | None
    layout: Layout


def read_table(
    path: Path, label: str | None, wanted: Sequence[str] | None, *, is_labelled: bool
) -> Table:
    rows = _nonempty(read_rows(path), path)
    if is_labelled and len(rows[0].cells) == 1:
        raise InputError(
            f"{path} has only one column. Set the label apart with a tab, a comma or a semicolon; "
            "or name the file .svm or .fasta, if it is one of those."
        )
    layout = kinds.infer_layout(_columns(rows), label, wanted, is_labelled=is_labelled)
    return _parsed(rows[bool(layout.names) :], layout, range(len(layout.kinds)), path)


def read_table_like(path: Path, layout: Layout) -> Table:
    """A table with the columns of an earlier one: by name, or else in order, labelled or not."""
    is_bare = layout.used == [TEXT] and not _has_cells(read_lines(path), layout)
    rows = _nonempty(read_lines(path) if is_bare else read_rows(path), path)
    header, names = ([name.casefold() for name in each] for each in (rows[0].cells, layout.names))
    needed = {name for name, kind in zip(names, layout.kinds, strict=False) if kind not in _UNREAD}
    if names and len(set(names)) == len(names) and needed <= set(header):
        by_name = [names.index(name) if name in names else None for name in header]
        return _parsed(rows[1:], layout, by_name, path)
    orders = {
        tuple(k for k, kind in enumerate(layout.kinds) if kind not in absent)
        for absent in [(), (LABEL,), (UNUSED,), (LABEL, UNUSED)]
    }
    fitting = [order for order in orders if _fits(_columns(rows), order, layout)]
    if len(fitting) == 1:
        own = [layout.kinds[k] for k in fitting[0]]
        is_headed = kinds.has_header(_columns(rows), own, layout.names)
        if not (is_headed and names and len(layout.used) > 1):
            return _parsed(rows[is_headed:], layout, fitting[0], path)
    raise InputError(
        f"{path} does not have the columns that the model was trained on ({layout}), or it is "
        "unclear which is which. Give it all of them, or only those that are learnt from."
    )


def read_fasta(path: Path) -> Table:
    """A label is `label=X` or `class=X`, or else all that follows the name or the last bar."""
    records: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(map(str.strip, read_text(path).split("\n")), 1):
        if line.startswith(">"):
            records.append((number, line[1:].strip(), []))
        elif records and not line.startswith(";"):
            records[-1][2].extend(line.split())
    rows = [Row(number, ["".join(parts), _fasta_label(title)]) for number, title, parts in records]
    return _parsed(rows, Layout((DNA, LABEL)), [0, 1], path)


def _fasta_label(title: str) -> str:
    if stated := _STATED_LABEL.search(title):
        return stated[1]
    return title.rpartition("|")[2].strip() if "|" in title else " ".join(title.split()[1:])


def _has_cells(lines: list[Row], layout: Layout) -> bool:
    """Lines of bare text may have commas in them. Tabs, a header or classes show that it is not."""
    texts = [row.cells[0].casefold() for row in lines]
    words = [{word.strip('" ') for word in re.split("[;|,]", text)} for text in texts]
    names = kinds.COMMON_NAMES | {name.casefold() for name in layout.names}
    classes = {name.casefold() for name in layout.classes}
    marked = sum(
        "\t" in text or bool(own & classes) for text, own in zip(texts, words, strict=True)
    )
    return 2 * marked > len(lines) or any(len(own) > 1 and own <= names for own in words[:3])


def _fits(columns: list[Sequence[str]], order: Sequence[int], layout: Layout) -> bool:
    """Whether the file can have these columns: where the label would be, classes or a filler."""
    if len(columns) != len(order):
        return False
    classes = set(map(cells.meaning, layout.classes))
    for column, k in zip(columns, order, strict=True):
        if layout.kinds[k] == LABEL and classes and re.search(r"\w", column[-1]):
            return not classes.isdisjoint(map(cells.meaning, column))
    return True


def _nonempty(rows: list[Row], path: Path) -> list[Row]:
    if not rows:
        raise InputError(f"{path} has no samples.")
    return rows


def _columns(rows: Sequence[Row]) -> list[Sequence[str]]:
    return [[row.cells[k] for row in rows] for k in range(len(rows[0].cells))]


def _parsed(rows: list[Row], layout: Layout, places: Sequence[int | None], path: Path) -> Table:
    """`places` says which column of the layout each of the file's is."""
    own = dict(zip(places, _columns(_nonempty(rows, path)), strict=True))
    used = [k for k, kind in enumerate(layout.kinds) if kind not in _UNREAD]
    has_commas = any("," in "".join(own[k]) for k in used if layout.kinds[k] == NUMBER)
    parsers: dict[str, Callable[[Sequence[str]], Any]] = {
        NUMBER: functools.partial(cells.numbers, table_has_commas=has_commas),
        DNA: cells.sequences,
        LABEL: cells.labels,
    }

    def values(k: int) -> Any:
        try:
            return parsers.get(layout.kinds[k], list)(own[k])
        except cells.BadCellError as error:
            row, defect = error.args
            where = f"Line {rows[row].line} of {path}, column {layout.title(k)}"
            raise InputError(f"{where}: {own[k][row][:40]!r} {defect}.") from None

    labels = [values(k) for k, kind in enumerate(layout.kinds) if kind == LABEL and k in own]
    table = np.empty((len(rows), len(used)), float if set(layout.used) == {NUMBER} else object)
    for position, k in enumerate(used):
        table[:, position] = values(k)
    return Table(table, labels[0] if labels else None, layout)
