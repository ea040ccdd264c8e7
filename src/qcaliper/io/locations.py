"""Where an array is: `FILE`, `FILE:VARIABLE`, and either with an index such as `[3]` or `[2:5]`."""

import os
import re
from pathlib import Path
from typing import NamedTuple, Self

from qcaliper.errors import InputError
from qcaliper.io.variables import SUFFIXES, Key, Variable

_LOCATION = re.compile(
    rf"(?P<path>.+?(?:{'|'.join(map(re.escape, SUFFIXES))}))"
    r"(?::(?P<name>[^\[\\]*))?(?P<index>(?:\[[^\]]*\])*)",
    re.IGNORECASE,
)
_NAMES_LISTED = 20


class Location(NamedTuple):
    path: Path
    variable: str = ""
    key: Key = ()

    @classmethod
    def parse(cls, text: str) -> Self:
        """Split the text, unless it is a file's name as it stands."""
        match = _LOCATION.fullmatch(text)
        if match is None or os.path.exists(text):  # noqa: PTH110 (Path raises on long names)
            return cls(_expanded(text))
        words = re.split(r",|\]\[", match["index"][1:-1]) if match["index"] else []
        try:
            index = tuple(map(_parse_axis, words))
        except (ValueError, TypeError):
            raise InputError(
                f"{match['index']} is not an index. Write [3], [2:5] or [0, 3], counting from 0."
            ) from None
        return cls(_expanded(match["path"]), (match["name"] or "").strip(" /"), index)

    def choose(self, variables: dict[str, Variable]) -> Variable:
        """The variable that is named, or else the only one that could be meant."""
        if self.variable in variables:
            return variables[self.variable]
        arrays = {name: v for name, v in variables.items() if _is_candidate(v)}
        if not arrays:
            raise InputError(f"{self.path} holds no numeric vector or matrix.")
        # Any vector makes a ket, so one is not preferred to something that may hold the state.
        readable = [v for v in arrays.values() if not v.refusal]
        if len(readable) == 1 and sum(length > 1 for length in readable[0].shape) > 1:
            arrays = {name: v for name, v in arrays.items() if not v.refusal}
        if not self.variable and len(arrays) == 1:
            return next(iter(arrays.values()))
        if list(arrays) == [""]:
            raise InputError(f"{self.path} holds one unnamed array; leave out :{self.variable}.")
        listed = [f"{name} {v.shape}" for name, v in arrays.items()]
        more = f" and {len(listed) - _NAMES_LISTED} more" if len(listed) > _NAMES_LISTED else ""
        problem = f"has no array {self.variable!r}" if self.variable else "holds several arrays"
        raise InputError(
            f"{self.path} {problem}. Choose one, as in '{self.path}:{next(iter(arrays))}', from: "
            f"{', '.join(listed[:_NAMES_LISTED])}{more}."
        )


def _is_candidate(variable: Variable) -> bool:
    return bool(variable.refusal) or max(variable.shape, default=0) > 1


def _expanded(path: str) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path raises on an unknown user)


def _parse_axis(word: str) -> int | slice:
    if ":" not in word:
        return int(word)
    start, stop, *steps = (int(part) if part.strip() else None for part in word.split(":"))
    if any(step is not None and step < 1 for step in steps):
        raise ValueError("HDF5 cannot read backwards")
    return slice(start, stop, *steps)
