"""Checks of the numbers that users pass as options."""

import math
import numbers
from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from qcaliper.errors import InputError

if TYPE_CHECKING:
    import numpy as np

MAX_BYTES = 4 * 2**30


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


def choice(value: object, name: str, options: Collection[str]) -> str:
    """The option that the value names, in any letter case."""
    if isinstance(value, str) and value.lower() in options:
        return value.lower()
    raise InputError(f"{name} must be one of {', '.join(options)}; got {value!r}.")


def random_generator(seed: Any) -> "np.random.Generator":
    """NumPy's generator for a user's seed."""
    import numpy as np

    if seed is None or isinstance(seed, np.random.Generator | np.random.SeedSequence):
        return np.random.default_rng(seed)
    return np.random.default_rng(whole_number(seed, "seed", 0))


def check_bytes(count: int, name: str) -> None:
    """Refuse to hold more than the limit in memory."""
    if count > MAX_BYTES:
        raise InputError(
            f"{name} takes {count / 2**30:.3g} GiB in memory; the limit is {MAX_BYTES >> 30} GiB."
        )


def _range(least: float, most: float) -> str:
    return f"of at least {least:.12g}" if most == math.inf else f"from {least:.12g} to {most:.12g}"
