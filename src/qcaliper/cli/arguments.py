"""From the words on a command line to the library's inputs."""

import os
import re
from pathlib import Path

from qcaliper.errors import InputError
from qcaliper.io.states import read_operands
from qcaliper.quantum.boundary import force_states
from qcaliper.quantum.dims import as_dims
from qcaliper.quantum.layout import Operands, one_operand
from qcaliper.quantum.names import KNOWN_NAMES, is_state_name
from qcaliper.quantum.types import Dims


def state_argument(text: str) -> Operands:
    """A named state, or the states in a file."""
    if is_state_name(text):
        return one_operand(text, text)
    if "." not in text.partition(":")[0] and os.sep not in text and not Path(text).exists():
        raise InputError(f"{text!r} is neither a file nor a named state. Names: {KNOWN_NAMES}.")
    return read_operands(text)


def repaired(given: Operands) -> Operands:
    """The nearest states, however far away."""
    return given._replace(array=force_states(given))


def dims_argument(text: str | None) -> Dims | None:
    """Dimensions written as 2,3 or 2x3, with or without brackets."""
    if text is None:
        return None
    words = re.split(r"[\s,x×]+", text.lower().strip("()[], "))
    if not all(word.isdecimal() for word in words):
        raise InputError(f"--dims must list whole numbers, such as 2,3; got {text!r}.")
    return as_dims([int(word) for word in words])
