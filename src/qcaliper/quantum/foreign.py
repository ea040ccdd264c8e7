"""Plain arrays from whatever users hold, with site 0 as the leftmost factor."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from qcaliper.errors import InputError
from qcaliper.quantum.dims import check_dimension
from qcaliper.quantum.names import STATE_NAMES, named_state
from qcaliper.quantum.types import Array, Dims


class Numbers(NamedTuple):
    """A numeric array in its original precision, and the dims that its source declared."""

    array: Array
    dims: Dims | None = None


def to_numbers(value: Any, name: str) -> Numbers:
    """Convert an array, a nested list, a named state, or a QuTiP, Qiskit or sparse object."""
    if type(value) is not np.ndarray:
        if isinstance(value, str):
            if not STATE_NAMES.knows(value) and "." in value.partition(":")[0]:
                raise InputError(f"{name} looks like a file. Pass qc.read_state({value!r}).")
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
    return any(str(kind.__module__).partition(".")[0] == package for kind in type(value).__mro__)


def is_qiskit_channel(value: Any) -> bool:
    """Such an object is never passed to `Operator`, which can alter it."""
    return hasattr(value, "is_cptp")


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
    return _with_sites(column.full(), column.dims[0], name)


def _from_qiskit(value: Any, name: str) -> Numbers:
    """Qiskit's subsystem 0 is the rightmost factor, so the order is reversed."""
    from qiskit import QiskitError, QuantumCircuit
    from qiskit.quantum_info import DensityMatrix, Operator, StabilizerState, Statevector

    if is_qiskit_channel(value):
        raise InputError(f"{name} must be a ket or an operator; got a Qiskit channel.")
    check_dimension(2 ** (getattr(value, "num_qubits", None) or 0), name)
    try:
        if isinstance(value, StabilizerState):
            value = value.clifford.to_circuit()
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
    return _with_sites(value.reverse_qargs().data, dims, name)


def _with_sites(array: Array, dims: Iterable[int], name: str) -> Numbers:
    if array.ndim == 2 and array.shape[1] not in {1, len(array)}:
        raise InputError(f"{name} is not square: its shape is {array.shape}.")
    return Numbers(array, declared_sites(dims))


def declared_sites(dims: Iterable[int]) -> Dims | None:
    """QuTiP and Qiskit call an object a single site when they were told nothing."""
    sites = tuple(int(d) for d in dims if d > 1)
    return sites if len(sites) > 1 else None
