"""Things written as a name and parameters, such as `ghz:4` or `cphase:pi/2`."""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from qcaliper.errors import InputError

_MULTIPLE_OF_PI = re.compile(r"(-?)([\d.]*)\*?(?:pi|π)(?:/([\d.]+))?")


def _angle(word: str) -> float:
    if match := _MULTIPLE_OF_PI.fullmatch(word):
        sign, factor, divisor = match.groups()
        return float(sign + (factor or "1")) * math.pi / float(divisor or 1)
    if not math.isfinite(float(word)):
        raise ValueError(word)
    return float(word)


_PARSERS: dict[str, Callable[[str], Any]] = {
    "N": int,  # Sites.
    "D": int,  # Levels of a site.
    "K": int,  # Excitations.
    "V": float,  # Visibility.
    "P": float,  # Probability.
    "A": _angle,
    "L": lambda digits: [int(digit) for digit in digits],  # The level of each site.
    "S": lambda letters: ["ixyz".index(letter) for letter in letters],  # A Pauli string.
}


class Entry(NamedTuple):
    """Parameters are lettered as in `_PARSERS`. Those after the required ones are optional."""

    required: str
    optional: str
    build: Callable[..., Any]

    def usage(self, name: str) -> str:
        return ":".join([name, *self.required]) + "".join(f"[:{p}]" for p in self.optional)


class Vocabulary(NamedTuple):
    kind: str
    entries: Mapping[str, Entry]
    aliases: Mapping[str, str] = {}

    @property
    def usage(self) -> str:
        return ", ".join(entry.usage(name) for name, entry in self.entries.items())

    def knows(self, text: str) -> bool:
        """Whether the text starts with one of the names, whatever its parameters."""
        return self._split(text)[0] in self.entries

    def build(self, text: str) -> tuple[Any, dict[str, Any]]:
        """What the text names, and its parameters by letter."""
        name, *words = self._split(text)
        if name not in self.entries:
            raise InputError(f"{text!r} is not a named {self.kind}. The names are: {self.usage}.")
        entry = self.entries[name]
        letters = (entry.required + entry.optional)[: max(len(words), len(entry.required))]
        try:
            values = {key: _PARSERS[key](word) for key, word in zip(letters, words, strict=True)}
        except (ValueError, ZeroDivisionError):
            raise InputError(f"{text!r} should have the form {entry.usage(name)}.") from None
        try:
            return entry.build(*values.values()), values
        except InputError as error:
            raise InputError(f"In {text!r}: {error}") from None

    def _split(self, text: str) -> list[str]:
        name, *words = (word.strip() for word in text.lower().split(":"))
        name = name.replace("_", "-").replace(" ", "-")
        return [self.aliases.get(name, name), *words]
