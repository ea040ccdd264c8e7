import math

import numpy as np
import pytest
import qutip
from qiskit import QuantumCircuit, quantum_info, transpile
from qiskit.circuit import library
from qutip_qip.circuit import QubitCircuit

import qcaliper as qc
from qcaliper.quantum.channels import as_comparison
from qcaliper.quantum.choi import choi_from_kraus

CNOT = np.eye(4)[[0, 1, 3, 2]]
DAMPING = [np.diag([1, math.sqrt(0.8)]), np.array([[0, 1j * math.sqrt(0.2)], [0, 0]])]
TILT = qc.random_unitary(2, seed=0)
KRAUS = [np.kron(TILT @ k, np.eye(2)) @ CNOT for k in DAMPING]
CHOI = choi_from_kraus(np.array(KRAUS))
SUPEROPERATOR = sum(np.kron(k.conj(), k) for k in KRAUS)


def checked(ideal, actual, form=None, dims=None):
    return as_comparison(ideal, actual, dims, form, ("u", "channel"))


def qiskit_circuit(noisy=True):
    circuit = QuantumCircuit(2)
    circuit.cx(0, 1)
    if noisy:
        circuit.append(quantum_info.Kraus([TILT @ k for k in DAMPING]), [0])
    return circuit


def qutip_circuit():
    circuit = QubitCircuit(2)
    circuit.add_gate("CNOT", controls=0, targets=1)
    return circuit


def qutip_kraus():
    cnot = qutip.gates.cnot()
    return [qutip.tensor(qutip.Qobj(TILT @ k), qutip.qeye(2)) * cnot for k in DAMPING]


QISKIT_FORMS = ["Choi", "SuperOp", "Kraus", "Chi", "PTM", "Stinespring"]
CHANNELS = {
    "list": (KRAUS, None),
    "array": (np.array(KRAUS), None),
    "nested lists": (np.array(KRAUS).tolist(), None),
    "choi": (CHOI, "choi"),
    "choi state": (CHOI / 4, "Choi"),
    "output first": (
        sum(np.outer(k.ravel(), k.ravel().conj()) for k in KRAUS),
        "choi-output-first",
    ),
    "superoperator": (SUPEROPERATOR, "superoperator"),
    "by rows": (sum(np.kron(k, k.conj()) for k in KRAUS), "superoperator-by-rows"),
    "qiskit circuit": (qiskit_circuit(), None),
    **{form: (getattr(quantum_info, form)(qiskit_circuit()), None) for form in QISKIT_FORMS},
    "qutip kraus": (qutip_kraus(), None),
    "qutip super": (qutip.kraus_to_super(qutip_kraus()), None),
    "qutip choi": (qutip.kraus_to_choi(qutip_kraus()), None),
    "qutip chi": (qutip.to_chi(qutip.kraus_to_super(qutip_kraus())), None),
}


@pytest.mark.parametrize("name", CHANNELS)
def test_every_form_of_one_noisy_cnot(name):
    pair = checked("cnot", *CHANNELS[name])
    np.testing.assert_allclose(choi_from_kraus(pair.kraus), CHOI, atol=1e-13)
    assert (pair.dims, pair.repair_distance) == ((2, 2), (0, 0))


@pytest.mark.parametrize(
    "gate",
    [
        "CX",
        CNOT.tolist(),
        list(CNOT),
        qiskit_circuit(False),
        library.CXGate(),
        qutip.gates.cnot(),
        qutip_circuit(),
        qutip.to_super(qutip.gates.cnot()),
    ],
)
def test_every_form_of_cnot(gate):
    assert abs(np.vdot(checked(gate, "identity").gate, CNOT)) == pytest.approx(4)


def test_qiskit_and_qutip_give_one_error_rate():
    first = qc.gate_error_rate(qiskit_circuit(False), qiskit_circuit())
    second = qc.gate_error_rate(qutip_circuit(), qutip.kraus_to_super(qutip_kraus()))
    assert first.value == pytest.approx(second.value, rel=1e-4)


@pytest.mark.parametrize(
    ("name", "gate"),
    [
        ("toffoli", library.CCXGate()),
        ("fredkin", library.CSwapGate()),
        ("cs", library.CSGate()),
        ("iswap", library.iSwapGate()),
        ("cphase:2*pi/3", library.CPhaseGate(2 * math.pi / 3)),
        ("rotation:zx:0.4", library.RZXGate(0.4)),
    ],
)
def test_named_gates_against_qiskit(name, gate):
    np.testing.assert_allclose(qc.named_gate(name), checked(gate, "identity").gate, atol=1e-15)


def test_unequal_sites_keep_their_order():
    first, second = qc.random_unitary(2, seed=0), qc.random_unitary(3, seed=0)
    in_qiskit = quantum_info.Operator(first).expand(quantum_info.Operator(second))
    in_qutip = qutip.tensor(qutip.Qobj(first), qutip.Qobj(second))
    assert qc.gate_distance(in_qutip, quantum_info.SuperOp(in_qiskit)).upper < 1e-10


