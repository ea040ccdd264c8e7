"""Reading states from files: finding the axes of the matrices, and those that count them."""

import os
from collections.abc import Callable

import numpy as np

from qcaliper.errors import InputError
from qcaliper.io.complex_parts import from_halves
from qcaliper.io.count_tables import holds_counts
from qcaliper.io.files import PathLike
from qcaliper.io.locations import Location
from qcaliper.io.variables import Key, Variable, check_entries, in_memory, open_variables
from qcaliper.quantum.boundary import validate
from qcaliper.quantum.dims import check_dimension
from qcaliper.quantum.layout import Operands, has_unit_rows, operands
from qcaliper.quantum.matrices import dagger
from qcaliper.quantum.types import Array

_WHOLE = slice(None)
_STATES_SAMPLED = 8
_NEARLY_A_STATE = 0.02

_Judge = Callable[[Variable, str], bool]


def read_state(path: PathLike, *, repair: bool = False) -> Array:
    """A state or a stack of states from a .npy, .npz, .mat, HDF5, JSON or text file.

    "file.h5:rho[3]" picks a variable and an index. What is not a state is refused. The numbers are
    returned as stored, so that whatever uses them can report how far it had to repair them: a ket
    as (D,), a matrix as (D, D), and stacks of them as (N, D, 1) and (N, D, D).

    With `repair`, any matrix that can be scaled to a state is let through, still as stored.
    """
    given = read_operands(os.fspath(path))
    validate(given, force=repair)
    return np.array(given.array[:, 0] if given.array.shape[1:] == (1,) else given.array)


def read_operands(text: str) -> Operands:
    """The kets or matrices at a location, not yet checked to be states."""
    return operands(_read(text, is_state=True), text)


def read_channel(path: PathLike) -> Array:
    """A gate, Kraus operators or a D²×D² matrix from any file that `read_state` reads, as stored.

    The functions for gates check it, given the matrix's `form`. A D×D×D stack runs along its last
    axis only in a .mat file.
    """
    return np.array(_read(os.fspath(path), is_state=False))


def _read(text: str, *, is_state: bool) -> Array:
    location = Location.parse(text)
    if not location.variable and holds_counts(location.path):
        raise InputError(
            f"{text} holds counts, and not a state. `w1` and `steer` take it, and in Python "
            "qc.reconstruct_state(qc.read_counts(path)).state."
        )
    is_matlab = location.path.suffix.lower() == ".mat"
    matrices_come_last: _Judge = _states_come_last if is_state else lambda *_: not is_matlab
    with open_variables(location.path) as variables:
        variable = location.choose(variables)
        if variable.refusal:
            raise InputError(f"{text} {variable.refusal}.")
        if 0 in variable.shape or not variable.shape:
            raise InputError(f"{text} is not a vector or a matrix: its shape is {variable.shape}.")
        variable = _with_halves_joined(variable, text, is_state)
        return _select(_stack_axes_first(variable, text, matrices_come_last), location.key, text)


def _with_halves_joined(variable: Variable, name: str, is_state: bool) -> Variable:
    """Unless it holds kets, a real D×2D table is one complex matrix, and a D×2 one a ket."""
    short, long = min(variable.shape), max(variable.shape)
    if len(variable.shape) != 2 or short in {1, long} or not (long == 2 * short or short == 2):
        return variable
    check_dimension(short, name)
    table = _read_all(variable, name)
    if np.iscomplexobj(table) or (is_state and (has_unit_rows(table) or has_unit_rows(table.T))):
        return in_memory(table)
    is_ket = is_state and table.shape[1] == 2 and has_unit_rows(table.ravel())
    is_also_matrix = is_ket and long == 4 and _is_stacked_qubit_state(table)
    if is_also_matrix and not table[2:].any():
        raise InputError(f"{name} could be a ket or a matrix, in parts. Write complex entries.")
    if is_ket and not is_also_matrix:
        return in_memory(table[:, 0] + 1j * table[:, 1])
    return in_memory(from_halves(table, name, is_state=is_state) if long == 2 * short else table)


