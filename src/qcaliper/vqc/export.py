"""A trained circuit for other tools. Its inputs x_0, x_1, … are a sample's angles."""

import math
from typing import Any

from qcaliper.quantum.types import Array
from qcaliper.runtime.extras import import_extra
from qcaliper.vqc.circuit import Circuit

_QASM_ANGLES = {"plain": "{}", "single": "2 * {}", "pair": "2 * (pi - {}) * (pi - {})"}


def to_qasm(circuit: Circuit, weights: Array, sample: Array | None, heard: int) -> str:
    names = [f"x_{k}" for k in range(circuit.n_qubits)]
    inputs = names if sample is None else [f"({float(value)!r})" for value in sample]
    lines = ["OPENQASM 3.0;", 'include "stdgates.inc";']
    lines += [f"input float[64] {name};" for name in names if sample is None]
    lines += [f"qubit[{circuit.n_qubits}] q;", f"bit[{heard}] c;"]

    def angle(kind: str, *qubits: int) -> str:
        return _QASM_ANGLES[kind].format(*(inputs[k] for k in qubits))

    for name, angles, qubits in circuit.gates(weights, angle):
        operands = ", ".join(f"q[{k}]" for k in qubits)
        lines.append(f"{name}{''.join(f'({each})' for each in angles)} {operands};")
    lines += [f"c[{k}] = measure q[{k}];" for k in range(heard)]
    return "\n".join(lines) + "\n"


def to_qiskit(circuit: Circuit, weights: Array, sample: Array | None) -> Any:
    qiskit = import_extra("qiskit", "qiskit")
    x = qiskit.circuit.ParameterVector("x", circuit.n_qubits) if sample is None else sample.tolist()

    def angle(kind: str, i: int, j: int = 0) -> Any:
        pair = 2 * (math.pi - x[i]) * (math.pi - x[j])
        return {"plain": x[i], "single": 2 * x[i], "pair": pair}[kind]

    built = qiskit.QuantumCircuit(circuit.n_qubits)
    for name, angles, qubits in circuit.gates(weights, angle):
        getattr(built, name)(*angles, *qubits)
    return built


def readout_comment(classes: Array, head: Array) -> str:
    """How the measurements give a class, which is no part of the circuit."""
    names = [ascii(str(name)) for name in classes]
    if not head.size:
        return f"// The class is number c modulo {len(names)} of: {', '.join(names)}.\n"
    rows = (f"// {name}: {row.tolist()}\n" for name, row in zip(names, head, strict=True))
    return (
        "// Probabilities are the softmax of these rows times (<Z_0>, <Z_1>, ..., 1).\n"
        + "".join(rows)
    )
