"""Checks of the numbers that users pass as options."""

import math
import numbers

from qcaliper.errors import InputError


def whole_number(value: object, name: str, least: int, most: float = math.inf) -> int:
    """The value as an `int`, if it is a whole number in the range."""
    if isinstance(value, numbers.Integral) and least <= int(value) <= most:
        return int(value)
    raise InputError(f"{name} must be a whole number {_range(least, most)}; got {value!r}.")


def real_number(value: object, name: str, least: float, most: float = math.inf) -> float:
    """The value as a `float`, if it is a real number in the range."""
    if isinstance(value, numbers.Real) and least <= float(value) <= most:
        return float(value)
    raise InputError(f"{name} must be a number {_range(least, most)}; got {value!r}.")


def _range(least: float, most: float) -> str:
    return f"of at least {least:g}" if most == math.inf else f"from {least:g} to {most:g}"
