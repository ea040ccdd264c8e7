"""A noisy Qiskit gate: how many qubits can its error reach? This needs Qiskit."""

import numpy as np
from qiskit import QuantumCircuit
from qiskit.quantum_info import Kraus

import qcaliper as qc

ideal = QuantumCircuit(2)
ideal.cx(0, 1)
bit_flip = Kraus([0.98**0.5 * np.eye(2), 0.02**0.5 * np.array([[0, 1], [1, 0]])])

for place in ["before", "after"]:
    noise = QuantumCircuit(2)
    noise.append(bit_flip, [0])
    noisy = noise.compose(ideal) if place == "before" else ideal.compose(noise)
    rate = qc.gate_error_rate(ideal, noisy)
    print(f"A bit flip on the control {place} the CNOT: error rate {rate.upper:.4f} per qubit.")
