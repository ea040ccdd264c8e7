"""Gates and channels as users hold them, turned into plain arrays that are not yet checked."""

import contextlib
import math
from collections.abc import Callable
from numbers import Number, Real
from typing import Any, NamedTuple

import numpy as np

from qcaliper.errors import InputError
from qcaliper.quantum.boundary import REPAIR_LIMIT, ROUND_OFF
from qcaliper.quantum.dims import check_dimension
from qcaliper.quantum.foreign import Numbers, declared_sites, is_from, is_qiskit_channel, to_numbers
from qcaliper.quantum.forms import FORMS, choi_from_form
from qcaliper.quantum.gates import GATE_NAMES, named_gate
from qcaliper.quantum.noise import NOISE_NAMES
from qcaliper.quantum.types import Array, Dims
from qcaliper.runtime.options import choice, real_number

MAX_GATE_DIMENSION = 32


class Operation(NamedTuple):
    """Kraus operators as (r, D, D), or a Choi matrix as (D², D²)."""

    array: Array
    dims: Dims | None
    name: str

    @property
    def is_choi(self) -> bool:
        return self.array.ndim == 2

    @property
    def is_one_operator(self) -> bool:
        return not self.is_choi and len(self.array) == 1

    @property
    def size(self) -> int:
        return math.isqrt(len(self.array)) if self.is_choi else self.array.shape[-1]


def operation(value: Any, name: str, form: str | None = None) -> Operation:
    """A square matrix is one Kraus operator, unless its form is stated."""
    if form is not None:
        array, dims = _bare_matrix(value, name, choice(form, "form", FORMS))
    else:
        array, dims = _reader_for(value)(value, name)
    check_dimension(Operation(array, dims, name).size, name, MAX_GATE_DIMENSION**2)
    array = array.astype(complex)
    if not np.abs(array).max() < 1e50:
        raise InputError(f"{name} has NaN, or entries above 1e50.")
    return Operation(array, dims, name)


def unitarity_defect(matrix: Array, name: str) -> float:
    """The distance to the nearest unitary in operator norm, if that is within the limit."""
    singular = np.linalg.svd(matrix, compute_uv=False)
    defect = float(np.abs(singular - 1).max())
    if defect > REPAIR_LIMIT + ROUND_OFF:
        raise InputError(
            f"{name} is not unitary: its singular values run from {singular[-1]:.4g} to "
            f"{singular[0]:.4g}. Repair would move it by {defect:.3g}, and the limit is "
            f"{REPAIR_LIMIT}."
        )
    return defect


def _reader_for(value: Any) -> Callable[[Any, str], Numbers]:
    if isinstance(value, str):
        return _named
    if is_from(value, "qiskit"):
        return _from_qiskit
    if is_from(value, "qutip") or is_from(value, "qutip_qip"):
        return _from_qutip
    return _listed if isinstance(value, list | tuple) and not _is_one_matrix(value) else _matrices


def _is_one_matrix(rows: Any) -> bool:
    is_row = (isinstance(row, list | tuple | np.ndarray) for row in rows)
    return all(is_row) and all(
        isinstance(entry, Number | np.bool_) for row in rows for entry in row
    )


def _named(text: str, name: str) -> Numbers:
    if NOISE_NAMES.knows(text):
        raise InputError(f"{text!r} is noise, which can only be the second argument, on its own.")
    if not GATE_NAMES.knows(text):
        names = f"{GATE_NAMES.usage}, {NOISE_NAMES.usage}"
        raise InputError(f"{text!r} is not a named gate or noise. The names are: {names}.")
    gate = named_gate(text)
    return Numbers(gate[None], (2,) * (len(gate).bit_length() - 1))


def _matrices(value: Any, name: str) -> Numbers:
    array, dims = to_numbers(value, name)
    if array.ndim not in {2, 3} or not array.shape[-1] == array.shape[-2] > 1 or not len(array):
        raise InputError(f"{name} must be a square matrix, or several; its shape is {array.shape}.")
    return Numbers(array.reshape(-1, *array.shape[-2:]), dims)


