"""Which axes of a user's input are a ket, a matrix, or a stack of them."""

from collections.abc import Iterable, Sequence
from numbers import Number
from typing import Any, NamedTuple

import numpy as np

from qcaliper.errors import InputError
from qcaliper.quantum.dims import check_dimension
from qcaliper.quantum.foreign import is_from, to_numbers
from qcaliper.quantum.matrices import projector
from qcaliper.quantum.types import Array, Dims

_UNIT_NORM_TOLERANCE = 0.05
_STATE_NORM_AT_MOST = 1.25  # In Frobenius norm, with room for a repair. Two kets have √2.
_LARGEST_ENTRY = 1e150  # Whose square does not overflow.


class Operands(NamedTuple):
    """Kets as (..., D, 1) or matrices as (..., D, D). Nothing has been copied or checked."""

    array: Array
    dims: Dims | None
    name: str
    first_index: int = 0  # Of this part of a longer stack.
    is_exact: bool = False  # Built from a name, so that short numbers in it were not rounded.

    @property
    def size(self) -> int:
        return self.array.shape[-2]

    @property
    def leading(self) -> tuple[int, ...]:
        return self.array.shape[:-2]

    def entry(self, position: int) -> "Operands":
        """One state of a stack along one axis. A single state stands for every position."""
        if not self.leading:
            return self
        return Operands(self.array[position], self.dims, self.label(position))

    def label(self, position: int) -> str:
        """What to call the entry at a flat position in a message."""
        if not self.leading:
            return self.name
        first, *others = np.unravel_index(position, self.leading)
        return f"{self.name}[{', '.join(map(str, [first + self.first_index, *others]))}]"


def one_operand(value: Any, name: str) -> Operands:
    """A single ket (flat, row or column) or square matrix."""
    if isinstance(value, Operands):
        return one_operand(value.array, value.name)._replace(
            dims=value.dims, is_exact=value.is_exact
        )
    array, dims = to_numbers(value, name)
    if array.ndim == 1 or (array.ndim == 2 and 1 in array.shape):
        array = array.reshape(-1, 1)
    elif array.ndim != 2 or array.shape[0] != array.shape[1]:
        raise InputError(f"{name} must be one ket or square matrix; its shape is {array.shape}.")
    return _sized(Operands(array, dims, name, is_exact=isinstance(value, str)))


def operands(value: Any, name: str) -> Operands:
    """A single ket or matrix, or a stack of them."""
    if isinstance(value, Operands):
        return value
    if is_collection(value):
        return gather(value, name)
    array, dims = to_numbers(value, name)
    if array.ndim < 2 or (array.ndim == 2 and min(array.shape) in {1, max(array.shape)}):
        return one_operand(array, name)._replace(dims=dims)
    if array.ndim == 2:
        array = array[..., None]
    elif array.shape[-2] == 1:
        array = array.swapaxes(-1, -2)
    elif array.shape[-1] not in {1, array.shape[-2]}:
        raise InputError(f"{name} must hold kets or square matrices; its shape is {array.shape}.")
    return _sized(Operands(array, dims, name))


def is_collection(value: Any) -> bool:
    """Whether the value yields separate states, as opposed to being one array or object."""
    if isinstance(value, Operands):
        return False
    if isinstance(value, list | tuple):
        is_nested = all(isinstance(item, list | tuple | Number) for item in value)
        return not value or not (is_nested or _are_rows_of_a_state(value))
    if isinstance(value, np.ndarray):
        return value.dtype == object and value.ndim == 1
    whole = isinstance(value, str) or hasattr(value, "shape") or is_from(value, "qiskit")
    return isinstance(value, Iterable) and not whole


def gather(values: Iterable[Any], name: str, first_index: int = 0) -> Operands:
    """Stack separate states of one size. Kets among matrices become matrices."""
    items = [one_operand(value, f"{name}[{i}]") for i, value in enumerate(values, first_index)]
    if not items:
        raise InputError(f"{name} is empty.")
    dims = _common_dims(items)
    arrays = [item.array for item in items]
    if len({array.shape for array in arrays}) > 1:
        arrays = [to_matrices(item) for item in items]
    return Operands(np.stack(arrays), dims, name, first_index)


def to_matrices(given: Operands) -> Array:
    """Finite complex matrices in double precision, with kets normalised and made projectors."""
    array = np.ascontiguousarray(given.array, complex)  # Sums then run in one order for any stack.
    largest = np.abs(array).max(axis=(-2, -1))
    if not np.isfinite(largest).all():
        raise InputError(f"{given.label(int(np.isfinite(largest).argmin()))} has NaN or infinity.")
    if array.shape[-1] > 1:
        if (largest > _LARGEST_ENTRY).any():
            raise InputError(f"{given.label(int(largest.argmax()))} has entries above 1e150.")
        return array
    if not largest.all():
        raise InputError(f"{given.label(int(largest.argmin()))} is the zero vector, not a ket.")
    kets = array[..., 0] / largest[..., None]  # So that the norm cannot overflow or underflow.
    return projector(kets / np.linalg.norm(kets, axis=-1, keepdims=True))


@np.errstate(all="ignore")
def has_unit_rows(array: Array) -> bool:
    return bool((np.abs(np.linalg.norm(array, axis=-1) - 1) < _UNIT_NORM_TOLERANCE).all())


def _are_rows_of_a_state(items: Sequence[Any]) -> bool:
    """Whether D flat arrays of length D are too short, together, to be kets."""
    for item in items:
        if not (isinstance(item, np.ndarray) and item.shape == (len(items),)):
            return False
    return bool(np.linalg.norm(to_numbers(items, "The list").array) < _STATE_NORM_AT_MOST)


def _sized(given: Operands) -> Operands:
    if given.size < 2:
        raise InputError(f"{given.name} must have dimension 2 or more; it has {given.size}.")
    check_dimension(given.size, given.name)
    return given


def _common_dims(items: Sequence[Operands]) -> Dims | None:
    declared = [item for item in items if item.dims is not None]
    for item in items:
        check_same_size(items[0], item)
    for item in declared:
        if item.dims != declared[0].dims:
            raise InputError(
                f"{item.name} has dims {item.dims}, but {declared[0].name} has {declared[0].dims}."
            )
    return declared[0].dims if declared else None


def check_same_size(first: Operands, second: Operands) -> None:
    if first.size != second.size:
        raise InputError(
            f"{first.name} has dimension {first.size}, but {second.name} has {second.size}."
        )


def operator_table(value: Any, name: str) -> Array:
    """Finite square matrices by setting and outcome. Short settings are padded with zeros."""
    if isinstance(value, list | tuple) and all(
        isinstance(row, list | tuple | np.ndarray) for row in value
    ):
        rows = [
            [to_numbers(entry, name).array for entry in row] for row in value if np.iterable(row)
        ]
        outcomes = max(map(len, rows), default=0)
        value = [row + [0 * entry for entry in row[:1]] * (outcomes - len(row)) for row in rows]
    table = to_numbers(value, name).array
    if table.ndim != 4 or table.shape[2] != table.shape[3] or 0 in table.shape:
        raise InputError(
            f"{name} must have the shape (settings, outcomes, d, d); got {table.shape}."
        )
    if not np.isfinite(table).all():
        raise InputError(f"{name} has NaN or infinity.")
    return table
