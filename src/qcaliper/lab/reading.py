"""Counts from users' files, dictionaries and rows."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from qcaliper.errors import InputError
from qcaliper.io.count_tables import Record, read_count_rows, read_json_counts
from qcaliper.lab.bases import as_bases
from qcaliper.lab.counts import MAX_SHOTS, Counts, Setting, check_size, written
from qcaliper.quantum.types import Array, Dims

_BETWEEN_NAMES = re.compile(r"[\s,;|/⊗()-]+")
_SIGNS = str.maketrans("+-−", "011")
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
    try:
        if is_qiskit := isinstance(source, Mapping):
            source = [
                (key, *pair) for key, histogram in source.items() for pair in histogram.items()
            ]
        records = [Record(_text(s), _text(o), n, f"{name}, at {s} {o}") for s, o, n in source]
    except (AttributeError, TypeError, ValueError):
        raise InputError(
            f'{name} must be like {{"XZ": {{"01": 17}}}}, or rows like ("XZ", "01", 17).'
        ) from None
    return _counted(records, known, name, is_qiskit=is_qiskit)


def _text(label: Any) -> str:
    return " ".join(map(str, label)) if isinstance(label, tuple | list) else str(label)


def _counted(
    records: list[Record], bases: dict[str, Array], name: str, *, is_qiskit: bool
) -> Counts:
    if not records:
        raise InputError(f"{name} has no counts.")
    order = slice(None, None, -1 if is_qiskit else 1)
    sites = _site_count(records)
    named = {text: _names(text, sites)[order] for text in {record.setting for record in records}}
    for record in records:
        if len(named[record.setting]) != sites:
            raise InputError(f"{record.place}: {record.setting!r} does not name {sites} bases.")
    are_signs = any(re.search("[-−]1", record.outcome) for record in records)
    levels = np.array([_levels(record, sites, are_signs)[order] for record in records])
    rows = {setting: k for k, setting in enumerate(sorted(set(named.values())))}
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
        [rows[named[record.setting]] for record in records],
        np.ravel_multi_index(levels.T, dims),
    )
    np.add.at(table, places, list(map(_count, records)))
    for setting, shots in zip(rows, table.sum(axis=1), strict=True):
        if not 0 < shots <= MAX_SHOTS:
            raise InputError(
                f"{written(setting)} in {name} has {shots:,} shots; 1 to 10⁹ are allowed."
            )
    return Counts(dims, tuple(rows), table, bases, name)


def _site_count(records: Iterable[Record]) -> int:
    """By the longest setting. A spreadsheet drops the leading zeros of numeric names."""
    words = [_words(text) for text in {record.setting for record in records}]
    return (
        max(map(len, words))
        if any(len(each) > 1 for each in words)
        else max(len(w[0]) for w in words)
    )


def _words(text: str) -> list[str]:
    return _BETWEEN_NAMES.split(text.strip("'\"() ").upper())


def _names(text: str, sites: int) -> Setting:
    """One character for each site, unless they are set apart."""
    words = _words(text)
    if len(words) > 1:
        return tuple(words)
    return tuple(words[0].zfill(sites) if words[0].isdecimal() else words[0])


def _levels(record: Record, sites: int, are_signs: bool) -> list[int]:
    """Where outcomes are eigenvalues, 1 is +1, which is level 0."""
    text = record.outcome.strip("'\"|<>⟩() ").lower()
    if re.fullmatch(r"0x[\da-f]+", text):
        text = f"{int(text, 16):b}"
    text = re.sub(r"(?<![-+−])1", "+" if are_signs else "1", text)
    text = re.sub(r"(?<=[-+−])1", "", text).translate(_SIGNS)
    words = re.split(r"[\s,;]+", text)
    digits = words if len(words) == sites > 1 else list("".join(words).zfill(sites))
    if not text or len(digits) != sites or not all(d.isdecimal() and len(d) < 4 for d in digits):
        raise InputError(f"{record.place}: {record.outcome!r} is not an outcome on {sites} sites.")
    return list(map(int, digits))


def _dims(settings: list[Setting], levels: Array, bases: dict[str, Array]) -> Dims:
    """A site's bases give its dimension. Without any, its outcomes do."""
    dims = []
    for site, names in enumerate(zip(*settings, strict=True)):
        stated = [len(bases[name]) for name in names if name in bases]
        dims.append(
            max(stated)
            if len(stated) == len(names)
            else max(2, *stated, int(levels[:, site].max()) + 1)
        )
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
