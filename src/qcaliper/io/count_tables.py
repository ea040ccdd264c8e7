"""Files of counts: a table of setting, outcome and count, or JSON of Qiskit's dictionaries."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from qcaliper.errors import InputError
from qcaliper.io.files import read_text, reading
from qcaliper.io.rows import Row, read_rows

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".dat")

_COLUMN_NAMES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r".*(setting|basis|bases|measurement|pauli).*",
        r".*(outcome|result|bit ?string).*|bits",
        r".*(count|coincidence).*|shots|n",
    )
]
_HEADER = re.compile(r"^(?=.*(outcome|result|bit ?string)).*(count|coinc|shots)", re.I | re.M)
_PAULI_ROW = re.compile(r"^\W*([XYZ]\W{0,3})+[-+01 \"']+\W+\d+\W*$", re.IGNORECASE | re.MULTILINE)
_JSON_COUNTS = re.compile(r'"\s*:\s*\{\s*"(0x[\da-f]+|[\d ]+)"\s*:\s*\d+\s*[,}]')
_BYTES_JUDGED = 4096


class Record(NamedTuple):
    setting: str
    outcome: str
    count: Any
    place: str  # For a message.


def holds_counts(path: Path) -> bool:
    """Judging by the start of the file."""
    suffix = path.suffix.lower()
    if suffix not in {".json", *TABLE_SUFFIXES} or not path.is_file():
        return False
    with reading(path, "text"), path.open(encoding="utf-8-sig", errors="replace") as file:
        head = file.read(_BYTES_JUDGED)
    if suffix == ".json":
        return bool(_JSON_COUNTS.search(head)) and "[[" not in re.sub(r"\s", "", head)
    return bool(_HEADER.search(head)) or len(_PAULI_ROW.findall(head)) > 1


def read_json_counts(path: Path) -> Any:
    """The dictionary of dictionaries, which may be the only one inside others."""
    with reading(path, "JSON"):
        node = json.loads(read_text(path), object_pairs_hook=_without_repeats)
    while isinstance(node, dict) and not all(map(_is_histogram, node.values())):
        nested = [child for child in node.values() if isinstance(child, dict)]
        nested = [child for child in nested if any(isinstance(v, dict) for v in child.values())]
        if len(nested) != 1:
            break
        (node,) = nested
    return node


def read_count_rows(path: Path) -> list[Record]:
    """Several columns of settings, or of outcomes, are for the sites in turn."""
    rows = read_rows(path, or_spaces=True)
    if not rows:
        raise InputError(f"{path} has no counts.")
    is_headed = not any(re.fullmatch(r"[\d.,e+ -]+", cell) for cell in rows[0].cells)
    settings, outcomes, counts = _columns(rows[0], path) if is_headed else ([0], [1], [2])
    if not is_headed and len(rows[0].cells) != 3:
        raise InputError(f"{path} needs three columns: setting, outcome and count.")
    return [
        Record(
            " ".join(cells[k] for k in settings),
            " ".join(cells[k] for k in outcomes),
            cells[counts[0]],
            f"Line {line} of {path}",
        )
        for line, cells in rows[is_headed:]
    ]


def _columns(header: Row, path: Path) -> tuple[list[int], list[int], list[int]]:
    kinds = [
        max((k for k, name in enumerate(_COLUMN_NAMES) if name.fullmatch(cell)), default=-1)
        for cell in header.cells
    ]
    settings, outcomes, counts = (
        [j for j, k in enumerate(kinds) if k == kind] for kind in range(3)
    )
    if not (settings and outcomes and len(counts) == 1):
        raise InputError(
            f"{path} needs columns named setting, outcome and count; it has "
            f"{', '.join(header.cells)}."
        )
    return settings, outcomes, counts


def _is_histogram(node: Any) -> bool:
    return isinstance(node, dict) and not any(
        isinstance(v, dict | list | str) for v in node.values()
    )


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(merged := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated, so counts would be lost")
    return merged
