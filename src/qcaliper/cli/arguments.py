"""From the words on a command line to the library's inputs."""

import os
import re
from pathlib import Path

from qcaliper.errors import InputError
from qcaliper.io.states import read_channel, read_operands
from qcaliper.quantum.dims import as_dims
from qcaliper.quantum.gates import GATE_NAMES
from qcaliper.quantum.layout import Operands, one_operand
from qcaliper.quantum.names import STATE_NAMES
from qcaliper.quantum.noise import NOISE_NAMES
from qcaliper.quantum.types import Array, Dims
from qcaliper.quantum.vocabulary import Vocabulary


def state_argument(text: str) -> Operands:
    """A named state, or the states in a file."""
    if STATE_NAMES.knows(text):
        return one_operand(text, text)
    _check_looks_like_a_file(text, STATE_NAMES)
    return read_operands(text)


def refuse_options(reason: str, **given: object) -> None:
    """An option that would have no effect is a mistake."""
    for name, value in given.items():
        if value is not None and value is not False:
            raise InputError(f"--{name.replace('_', '-')} is not for {reason}.")


def unless_default(value: object, default: object) -> object:
    """For `refuse_options`: an option counts as given if it differs from its default."""
    return None if value == default else value


def operation_argument(text: str) -> str | Array:
    """The name of a gate or of noise as it stands, or the matrices in a file."""
    if GATE_NAMES.knows(text) or NOISE_NAMES.knows(text):
        return text
    _check_looks_like_a_file(text, GATE_NAMES, NOISE_NAMES)
    return read_channel(text)


def dims_argument(text: str | None) -> Dims | None:
    """Dimensions written as 2,3 or 2x3, with or without brackets."""
    if text is None:
        return None
    words = re.split(r"[\s,x×]+", text.lower().strip("()[], "))
    if not all(word.isdecimal() for word in words):
        raise InputError(f"--dims must list whole numbers, such as 2,3; got {text!r}.")
    return as_dims([int(word) for word in words])


def _check_looks_like_a_file(text: str, *vocabularies: Vocabulary) -> None:
    if "." not in text.partition(":")[0] and os.sep not in text and not Path(text).exists():
        kinds = " or ".join(vocabulary.kind for vocabulary in vocabularies)
        names = ", ".join(vocabulary.usage for vocabulary in vocabularies)
        raise InputError(f"{text!r} is neither a file nor a named {kinds}. Names: {names}.")
