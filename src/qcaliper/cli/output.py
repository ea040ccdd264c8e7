"""Plain text and JSON for stdout."""

import json
import math
from collections.abc import Iterable, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import Any

_DIGITS = 7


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


def print_fields(fields: Iterable[tuple[str, str]]) -> None:
    """Labels on the left, and their values lined up."""
    listed = list(fields)
    width = max(len(label) for label, _ in listed)
    print("\n".join(f"{label:<{width}}  {value}".rstrip() for label, value in listed))


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Right-aligned columns. Rich would take seconds over a long stack, and cut wide ones short."""
    lines = [header, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    print("\n".join("  ".join(map(str.rjust, line, widths)) for line in lines))


def print_json(content: Any) -> None:
    print(json.dumps(content, allow_nan=False))


def _digits(tol: float) -> int:
    return max(_DIGITS, 1 - math.floor(math.log10(tol)))


def _rounded(bound: float, tol: float, rounding: str) -> str:
    context = Context(prec=_digits(tol), rounding=rounding)
    return significant(float(context.create_decimal_from_float(float(bound))), tol)
