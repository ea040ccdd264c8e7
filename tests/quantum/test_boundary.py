import numpy as np
import pytest
import qutip
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st
from qiskit import QuantumCircuit
from qiskit.quantum_info import DensityMatrix, SparsePauliOp, StabilizerState, Statevector

import qcaliper as qc
from qcaliper.quantum.boundary import as_states, validate
from qcaliper.quantum.layout import operands

KET = np.array([1, 2j, 0, -2]) / 3
PROJECTOR = np.outer(KET, KET.conj())


@pytest.mark.parametrize(
    "form",
    [
        KET,
        KET[None],
        KET[:, None],
        KET.tolist(),
        7 * KET,
        1e-200 * KET,
        1e200 * KET,
        PROJECTOR,
        PROJECTOR.tolist(),
        np.asfortranarray(PROJECTOR),
        scipy.sparse.csr_array(PROJECTOR),
        qutip.Qobj(KET),
        qutip.Qobj(KET).dag(),
        qutip.Qobj(PROJECTOR),
    ],
)
def test_every_form_gives_the_same_state(form):
    np.testing.assert_allclose(as_states(form), PROJECTOR, atol=1e-15)


def test_inputs_are_neither_changed_nor_kept():
    matrix = np.diag([0.52, 0.5]).astype(complex)
    result = qc.w1(matrix, "zero:1")
    assert matrix[0, 0] == 0.52
    matrix[:] = 0
    result.verify()


@pytest.mark.parametrize(
    ("stack", "count"),
    [
        (np.tile(KET, (3, 1)), 3),
        ([KET] * 4, 4),
        (np.tile(KET, (4, 1))[..., None], 4),
        ([KET, PROJECTOR], 2),
        ([qutip.Qobj(KET)] * 4, 4),
        ((KET for _ in range(5)), 5),
    ],
)
def test_stacks(stack, count):
    np.testing.assert_allclose(as_states(stack), [PROJECTOR] * count, atol=1e-15)


@pytest.mark.parametrize(
    ("matrix", "state", "moved"),
    [
        (np.diag([1 + 1e-15, -1e-15]), np.diag([1, 0]), 0),
        (np.diag([1.013, -0.013]), np.diag([1, 0]), 0.013),
        (np.diag([0.55, 0.55]), np.eye(2) / 2, 0.05),
        ([[0.5, 0.02], [-0.02, 0.5]], np.eye(2) / 2, 0.02),
        (np.diag([0.7, 0.36, -0.06]), np.diag([0.67, 0.33, 0]), 0.06),
    ],
)
def test_repair_reports_its_move(matrix, state, moved):
    repaired = validate(operands(matrix, "rho"))
    np.testing.assert_allclose(repaired.matrices, state, atol=1e-14)
    assert repaired.repair_distance == pytest.approx(moved, abs=1e-14)


@given(seed=st.integers(0, 2**32), size=st.integers(2, 9), digits=st.integers(2, 8))
def test_rounded_pure_states_become_states(seed, size, digits):
    exact = qc.random_state(size, rank=1, seed=seed)
    state, moved = validate(operands(exact.round(digits).astype(np.complex64), "rho"))
    assert np.linalg.eigvalsh(state)[0] > -1e-13
    assert np.trace(state) == pytest.approx(1, abs=1e-13)
    assert moved < size**1.5 * (10.0**-digits + 1e-7)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (np.eye(4), r"sigma is not a state: its trace is 4\. .* 1\.5 .*--repair.*nearest_state"),
        (np.diag([1.2, -0.2, 0, 0]), r"negative eigenvalues down to -0\.2"),
        (np.eye(4) / 4 + np.eye(4, k=1), "not Hermitian"),
        (np.zeros((4, 4)), "trace is 0"),
        (-np.eye(4) / 4, "trace is -1"),
        (np.full((4, 4), 1e308), "above 1e150"),
        (np.zeros(4), "zero vector"),
        ([1, np.nan, 0, 0], "NaN"),
        (np.diag([np.inf, 0, 0, 0]), "infinity"),
        (np.ones((2, 3)), r"shape is \(2, 3\)"),
        (np.ones((2, 4, 4)), "one ket or square matrix"),
        ([[1, 0], [0]], "rectangular"),
        (["a", "b"], "numbers"),
        ({"a": 1}, "numbers"),
        (None, "sigma must be"),
        ([], "dimension 2 or more"),
        ([1, 0], "rho has dimension 4, but sigma has 2"),
        (np.broadcast_to(0.0, (10**5, 10**5)), "limit is 4096"),
        (qutip.to_super(qutip.sigmax()), "QuTiP super"),
        (QuantumCircuit(40), "limit"),
    ],
)
def test_refusals_name_the_argument_and_the_defect(value, message):
    with pytest.raises(qc.InputError, match=message):
        qc.w1(KET, value)


