"""Where an array is: `FILE`, `FILE:VARIABLE`, and either with an index such as `[3]` or `[2:5]`."""

import os
import re
from pathlib import Path
from typing import NamedTuple, Self

from qcaliper.errors import InputError
from qcaliper.io.variables import Key, Variable

_LOCATION = re.compile(r"(?P<path>.+?\.\w+)(?::(?P<name>[^\[\\]*))?(?P<index>(?:\[[^\]]*\])*)")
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
            return cls(Path(text).expanduser())
        words = re.split(r",|\]\[", match["index"][1:-1]) if match["index"] else []
        try:
            index = tuple(map(_parse_axis, words))
        except (ValueError, TypeError):
            raise InputError(
                f"{match['index']} is not an index. Write [3], [2:5] or [0, 3], counting from 0."
            ) from None
        return cls(Path(match["path"]).expanduser(), (match["name"] or "").strip(" /"), index)

    def choose(self, variables: dict[str, Variable]) -> Variable:
        """The variable that is named, or else the only one that could be meant."""
        if self.variable in variables:
            return variables[self.variable]
        arrays = {name: v for name, v in variables.items() if max(v.shape, default=0) > 1}
        if not arrays:
            raise InputError(f"{self.path} holds no numeric vector or matrix.")
        if not self.variable and len(arrays) == 1:
            return next(iter(arrays.values()))
        if "" in arrays:
            raise InputError(f"{self.path} holds one unnamed array; leave out :{self.variable}.")
        listed = [f"{name} {v.shape}" for name, v in arrays.items()]
        more = f" and {len(listed) - _NAMES_LISTED} more" if len(listed) > _NAMES_LISTED else ""
        problem = f"has no array {self.variable!r}" if self.variable else "holds several arrays"
        raise InputError(
            f"{self.path} {problem}. Choose one, as in '{self.path}:{next(iter(arrays))}', from: "
            f"{', '.join(listed[:_NAMES_LISTED])}{more}."
        )


def _parse_axis(word: str) -> int | slice:
    if ":" not in word:
        return int(word)
    return slice(*(int(part) if part.strip() else None for part in word.split(":")))