def _is_stacked_qubit_state(table: Array) -> bool:
    """A pure state's real parts above its imaginary ones have unit norm too."""
    return _distance_from_state(table[:2] + 1j * table[2:]) < _NEARLY_A_STATE


def _stack_axes_first(variable: Variable, name: str, matrices_come_last: _Judge) -> Variable:
    """A view as (..., D, D) or (..., D, 1)."""
    shape = variable.shape
    square_first = len(shape) > 1 and shape[0] == shape[1] > 1
    square_last = len(shape) > 1 and shape[-2] == shape[-1] > 1
    if square_first and square_last and len(shape) > 2:
        square_last = matrices_come_last(variable, name)
    if square_last:
        return variable
    if not square_first or (shape[2:] == (1,) and _holds_kets(variable, name)):
        return _as_kets(variable, name)

    def read(key: Key) -> Array:
        return np.moveaxis(variable.read(key[-2:] + key[:-2]), (0, 1), (-2, -1))

    return Variable(shape[2:] + shape[:2], read)


def _states_come_last(variable: Variable, name: str) -> bool:
    """Whether the first few states lie along the last two axes, and not along the first two."""
    check_dimension(max(variable.shape[0], variable.shape[-1]), name)
    corner, evidence = (0,) * (len(variable.shape) - 3), 0.0
    for k in range(min(variable.shape[0], variable.shape[-1], _STATES_SAMPLED)):
        evidence += _distance_from_state(variable.read((_WHOLE, _WHOLE, *corner, k)))
        evidence -= _distance_from_state(variable.read((k, *corner, _WHOLE, _WHOLE)))
    return evidence >= 0


@np.errstate(all="ignore")
def _distance_from_state(matrix: Array) -> float:
    """A rough one, from Hermiticity and the trace. One broken entry counts for 1 at most."""
    return np.fmin(np.linalg.norm(1.0 * matrix - dagger(matrix)) + abs(matrix.trace() - 1), 1)


def _holds_kets(variable: Variable, name: str) -> bool:
    return has_unit_rows(_read_all(variable, name)[..., 0])


def _as_kets(variable: Variable, name: str) -> Variable:
    """One ket, or a table of them along whichever axis has unit vectors."""
    lengths = [length for length in variable.shape if length > 1]
    if len(lengths) > 2:
        raise InputError(f"{name} does not hold square matrices: its shape is {variable.shape}.")
    check_dimension(min(lengths, default=1), name)
    kets = _read_all(variable, name).squeeze()
    if kets.ndim == 2 and not has_unit_rows(kets):
        kets = kets.T
        if not has_unit_rows(kets):
            raise InputError(
                f"{name} has shape {variable.shape}. That is not a square matrix, and neither its "
                "rows nor its columns are unit vectors."
            )
    return in_memory(np.atleast_1d(kets)[..., None])


def _read_all(variable: Variable, name: str) -> Array:
    check_entries(variable.shape, name)
    return variable.read((_WHOLE,) * len(variable.shape))


def _select(stack: Variable, index: Key, name: str) -> Array:
    """Read the chosen states only, once their size is known to be within the limits."""
    leading = stack.shape[:-2]
    check_dimension(stack.shape[-2], name)
    if len(index) > len(leading):
        held = f"a stack of shape {leading}" if leading else "one state"
        raise InputError(
            f"{name} has too many indices. They count states, and the array is {held}."
        )
    try:
        chosen = np.broadcast_to(0, leading)[index].shape
    except (IndexError, ValueError):
        chosen = (0,)
    if 0 in chosen:
        raise InputError(f"{name} is out of range: the stack has shape {leading}, counted from 0.")
    check_entries(chosen + stack.shape[-2:], name)
    return stack.read(index + (_WHOLE,) * (len(stack.shape) - len(index)))
