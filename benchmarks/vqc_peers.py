"""The published loss in other simulators. Each encodes its samples once if it can."""

import numpy as np
import pennylane as qml
from qiskit import QuantumCircuit, transpile
from qiskit.circuit import ParameterVector
from qiskit.circuit.library import real_amplitudes, zz_feature_map
from qiskit.quantum_info import Pauli
from qiskit_aer import AerSimulator

from qcaliper.vqc.encodings import ry_states, zz_states

REPS = 2


def cross_entropy(z, labels):
    return -np.mean(np.log(np.maximum(0.5 + (0.5 - labels) * np.ravel(z), 1e-12)))


def _states(feature_map, angles):
    return (zz_states if feature_map == "zz" else ry_states)(angles)


def pennylane(device, feature_map, angles, labels):
    """All samples are broadcast through one circuit."""
    n, states = angles.shape[1], _states(feature_map, angles)

    @qml.qnode(qml.device(device, wires=n), diff_method=None)
    def expectations(weights):
        qml.StatePrep(states, wires=range(n))
        for layer, row in enumerate(weights.reshape(-1, n)):
            for qubit in reversed(range(n - 1) if layer else []):
                qml.CNOT([n - 1 - qubit, n - 2 - qubit])
            for qubit in range(n):
                qml.RY(row[qubit], n - 1 - qubit)
        return qml.expval(qml.Z(n - 1))

    return lambda weights: cross_entropy(expectations(weights), labels)


def qiskit_feature_map(feature_map, n):
    if feature_map == "zz":
        return zz_feature_map(n, reps=2)
    circuit = QuantumCircuit(n)
    for qubit, angle in enumerate(ParameterVector("x", n)):
        circuit.ry(angle, qubit)
    return circuit


def aer_bound(feature_map, angles, labels):
    """One compiled circuit, whose samples are bound inside Aer."""
    n = angles.shape[1]
    encoding, ansatz = qiskit_feature_map(feature_map, n), real_amplitudes(n, reps=REPS)
    simulator = AerSimulator(
        method="statevector", max_parallel_threads=1, runtime_parameter_bind_enable=True
    )
    circuit = encoding.compose(ansatz)
    circuit.save_expectation_value(Pauli("Z"), [0])
    circuit = transpile(circuit, simulator, optimization_level=0)

    def loss(weights):
        binds = dict(zip(encoding.parameters, angles.T.tolist(), strict=True))
        binds |= {p: [w] * len(angles) for p, w in zip(ansatz.parameters, weights, strict=True)}
        result = simulator.run(circuit, parameter_binds=[binds], shots=1).result()
        return cross_entropy(
            [result.data(k)["expectation_value"] for k in range(len(angles))], labels
        )

    return loss


def aer_cached(feature_map, angles, labels):
    """A circuit for each sample, which starts from its state."""
    n, circuits = angles.shape[1], []
    simulator = AerSimulator(method="statevector", max_parallel_threads=1)
    ansatz = real_amplitudes(n, reps=REPS)
    for state in _states(feature_map, angles):
        circuit = QuantumCircuit(n)
        circuit.set_statevector(state)
        circuit.compose(ansatz, inplace=True)
        circuit.save_expectation_value(Pauli("Z"), [0])
        circuits.append(circuit)

    def loss(weights):
        binds = {p: [w] for p, w in zip(ansatz.parameters, weights, strict=True)}
        result = simulator.run(circuits, parameter_binds=[binds] * len(circuits), shots=1).result()
        return cross_entropy(
            [result.data(k)["expectation_value"] for k in range(len(angles))], labels
        )

    return loss


def qiskit_vqc(feature_map, angles, labels):
    """The forward pass of Qiskit's own `VQC`, with its default sampler."""
    from qiskit_machine_learning.algorithms import VQC

    n = angles.shape[1]
    model = VQC(
        feature_map=qiskit_feature_map(feature_map, n), ansatz=real_amplitudes(n, reps=REPS)
    )
    return lambda weights: cross_entropy(
        model.neural_network.forward(angles, weights) @ [1, -1], labels
    )


PEERS = {
    "PennyLane": lambda *problem: pennylane("default.qubit", *problem),
    "Lightning": lambda *problem: pennylane("lightning.qubit", *problem),
    "Aer, bound": aer_bound,
    "Aer, cached": aer_cached,
}