def test_noise_lands_on_the_sites_named():
    rho, dims = qc.random_state(12, seed=0), (2, 3, 2)
    kraus = qc.noisy_gate(np.eye(12), "depolarising:1@1", "amplitude-damping:1@2", dims=dims)
    expected = np.kron(np.kron(qc.partial_trace(rho, 0, dims), np.eye(3) / 3), np.diag([1, 0]))
    np.testing.assert_allclose(sum(k @ rho @ k.conj().T for k in kraus), expected, atol=1e-15)


def test_long_chains_of_noise_stay_short():
    kraus = qc.noisy_gate("h", "depolarising:0.5", "amplitude-damping:0.3", "depolarising:0.5")
    output = sum(k @ np.full((2, 2), 0.5) @ k.conj().T for k in kraus)
    assert len(kraus) <= 4
    np.testing.assert_allclose(output, np.diag([0.6625, 0.3375]), atol=1e-15)


def test_rounded_input_is_repaired_and_the_move_reported():
    pair = checked(np.kron(TILT, TILT).round(3), CHOI.round(3), "choi")
    assert all(1e-5 < moved < 3e-3 for moved in pair.repair_distance)
    np.testing.assert_allclose(sum(k.conj().T @ k for k in pair.kraus), np.eye(4), atol=1e-14)


def test_single_precision_and_nearly_exact_gates():
    assert (
        checked(CNOT.astype(np.complex64), CHOI.astype(np.complex64), "choi").repair_distance[0]
        == 0
    )
    assert qc.gate_error_rate(CNOT * (1 + 3e-14), "amplitude-damping:1e-4").converged
    evolved = qutip.propagator(qutip.liouvillian(qutip.sigmax()), math.pi / 2)
    assert qc.gate_distance(evolved, "x").upper < 1e-4


def test_the_identity_takes_its_size_from_dims():
    assert checked("identity", "depolarising:0.1", dims=(2, 3)).kraus.shape == (36, 6, 6)
    assert checked("identity", np.kron(TILT.conj(), TILT), dims=(2, 2)).dims == (2, 2)
    assert checked("identity", qc.named_gate("cphase:0.01")).dims == (2, 2)


def test_a_transpiled_circuit_keeps_its_qubits():
    circuit = qiskit_circuit(False)
    assert qc.gate_distance(circuit, transpile(circuit, initial_layout=[1, 0])).upper < 1e-10


def measured_circuit():
    circuit = qiskit_circuit(False)
    circuit.measure_all()
    return circuit


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((np.diag([1, 1, 1, 0.5]), "cz"), "u is not unitary.* 0.5"),
        ((KRAUS, "cz"), "u must be a unitary"),
        (("cnot", CHOI), "State its form"),
        (("cnot", CHOI, "superoperator"), "not a channel"),
        (("x", np.eye(4)[[0, 2, 1, 3]], "choi"), "negative eigenvalues down to -0.5"),
        (("cnot", [CNOT, CNOT]), "changes the trace of some state by 1"),
        (("cnot", [(0.5, CNOT), (0.2, "cz")]), "changes the trace of some state by 0.3"),
        (("cnot", [(-0.1, CNOT), (1.1, "cz")]), "probability"),
        (("cnot", np.zeros((16, 16)), "choi"), "not a channel"),
        (("cnot", [CNOT, np.eye(2)]), "same size"),
        (
            ("identity", 0.95 * np.eye(4) + 0.025 * np.outer([1, 0, 0, 1], [1, 0, 0, 1])),
            "a gate or a super",
        ),
        (("identity", np.kron(TILT.conj(), TILT)), "a gate or a superoperator"),
        (("cnot", quantum_info.Kraus([0.5 * CNOT])), "not a channel"),
        (("cnot", SUPEROPERATOR / 4, "superoperator"), "not a channel"),
        (("z", [(0.5, np.diag([2**0.5, 0])), (0.5, np.diag([0, 2**0.5]))]), "not unitary"),
        (("x", qutip.Qobj(np.eye(4), [[[2], [2]]] * 2, superrep="pauli")), "to_super"),
        (("x", qutip.QobjEvo(qutip.sigmax())), "QobjEvo"),
        (("bit-flip:0.1", "x"), "second argument"),
        (("cnot", []), "square matrix"),
        (("cnot", np.full((4, 4), np.nan)), "NaN"),
        (("cnot", "toffoli"), "dimension 4"),
        (("cnot", "cz", "choi"), "form of its own"),
        (("cnot", CHOI, "kraus"), "form must be"),
        (("cnot", measured_circuit()), "cannot be read"),
        (("cnot", "bit-flip:2"), "probability"),
        (("cnot", "bit-flip:0.1@2"), "sites from 0 to 1"),
        (("cnot", "bit-flip:0.1@0,0"), "different sites"),
        ((np.eye(3), "bit-flip:0.1", None, 3), "qubits"),
        (("cphase", "cz"), "cphase:A"),
        (("cphase:pi/0", "cz"), "cphase:A"),
        (("identity:6", "identity"), "limit is 32"),
        ((QuantumCircuit(40), "identity"), "limit is 32"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(qc.InputError, match=message):
        checked(*arguments)
