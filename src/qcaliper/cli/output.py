"""Plain text and JSON for stdout."""

import itertools
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from qcaliper.report.content import Section

_ROWS_PER_PAGE = 10_000


def print_fields(fields: Iterable[tuple[str, str]]) -> None:
    """Labels on the left, and their values lined up."""
    listed = list(fields)
    width = max(len(label) for label, _ in listed)
    print("\n".join(f"{label:<{width}}  {value}".rstrip() for label, value in listed))


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Right-aligned columns, a page at a time. Rich would take seconds over a long stack."""
    lines, widths = itertools.chain([header], rows), [0] * len(header)
    while page := list(itertools.islice(lines, _ROWS_PER_PAGE)):
        widths = [max(width, *map(len, cells)) for width, *cells in zip(widths, *page, strict=True)]
        print("\n".join("  ".join(map(str.rjust, line, widths)) for line in page))


def print_sections(sections: Iterable[Section]) -> None:
    for section in sections:
        print("", *section.paragraphs, sep="\n")
        if section.table:
            print()
            print_table(*section.table)


def print_json(record: Mapping[str, Any]) -> None:
    print(_json(record))


def print_json_list(records: Iterable[Mapping[str, Any]]) -> None:
    """A record on each line, so that the list need not fit in memory."""
    print("[", end="")
    for index, record in enumerate(records):
        print(",\n" if index else "", _json(record), sep="", end="")
    print("]")


def _json(record: Mapping[str, Any]) -> str:
    """JSON has no infinity, so an unbounded end is null."""
    finite = {name: None if value == math.inf else value for name, value in record.items()}
    return json.dumps(finite, allow_nan=False)
