"""Small inputs that trip other libraries. Warnings are errors in every test."""

import numpy as np
import pytest
import qutip
from qiskit import QuantumCircuit
from qiskit.quantum_info import PTM, Chi, DensityMatrix, Kraus, Statevector

import qcaliper as qc
from qcaliper.learn import (
    EllipsoidFeatures,
    EntryFeatures,
    PairFeatures,
    SteeringSurrogate,
    W1Surrogate,
)

BARELY_NEGATIVE = np.diag([1 + 1e-15, -1e-15])
PURE = qc.random_state(4, rank=1, seed=0)


def test_a_uniform_ket_against_its_own_projector():
    assert qc.w1(np.ones(4) / 2, np.ones((4, 4)) / 4).upper == 0
    assert qc.fidelity(np.ones(4) / 2, np.ones((4, 4)) / 4) == pytest.approx(1, abs=1e-14)


def test_rank_one_states():
    other = qc.random_state(4, rank=1, seed=1)
    distance = np.sqrt(1 - np.vdot(PURE, other).real)
    assert qc.trace_distance(PURE, other) == pytest.approx(distance, abs=1e-14)
    assert qc.w1(PURE, other, dims=(4,)).value == pytest.approx(distance)
    assert qc.von_neumann_entropy(PURE) == pytest.approx(0, abs=1e-13)
    assert qc.relative_entropy(PURE, other) == np.inf
    assert qc.steerability(PURE).verdict == "steerable"


def test_a_barely_negative_eigenvalue_through_every_feature():
    rho, pair = BARELY_NEGATIVE, np.kron(BARELY_NEGATIVE, BARELY_NEGATIVE)
    qutrits = np.kron(*[np.pad(rho, (0, 1))] * 2)
    zeros = [
        qc.w1(rho, "zero:1").upper,
        *qc.w1_batch([rho], "zero:1").upper,
        qc.trace_distance(rho, "zero:1"),
        qc.von_neumann_entropy(rho),
        qc.renyi_entropy(rho, 0.5),
        qc.relative_entropy(rho, rho),
        1 - qc.fidelity(rho, rho),
        1 - qc.purity(rho),
        1 - qc.pauli_coefficients(rho)[3],
        *W1Surrogate.pretrained(2).predict(pair, "zero:2"),
        *SteeringSurrogate.pretrained().predict(qutrits).astype(float),
        qc.w1_from_counts(qc.simulate_counts(rho, 10, seed=0), rho).low,
        qc.steering_weight(qc.assemblage(pair, qc.mub_measurements(2))).lower,
    ]
    assert zeros == pytest.approx([0] * len(zeros), abs=1e-12)
    assert qc.lipschitz(rho).value == pytest.approx(1)
    assert qc.steerability(pair).verdict == "unsteerable"
    assert (
        qc.critical_visibility(qc.assemblage(pair, qc.mub_measurements(2))).verdict != "steerable"
    )
    assert np.isfinite(PairFeatures().fit_transform([[pair, pair]])).all()
    assert all(
        np.isfinite(kind().transform(qutrits)).all() for kind in (EntryFeatures, EllipsoidFeatures)
    )


@pytest.mark.parametrize(
    ("copy", "error"), [(PURE.astype(np.complex64), 1e-6), (PURE.round(3), 4e-3)]
)
def test_single_precision_and_three_decimals(copy, error):
    result = qc.w1(copy, PURE)
    assert 0 < result.repair_distance[0] < error
    assert result.upper < error


@pytest.mark.parametrize(
    ("matrix", "message"),
    [([[0.5, 0.5], [0, 0.5]], "not Hermitian"), ([[np.nan, 0], [0, 1]], "NaN")],
)
def test_what_is_no_state(matrix, message):
    with pytest.raises(qc.InputError, match=message):
        qc.w1(matrix, "zero:1")


def test_unequal_sites_kept_out_of_order():
    a, b, c = (qc.random_state(d, seed=d) for d in (2, 3, 4))
    kept = qc.partial_trace(np.kron(a, np.kron(b, c)), [2, 0], dims=(2, 3, 4))
    assert kept == pytest.approx(np.kron(c, a))


def test_x_on_qubit_zero_in_both_libraries():
    circuit = QuantumCircuit(2)
    circuit.x(0)
    gate = qutip.tensor(qutip.sigmax(), qutip.qeye(2))
    assert qc.w1(circuit, gate * qutip.basis([2, 2], [0, 0])).upper == 0
    assert qc.gate_distance(circuit, gate).upper == pytest.approx(0, abs=1e-12)


def test_a_qubit_and_a_qutrit_do_not_swap():
    alice, bob = qc.random_state(2, seed=0), qc.random_state(3, seed=0)
    in_qutip = qutip.tensor(qutip.Qobj(alice), qutip.Qobj(bob))
    in_qiskit = DensityMatrix(alice).expand(DensityMatrix(bob))
    for state in [in_qutip, in_qiskit]:
        assert qc.steerability(state).dims == (2, 3)
        assert qc.assemblage(state, qc.mub_measurements(2))[0].sum(axis=0) == pytest.approx(bob)
    assert qc.w1(Statevector.from_int(1, (2, 3)), qutip.basis([2, 3], [1, 0])).upper == 0


def test_linear_inversion_with_a_negative_eigenvalue():
    basis = qc.random_unitary(4, seed=0)
    rho = basis * [0.95, 0.04, 0.023, -0.013] @ basis.conj().T
    assert qc.w1(rho, "bell").repair_distance[0] == pytest.approx(0.013)
    assert qc.steerability(rho).uncertainty >= 0.013 - 1e-12


def test_chi_and_pauli_transfer_matrices():
    gate = qc.random_unitary(4, seed=0)
    kraus = qc.noisy_gate(gate, "amplitude-damping:0.2@0")
    channel = Kraus(list(kraus))  # Bare matrices keep their order of factors.
    turn = np.kron(*[[1, 1, 1j, 1]] * 2)
    forms = [
        (Chi(channel).data, "chi"),
        (Chi(channel).data / 4, "chi"),
        (np.outer(turn, turn.conj()) * Chi(channel).data, "chi-minus-iy"),
        (PTM(channel).data, "pauli-transfer"),
    ]
    expected = qc.choi_distance(gate, kraus).sigma
    for matrix, form in forms:
        assert qc.choi_distance(gate, matrix, form=form).sigma == pytest.approx(expected, abs=1e-12)
