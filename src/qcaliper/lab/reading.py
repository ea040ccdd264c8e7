"""Counts from users' files, dictionaries and rows."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from qcaliper.errors import InputError
from qcaliper.io.count_tables import Record, read_count_rows, read_json_counts, records_of
from qcaliper.io.rows import Row
from qcaliper.lab.bases import as_bases
from qcaliper.lab.counts import MAX_SHOTS, Counts, Setting, check_size, written
from qcaliper.lab.labels import outcomes_of, settings_of
from qcaliper.quantum.types import Array, Dims

_WHOLE = re.compile(r"\d+([.,]0{1,2})?|\d(\.\d+)?e\+?\d+", re.IGNORECASE)


def read_counts(source: Any, *, bases: Any = None) -> Counts:
    """Counts from a table or a JSON file, from Qiskit's dictionaries, or from rows.

    A table has the columns setting, outcome and count, with site 0 leftmost, and so have rows such
    as ("XZ", "01", 17). A dictionary such as {"ZX": {"10": 17}} follows Qiskit, in Python and in
    JSON: qubit 0 is rightmost, in both the setting and the outcome. Repeated rows are added up.

    Args:
        bases: The unitaries that the settings name, with the ket of outcome a as column a: a
            dictionary; a list, named 0, 1, …; a file of either; or "mub:D". By default they are X,
            Y and Z, with outcome 0 for the eigenvalue +1.

    >>> read_counts({"ZX": {"10": 17}}).settings
    (('X', 'Z'),)
    """
    name, known = "counts", as_bases(bases)
    if isinstance(source, str | os.PathLike):
        path, name = Path(source).expanduser(), os.fspath(source)
        if path.suffix.lower() != ".json":
            return _counted(read_count_rows(path), known, name, is_qiskit=False)
        source = read_json_counts(path)
    if hasattr(source, "columns"):  # A data frame.
        source = source.to_dict("records")
    try:
        records = _records(source, name)
    except InputError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError):
        raise InputError(
            f'{name} must be like {{"XZ": {{"01": 17}}}}, or rows like ("XZ", "01", 17).'
        ) from None
    return _counted(records, known, name, is_qiskit=isinstance(source, Mapping))


def _records(source: Any, name: str) -> list[Record]:
    if isinstance(source, Mapping):
        source = [(key, *pair) for key, histogram in source.items() for pair in histogram.items()]
    rows = list(source)
    if rows and isinstance(rows[0], Mapping):
        cells = [list(rows[0]), *([str(row[key]) for key in rows[0]] for row in rows)]
        return records_of([Row(*numbered) for numbered in enumerate(cells)], name)
    return [
        Record(
            tuple(map(str, setting)) if isinstance(setting, tuple | list) else str(setting),
            " ".join(map(str, outcome)) if isinstance(outcome, tuple | list) else str(outcome),
            count,
            f"{name}, at {setting} {outcome}",
        )
        for setting, outcome, count in rows
    ]


def _counted(
    records: list[Record], bases: dict[str, Array], name: str, *, is_qiskit: bool
) -> Counts:
    if not records:
        raise InputError(f"{name} has no counts.")
    order = slice(None, None, -1 if is_qiskit else 1)
    settings = [setting[order] for setting in settings_of(records, bases)]
    levels = np.array(outcomes_of(records, len(settings[0]), may_be_short=not is_qiskit))[:, order]
    rows = {setting: k for k, setting in enumerate(sorted(set(settings)))}
    dims = _dims(list(rows), levels, bases)
    check_size(dims, len(rows), name)
    if len(beyond := np.flatnonzero((levels >= dims).any(axis=1))):
        record = records[beyond[0]]
        raise InputError(
            f"{record.place}: the outcome {record.outcome!r} does not fit the dims {dims}. Write a "
            "digit from 0 for each site, and state the bases of qudits."
        )
    table = np.zeros((len(rows), np.prod(dims)), np.int64)
    places = (
        [rows[setting] for setting in settings],
        np.ravel_multi_index(levels.T, dims),
    )
    np.add.at(table, places, list(map(_count, records)))
    for setting, shots in zip(rows, table.sum(axis=1), strict=True):
        if not 0 < shots <= MAX_SHOTS:
            raise InputError(
                f"{written(setting)} in {name} has {shots:,} shots; 1 to 10⁹ are allowed."
            )
    return Counts(dims, tuple(rows), table, bases, name, is_qiskit)


def _dims(settings: list[Setting], levels: Array, bases: dict[str, Array]) -> Dims:
    """A site's outcomes give its dimension. Stated bases allow one more, for lost events."""
    dims = []
    for names, seen in zip(zip(*settings, strict=True), levels.max(axis=0) + 1, strict=True):
        stated = [len(bases[name]) for name in names if name in bases]
        most = max(stated) + 1 if len(stated) == len(names) else seen
        dims.append(int(max(2, *stated, min(seen, most))))
    return tuple(dims)


def _count(record: Record) -> int:
    text = str(record.count).strip()
    if (
        _WHOLE.fullmatch(text)
        and (count := float(text.replace(",", "."))) <= MAX_SHOTS
        and count.is_integer()
    ):
        return int(count)
    raise InputError(
        f"{record.place}: {text!r} is not a count. Error bars need whole numbers of events, up to "
        "10⁹ and without separators."
    )