def _listed(items: Any, name: str) -> Numbers:
    """Kraus operators, or pairs of a probability and a unitary."""
    parts: list[Operation] = []
    for index, item in enumerate(items):
        label = f"{name}[{index}]"
        is_pair = isinstance(item, list | tuple) and len(item) == 2 and isinstance(item[0], Real)
        weight = real_number(item[0], f"The probability in {label}", 0, 1) if is_pair else 1
        part = operation(item[1] if is_pair else item, label)
        if not part.is_one_operator or (parts and part.size != parts[0].size):
            raise InputError(f"{label} must be one matrix, of the same size as the others.")
        if is_pair:
            unitarity_defect(part.array[0], label)
        parts.append(part._replace(array=math.sqrt(weight) * part.array))
    dims = next((part.dims for part in parts if part.dims), None)
    return Numbers(np.concatenate([part.array for part in parts]), dims)


def _bare_matrix(value: Any, name: str, form: str) -> Numbers:
    if _reader_for(value) in {_named, _from_qiskit, _from_qutip}:
        raise InputError(f"form is for bare matrices, but {name} has a form of its own.")
    array = to_numbers(value, name).array
    size = math.isqrt(array.shape[-1]) if array.ndim else 0
    if array.shape != (size**2,) * 2 or size < 2:
        raise InputError(f"In that form, {name} must be D²×D²; its shape is {array.shape}.")
    return Numbers(choi_from_form(array, form, name))


def _from_qutip(value: Any, name: str) -> Numbers:
    import qutip

    if hasattr(value, "compute_unitary"):
        check_dimension(math.prod(value.dims), name, MAX_GATE_DIMENSION)
        try:
            value = value.compute_unitary()
        except (TypeError, ValueError, NotImplementedError) as error:
            raise InputError(f"{name} is not a unitary circuit: {error}") from None
    if not isinstance(value, qutip.Qobj):
        raise InputError(f"{name} must be a Qobj or a circuit; got a {type(value).__name__}.")
    if not value.issuper:
        return _matrices(value, name)
    check_dimension(math.isqrt(max(value.shape)), name, MAX_GATE_DIMENSION)
    try:
        choi = qutip.to_choi(value)
    except (TypeError, AttributeError):
        raise InputError(
            f"QuTiP cannot turn {name} into a Choi matrix. Try to_super or super_tensor."
        ) from None
    inputs, outputs = choi.dims[0]
    _check_same_sites(inputs, outputs, name)
    return Numbers(choi.full(), declared_sites(inputs))


def _from_qiskit(value: Any, name: str) -> Numbers:
    """Qiskit counts sites from the right, within the input and within the output."""
    from qiskit import QiskitError, QuantumCircuit
    from qiskit.quantum_info import Choi, Operator

    check_dimension(2 ** (getattr(value, "num_qubits", None) or 0), name, MAX_GATE_DIMENSION)
    if not is_qiskit_channel(value):
        with contextlib.suppress(QiskitError, TypeError):  # A circuit may hold noise.
            # A transpiled circuit's layout is undone, so that its qubits keep their numbers.
            convert = Operator.from_circuit if isinstance(value, QuantumCircuit) else Operator
            return _matrices(convert(value), name)
    try:
        choi = Choi(value)
    except (QiskitError, TypeError) as error:
        raise InputError(f"{name} cannot be read as a gate or a channel: {error}") from None
    _check_same_sites(choi.input_dims(), choi.output_dims(), name)
    stored = choi.input_dims()[::-1]
    axes = np.arange(4 * len(stored)).reshape(4, -1)[:, ::-1].ravel()
    matrix = choi.data.reshape(stored * 4).transpose(axes).reshape(choi.data.shape)
    return Numbers(matrix, declared_sites(choi.input_dims()))


def _check_same_sites(inputs: Any, outputs: Any, name: str) -> None:
    if tuple(inputs) != tuple(outputs):
        raise InputError(f"{name} takes sites {tuple(inputs)} to other sites, {tuple(outputs)}.")
