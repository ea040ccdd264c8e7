"""Files of counts: a table of setting, outcome and count, or JSON of Qiskit's dictionaries."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from qcaliper.errors import InputError
from qcaliper.io.files import PathLike, read_text, reading
from qcaliper.io.rows import Row, read_rows

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".dat")

_SETTING, _OUTCOME, _COUNT, _TOTAL, _SHARE = _NAMES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"settings?|basis|bases|measurements?|pauli",
        r"outcomes?|results?|bit ?strings?|^bits$",
        r"count|coincidence",
        r"^(shots|n)$",
        r"prob|freq|^p$",
    )
]
_PAULI_ROW = re.compile(r"^\W*([XYZ]\W{0,3})+[-+01 \"']+\W+\d+\W*$", re.IGNORECASE | re.MULTILINE)
_JSON_COUNTS = re.compile(r'"\s*:\s*\{\s*"(0x[\da-f]+|[\d ]+)"\s*:\s*\d+\s*[,}]|"outcome"\s*:')
_CHARACTERS_JUDGED, _LINES_JUDGED, _LONGEST_LINE = 2**18, 20, 2000


class Record(NamedTuple):
    setting: str | tuple[str, ...]  # As one text, or a cell for each site.
    outcome: str
    count: Any
    place: str  # For a message.


def holds_counts(name: PathLike) -> bool:
    """Judging by the start of the file."""
    path = Path(name)
    suffix = path.suffix.lower()
    if suffix not in {".json", *TABLE_SUFFIXES} or not os.path.isfile(path):  # noqa: PTH113
        return False
    with reading(path, "text"), path.open(encoding="utf-8-sig", errors="replace") as file:
        head = file.read(_CHARACTERS_JUDGED)
    if suffix == ".json":
        return bool(_JSON_COUNTS.search(head))
    lines = [line[:_LONGEST_LINE] for line in head.splitlines()[:_LINES_JUDGED]]
    return any(map(_is_header, lines)) or sum(bool(_PAULI_ROW.match(line)) for line in lines) > 1


def read_json_counts(path: Path) -> Any:
    """The dictionary of dictionaries, which may be the only one inside others; or records."""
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
    return records_of(read_rows(path, or_spaces=True), str(path))


def records_of(rows: Sequence[Row], name: str) -> list[Record]:
    """Several columns of settings, or of outcomes, are for the sites in turn."""
    if not rows:
        return []
    is_headed = not any(re.fullmatch(r"[\d.,e+ -]+", cell) for cell in rows[0].cells)
    settings, outcomes, count = _columns(rows[0].cells, name) if is_headed else ([0], [1], 2)
    if not is_headed and len(rows[0].cells) != 3:
        raise InputError(f"{name} needs three columns: setting, outcome and count.")
    return [
        Record(
            tuple(cells[k] for k in settings) if len(settings) > 1 else cells[settings[0]],
            " ".join(cells[k] for k in outcomes),
            cells[count],
            f"Line {line} of {name}",
        )
        for line, cells in rows[is_headed:]
    ]


def _is_header(line: str) -> bool:
    cells = re.split(r"[\t,;|]" if re.search(r"[\t,;|]", line) else r"\s+", line.replace('"', ""))
    names = [cell.strip() for cell in cells]
    is_comment = line.lstrip().startswith(("#", "%"))
    return not is_comment and all(_named(names, each) for each in (_SETTING, _OUTCOME))


def _named(header: Sequence[str], kind: re.Pattern[str]) -> list[int]:
    """A name such as "measurement outcome" is of the last kind that it mentions."""
    later = _NAMES[_NAMES.index(kind) + 1 :]
    return [
        k
        for k, cell in enumerate(header)
        if kind.search(cell) and not any(p.search(cell) for p in later)
    ]


def _columns(header: Sequence[str], name: str) -> tuple[list[int], list[int], int]:
    """Beside probabilities, a column of shots is their total, and not a count."""
    settings, outcomes, counts, totals, shares = (_named(header, kind) for kind in _NAMES)
    counts = counts or ([] if shares else totals)
    if not (settings and outcomes and len(counts) == 1):
        raise InputError(
            f"{name} needs columns named setting, outcome and count; it has {', '.join(header)}."
        )
    sites = [_SETTING.sub("", header[k]).casefold() for k in settings]
    by_site = {_OUTCOME.sub("", header[k]).casefold(): k for k in outcomes}
    return (
        settings,
        [by_site[s] for s in sites] if sorted(sites) == sorted(by_site) else outcomes,
        counts[0],
    )


def _is_histogram(node: Any) -> bool:
    return isinstance(node, dict) and not any(
        isinstance(value, dict | list | str) for value in node.values()
    )


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(merged := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated, so counts would be lost")
    return merged
