"""States written as text, such as `ghz:4` or `isotropic:3:0.5`."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from qcaliper.errors import InputError
from qcaliper.quantum import states
from qcaliper.quantum.types import Array, Dims


class _Family(NamedTuple):
    """Parameters are lettered as in `_PARSERS`. Those after the required ones are optional."""

    required: str
    optional: str
    build: Callable[..., Array]

    def usage(self, name: str) -> str:
        return ":".join([name, *self.required]) + "".join(f"[:{p}]" for p in self.optional)


def _basis(levels: list[int], d: int = 2) -> Array:
    return states.basis_state(levels, states.equal_sites(len(levels), d))


_PARSERS: dict[str, Callable[[str], Any]] = {
    "N": int,  # Sites.
    "D": int,  # Levels of a site.
    "K": int,  # Excitations.
    "V": float,  # Visibility.
    "L": lambda digits: [int(digit) for digit in digits],  # The level of each site.
}

_FAMILIES = {
    "zero": _Family("N", "D", lambda n, d=2: states.dicke_state(n, 0, d)),
    "basis": _Family("L", "D", _basis),
    "plus": _Family("N", "D", states.plus_state),
    "ghz": _Family("N", "D", states.ghz_state),
    "ghz-minus": _Family("N", "", lambda n: states.ghz_state(n, phase=math.pi)),
    "w": _Family("N", "D", states.w_state),
    "dicke": _Family("NK", "D", states.dicke_state),
    "cluster": _Family("N", "D", states.cluster_state),
    "mixed": _Family("N", "D", states.maximally_mixed_state),
    "bell": _Family("", "D", states.maximally_entangled_state),
    "singlet": _Family("", "", lambda: states.werner_state(2, 1)),
    "isotropic": _Family("DV", "", states.isotropic_state),
    "werner": _Family("DV", "", states.werner_state),
}

KNOWN_NAMES = ", ".join(family.usage(name) for name, family in _FAMILIES.items())


def is_state_name(text: str) -> bool:
    """Whether the text starts like a named state, whatever its parameters."""
    return _split(text)[0] in _FAMILIES


def named_state(text: str) -> tuple[Array, Dims]:
    """The ket or matrix that the text names, and its dims."""
    name, *words = _split(text)
    if name not in _FAMILIES:
        raise InputError(f"{text!r} is not a named state. The names are: {KNOWN_NAMES}.")
    family = _FAMILIES[name]
    letters = (family.required + family.optional)[: max(len(words), len(family.required))]
    try:
        values = {key: _PARSERS[key](word) for key, word in zip(letters, words, strict=True)}
    except ValueError:
        raise InputError(f"{text!r} should have the form {family.usage(name)}.") from None
    try:
        state = family.build(*values.values())
    except InputError as error:
        raise InputError(f"In {text!r}: {error}") from None
    d = values.get("D", 2)
    return state, (d,) * round(math.log(len(state), d))


def _split(text: str) -> list[str]:
    return [word.strip() for word in text.lower().split(":")]
