"""Choosing families by name, and giving each its turn."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from qcaliper.errors import InputError
from qcaliper.quantum.types import Array
from qcaliper.runtime.options import choice


def chosen_families(
    asked: Sequence[str], known: Collection[str], groups: Mapping[str, Collection[str]]
) -> list[str]:
    """The families that names of families and of groups stand for, in their standard order."""
    wanted: set[str] = set()
    for word in asked.replace(",", " ").split() if isinstance(asked, str) else asked:
        name = choice(word, "Each family", [*known, *groups])
        wanted.update(groups.get(name, [name]))
    if not wanted:
        raise InputError("families must name at least one family.")
    return [name for name in known if name in wanted]


def in_turn(families: Sequence[str], first_row: int, count: int) -> Array:
    """The family of each of these rows."""
    return np.take(families, np.arange(count) + first_row % len(families), mode="wrap")
