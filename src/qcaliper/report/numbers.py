"""Numbers as text. A bound is rounded so that it stays one."""

import math
from collections.abc import Mapping
from decimal import ROUND_CEILING, ROUND_FLOOR, Context

from qcaliper.quantum.types import Array

NOTABLE_REPAIR = 1e-6  # A smaller one is the round-off of single precision.

_DIGITS = 7


def bracket(lower: float, upper: float, tol: float = 1e-6, *, digits: int = 0) -> str:
    return f"[{rounded_down(lower, tol, digits=digits)}, {rounded_up(upper, tol, digits=digits)}]"


def rounded_down(bound: float, tol: float = 1e-6, *, digits: int = 0) -> str:
    return _rounded(bound, digits or _digits(tol), ROUND_FLOOR)


def rounded_up(bound: float, tol: float = 1e-6, *, digits: int = 0) -> str:
    return _rounded(bound, digits or _digits(tol), ROUND_CEILING)


def significant(value: float, tol: float = 1e-6, *, digits: int = 0) -> str:
    """A number with as many digits as a relative tolerance calls for, unless they are given."""
    return f"{value:#.{digits or _digits(tol)}g}" if value else "0"


def complex_number(value: complex) -> str:
    return f"{value.real: z.5f}{value.imag:+z.5f}i"


def without_global_phase(ket: Array) -> Array:
    """The same state, with its largest amplitude positive."""
    largest = ket[abs(ket).argmax()]
    return ket * (abs(largest) / largest)


def percentage(share: float) -> str:
    return f"{100 * share:.3g}%"


def repairs(moves: Mapping[str, float], unit: str = " in trace distance") -> list[tuple[str, str]]:
    """A field for each input that was moved notably. A lone input needs no name."""
    return [
        (f"Repair of {name}" if name else "Repair", f"moved by {moved:.3g}{unit}")
        for name, moved in moves.items()
        if moved > NOTABLE_REPAIR
    ]


def _digits(tol: float) -> int:
    return max(_DIGITS, 1 - math.floor(math.log10(tol)))


def _rounded(bound: float, digits: int, rounding: str) -> str:
    context = Context(prec=digits, rounding=rounding)
    return significant(float(context.create_decimal_from_float(float(bound))), digits=digits)
