"""Plain text and JSON for stdout."""

import itertools
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import Any

from qcaliper.quantum.types import Array

NOTABLE_REPAIR = 1e-6  # A smaller one is the round-off of single precision.

_DIGITS = 7
_ROWS_PER_PAGE = 10_000


def bracket(lower: float, upper: float, tol: float = 1e-6) -> str:
    return f"[{rounded_down(lower, tol)}, {rounded_up(upper, tol)}]"


def rounded_down(bound: float, tol: float = 1e-6) -> str:
    """A lower bound, printed so that it stays one."""
    return _rounded(bound, tol, ROUND_FLOOR)


def rounded_up(bound: float, tol: float = 1e-6) -> str:
    """An upper bound, printed so that it stays one."""
    return _rounded(bound, tol, ROUND_CEILING)


def significant(value: float, tol: float = 1e-6) -> str:
    """A number with as many digits as a relative tolerance calls for."""
    return f"{value:#.{_digits(tol)}g}" if value else "0"


def complex_number(value: complex) -> str:
    return f"{value.real: z.5f}{value.imag:+z.5f}i"


def without_global_phase(ket: Array) -> Array:
    """The same state, with its largest amplitude positive."""
    largest = ket[abs(ket).argmax()]
    return ket * (abs(largest) / largest)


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


def _digits(tol: float) -> int:
    return max(_DIGITS, 1 - math.floor(math.log10(tol)))


def _rounded(bound: float, tol: float, rounding: str) -> str:
    context = Context(prec=_digits(tol), rounding=rounding)
    return significant(float(context.create_decimal_from_float(float(bound))), tol)
