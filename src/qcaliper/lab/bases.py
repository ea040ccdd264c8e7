"""The named bases that sites are measured in. The ket of outcome a is column a."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from qcaliper.errors import InputError
from qcaliper.io.locations import Location
from qcaliper.io.states import read_channel
from qcaliper.io.variables import open_variables
from qcaliper.quantum.foreign import to_numbers
from qcaliper.quantum.matrices import dagger, nearest_unitary
from qcaliper.quantum.measurements import mub_bases
from qcaliper.quantum.types import Array

PAULI_BASES = {name: mub_bases(2)[k] for name, k in [("X", 1), ("Y", 2), ("Z", 0)]}

_ROUNDED_DIGITS = 2e-2


def as_bases(bases: Any) -> dict[str, Array]:
    """Exact unitaries by upper-case name. A list is named 0, 1, …; "mub:D" is such a list."""
    if bases is None:
        return dict(PAULI_BASES)
    if isinstance(bases, str | os.PathLike):
        bases = _looked_up(os.fspath(bases))
    if not np.iterable(bases):
        raise InputError(f"bases must hold unitary matrices; got {bases!r}.")
    named = list(bases.items() if isinstance(bases, Mapping) else enumerate(bases))
    exact = {str(name).upper(): _unitary(matrix, f"The basis {name}") for name, matrix in named}
    if len(exact) < len(named):
        raise InputError("The names of bases must differ by more than their letter case.")
    return exact


def _looked_up(text: str) -> Any:
    """A file's square matrices by name, or else its one stack."""
    kind, _, levels = text.lower().partition(":")
    if kind == "mub" and levels.isdecimal():
        return mub_bases(int(levels))
    location = Location.parse(text)
    with open_variables(location.path) as variables:
        names = [
            name
            for name, v in variables.items()
            if len(v.shape) == 2 and v.shape[0] == v.shape[1] > 1
        ]
    if len(names) > 1 and not location.variable:
        return {name.rpartition("/")[2]: read_channel(f"{location.path}:{name}") for name in names}
    return read_channel(text)


def _unitary(value: Any, name: str) -> Array:
    matrix = to_numbers(value, name).array.astype(complex)
    if matrix.ndim != 2 or not 2 <= len(matrix) == matrix.shape[1]:
        raise InputError(f"{name} must be a square matrix of kets; its shape is {matrix.shape}.")
    defect = np.abs(dagger(matrix) @ matrix - np.eye(len(matrix))).max()
    if not defect <= _ROUNDED_DIGITS:
        raise InputError(f"{name} is not orthonormal: an overlap is off by {defect:.3g}.")
    return nearest_unitary(matrix)
