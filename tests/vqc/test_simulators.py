import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from qiskit import QuantumCircuit
from qiskit.circuit.library import real_amplitudes, zz_feature_map
from qiskit.quantum_info import Statevector as QiskitState

from qcaliper.vqc.circuit import Circuit
from qcaliper.vqc.matrix_product import MatrixProduct
from qcaliper.vqc.readouts import AllQubits, Outcome, Targets
from qcaliper.vqc.simulators import new_simulator
from qcaliper.vqc.statevector import Statevector
from qcaliper.vqc.training import Objective

seeds = st.integers(0, 2**32 - 1)


def qiskit_probabilities(circuit, weights, sample):
    """From Qiskit's own library circuits."""
    n, built = circuit.n_qubits, QuantumCircuit(circuit.n_qubits)
    if circuit.feature_map == "zz":
        built.compose(zz_feature_map(n, reps=2).assign_parameters(sample), inplace=True)
    else:
        for qubit, angle in enumerate(sample):
            built.ry(angle, qubit)
    ansatz = real_amplitudes(n, reps=circuit.reps, entanglement="reverse_linear")
    return QiskitState(built.compose(ansatz.assign_parameters(weights.ravel()))).probabilities()


def drawn(circuit, samples, seed):
    rng = np.random.default_rng(seed)
    angles = rng.uniform(0, np.pi, (samples, circuit.n_qubits))
    return rng.uniform(-7, 7, circuit.weight_shape), angles


@pytest.mark.parametrize("feature_map", ["ry", "zz"])
@given(st.integers(2, 9), st.integers(1, 4), seeds)
def test_expectations_match_qiskit(feature_map, n, reps, seed):
    circuit = Circuit(n, feature_map, reps)
    weights, angles = drawn(circuit, 2, seed)
    probabilities = np.array([qiskit_probabilities(circuit, weights, x) for x in angles]).T
    for readout in [Outcome(n, 2), Outcome(n, 3), AllQubits(n, 2)]:
        diagonals = readout.diagonals()
        expected = np.tile(diagonals, 2**n // diagonals.shape[1]) @ probabilities
        simulators = [Statevector(circuit, angles, diagonals, readout.heard)]
        if feature_map == "ry" and readout.reads_each_z:
            simulators.append(MatrixProduct(circuit, angles, readout.heard))
        for simulator in simulators:
            assert simulator.expectations(weights) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("angle", [np.pi, -np.pi, 3 * np.pi])
def test_half_turns_whose_tangents_are_huge(angle):
    circuit = Circuit(9, "zz", 3)
    weights, angles = np.full(circuit.weight_shape, angle), drawn(circuit, 1, 0)[1]
    readout = AllQubits(9, 2)
    expected = readout.diagonals() @ qiskit_probabilities(circuit, weights, angles[0])
    assert new_simulator(circuit, readout, angles).expectations(weights)[:, 0] == pytest.approx(
        expected, abs=1e-12
    )


def test_fifty_qubits_against_the_classical_chain():
    circuit, bits = Circuit(50, "ry", 3), np.random.default_rng(0).integers(2, size=(11, 50))
    simulator = new_simulator(circuit, AllQubits(50, 2), np.pi * bits)
    for _ in range(3):
        bits[:, 1:] ^= bits[:, :-1].copy()
    assert pytest.approx(1 - 2 * bits, abs=1e-12) == simulator.expectations(np.zeros((4, 50))).T


@pytest.mark.parametrize("kind", [Outcome, AllQubits])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "circuit",
    [(2, "ry", 1), (3, "zz", 1), (6, "zz", 2), (5, "ry", 3), (9, "ry", 1), (10, "ry", 2)],
    ids=str,
)
def test_gradients_match_finite_differences(kind, classes, circuit):
    circuit, rng = Circuit(*circuit), np.random.default_rng(0)
    (weights, angles), readout = drawn(circuit, 11, 0), kind(circuit[0], classes)
    point = np.append(weights, rng.normal(size=readout.head_shape))
    targets = Targets(rng.integers(classes, size=11), rng.dirichlet(np.ones(11)))
    objective = Objective(circuit, new_simulator(circuit, readout, angles), readout, targets, point)
    steps = 1e-6 * np.eye(len(point))
    expected = [(objective.loss(point + h) - objective.loss(point - h)) / 2e-6 for h in steps]
    assert objective.loss_and_gradient(point)[1] == pytest.approx(expected, abs=1e-7)