def test_a_refusal_names_the_place_in_a_stack():
    stack = np.tile(PROJECTOR, (2, 3, 1, 1))
    stack[1, 2] *= 2
    with pytest.raises(qc.InputError, match=r"rho\[1, 2\] is not a state"):
        qc.purity(stack)


def test_nearest_state_goes_any_distance():
    np.testing.assert_allclose(qc.nearest_state(4 * PROJECTOR), PROJECTOR, atol=1e-15)
    with pytest.raises(qc.InputError, match="trace 0"):
        qc.nearest_state(np.diag([1, -1]))


def test_qubit_zero_is_site_zero_in_both_libraries():
    circuit = QuantumCircuit(3)
    circuit.x(0)
    from_qutip = qutip.basis([2, 2, 2], [1, 0, 0])
    for from_qiskit in [circuit, Statevector(circuit), DensityMatrix(circuit)]:
        assert qc.w1(from_qiskit, from_qutip).upper == 0
    assert qc.lipschitz(SparsePauliOp("IIZ")).site == 0


def test_unequal_parties_do_not_swap():
    from_qiskit = Statevector.from_int(1 + 2 * 2, dims=(2, 3))
    result = qc.w1(from_qiskit, qutip.basis([2, 3], [1, 2]))
    assert (result.dims, result.upper) == ((2, 3), 0)


def test_given_dims_may_split_or_group_but_not_contradict():
    whole, parts = Statevector(np.eye(9)[1]), qutip.basis([2, 3], [0, 0])
    assert qc.w1(whole, whole, (3, 3)).dims == (3, 3)
    assert qc.w1("ghz:4", "w:4", (4, 4)).dims == (4, 4)
    with pytest.raises(qc.InputError, match="Give the local dimensions"):
        qc.w1(whole, whole)
    with pytest.raises(qc.InputError, match="contradict"):
        qc.w1(parts, parts, (3, 2))
    with pytest.raises(qc.InputError, match="different sites"):
        qc.w1(parts, qutip.basis([3, 2], [0, 0]))


@pytest.mark.parametrize("dims", [(2, 3), (), (4, 1), (2.5, 2), "22", (-2, -2)])
def test_bad_dims(dims):
    with pytest.raises(qc.InputError, match="dims"):
        qc.w1(KET, KET, dims)


def test_a_square_array_is_never_a_stack_of_kets():
    with pytest.raises(qc.InputError, match=r"not Hermitian.*shape \(4, 4, 1\)"):
        as_states(qc.random_unitary(4, seed=0))


def test_a_list_of_rows_is_a_matrix_and_a_list_of_kets_a_stack():
    assert as_states(list(PROJECTOR)).shape == (4, 4)
    assert as_states(list(np.eye(2))).shape == (2, 2, 2)


def test_a_name_with_one_site_means_it():
    assert qc.w1("zero:1:4", "basis:3:4").value == pytest.approx(1)
    assert qc.w1(qutip.basis(4, 0), qutip.basis(4, 3)).value == pytest.approx(2)


def test_stabilizer_states():
    circuit = QuantumCircuit(2)
    circuit.x(0)
    assert qc.trace_distance(StabilizerState(circuit), "basis:10") < 1e-15


@pytest.mark.parametrize("size", [2, 5, 128, 129])
@pytest.mark.parametrize(("lowest", "is_moved"), [(0, False), (-3e-14, False), (-3e-13, True)])
def test_only_eigenvalues_beyond_round_off_are_repaired(size, lowest, is_moved):
    values = np.zeros(size)
    values[:2] = lowest, 1 - lowest
    rotation = qc.random_unitary(size, seed=size)
    stack = np.array([np.eye(size) / size, (rotation * values) @ rotation.conj().T])
    assert (validate(operands(stack, "rho")).repair_distance > 0).tolist() == [False, is_moved]
