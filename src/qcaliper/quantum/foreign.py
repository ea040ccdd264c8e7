"""Plain arrays from whatever users hold, with site 0 as the leftmost factor."""

import math
from typing import Any, NamedTuple

import numpy as np

from qcaliper.errors import InputError
from qcaliper.quantum.dims import check_dimension
from qcaliper.quantum.names import named_state
from qcaliper.quantum.types import Array, Dims


class Numbers(NamedTuple):
    """A numeric array in its original precision, and the dims that its source declared."""

    array: Array
    dims: Dims | None = None


def to_numbers(value: Any, name: str) -> Numbers:
    """Convert an array, a nested list, a named state, or a QuTiP, Qiskit or sparse object."""
    if type(value) is not np.ndarray:
        if isinstance(value, str):
            return Numbers(*named_state(value))
        if is_from(value, "qutip"):
            return _from_qutip(value, name)
        if is_from(value, "qiskit"):
            return _from_qiskit(value, name)
        if is_from(value, "scipy") and hasattr(value, "toarray"):
            check_dimension(max(value.shape), name)
            return Numbers(value.toarray())
    try:
        array = np.asarray(value)
        return Numbers(array.astype(complex) if array.dtype == object else _numeric(array))
    except (TypeError, ValueError):
        raise InputError(
            f"{name} must be a rectangular array of numbers; this {type(value).__name__} is not."
        ) from None


def is_from(value: Any, package: str) -> bool:
    """Whether the value's class comes from a package, which need not be installed to ask."""
    return any(kind.__module__.partition(".")[0] == package for kind in type(value).__mro__)


def _numeric(array: Array) -> Array:
    if array.dtype.kind not in "biufc":
        raise TypeError
    return array


def _from_qutip(value: Any, name: str) -> Numbers:
    kind = getattr(value, "type", type(value).__name__)
    if kind not in {"ket", "bra", "oper"}:
        raise InputError(f"{name} must be a ket or an operator; got a QuTiP {kind}.")
    check_dimension(max(value.shape), name)
    column = value.dag() if kind == "bra" else value
    return Numbers(column.full(), tuple(int(d) for d in column.dims[0] if d > 1))


def _from_qiskit(value: Any, name: str) -> Numbers:
    """Qiskit's subsystem 0 is the rightmost factor, so the order is reversed."""
    from qiskit import QiskitError, QuantumCircuit
    from qiskit.quantum_info import DensityMatrix, Operator, Statevector

    check_dimension(2 ** (getattr(value, "num_qubits", None) or 0), name)
    try:
        if isinstance(value, QuantumCircuit):
            value = Statevector(value)
        if isinstance(value, Statevector | DensityMatrix):
            dims = value.dims()
        else:
            value = Operator(value)
            dims = value.output_dims()
    except (QiskitError, TypeError) as error:
        raise InputError(f"{name} cannot be read as a ket or a matrix: {error}") from None
    check_dimension(math.prod(dims), name)
    return Numbers(value.reverse_qargs().data, tuple(int(d) for d in dims if d > 1))
