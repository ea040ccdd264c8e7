import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qcaliper as qc

ROOT2 = math.sqrt(2)


def assert_closed_on(result, value):
    assert result.converged
    assert result.lower - 1e-12 <= value <= result.upper + 1e-12
    assert result.upper - result.lower < 1e-4


@pytest.mark.parametrize(
    ("gate", "value"),
    [
        ("cnot", ROOT2),
        ("cz", ROOT2),
        ("cs", 1),
        ("cphase:0.3", ROOT2 * math.sin(0.15)),
        ("cphase:-3pi/4", ROOT2 * math.sin(3 * math.pi / 8)),
        ("swap", 2),
        ("toffoli", math.sqrt(3)),
        ("rotation:xx:0.7", 2 * math.sin(0.35)),
        ("t", math.sin(math.pi / 8)),
        ("pauli:xiyz", 3),
        ("identity:3", 0),
    ],
)
def test_gates_against_the_identity(gate, value):
    assert_closed_on(qc.gate_distance(gate, "identity"), value)


@pytest.mark.parametrize(
    ("gate", "w1", "trace_distance"),
    [
        ("cnot", 1.11803, 0.86603),
        ("cz", 1.11803, 0.86603),
        ("cs", 0.79057, 0.61237),
        ("swap", 1.92669, 0.86603),
    ],
)
def test_choi_states(gate, w1, trace_distance):
    result = qc.choi_distance("identity", gate)
    assert (result.value, result.trace_distance) == pytest.approx((w1, trace_distance), abs=1e-5)


@pytest.mark.parametrize("p", [1e-7, 0.01, 0.5])
def test_joint_flips_have_their_probability_as_their_rate(p):
    cnot = qc.named_gate("cnot")
    channel = [(1 - p, cnot), (p, qc.named_gate("pauli:xx") @ cnot)]
    result = qc.gate_error_rate("cnot", channel)
    assert (result.lower, result.upper) == pytest.approx((p, p), rel=1e-5)


@pytest.mark.parametrize(
    ("gate", "noise", "rate"),
    [
        ("toffoli", "bit-flip:0.02", 0.02),
        ("cz", "phase-flip:0.02@1", 0.01),
        ("cz", "amplitude-damping:0.1", 0.1),
        ("swap", "z-rotation:0.2", math.sin(0.1)),
        ("h", "depolarising:0.1", 0.05),
        ("cnot", "depolarizing:0.1@0", 0.0375),
        ("identity:4", "x-rotation:pi:0.1@1,3", 0.05),
    ],
)
def test_named_noise(gate, noise, rate):
    assert_closed_on(qc.gate_error_rate(gate, noise), rate)


def test_a_gate_spreads_the_errors_before_it():
    assert_closed_on(
        qc.gate_error_rate("cnot", qc.noisy_gate("cnot", "bit-flip:0.1@0", before=True)), 0.1
    )
    assert_closed_on(
        qc.gate_error_rate("cnot", qc.noisy_gate("cnot", "bit-flip:0.1@1", before=True)), 0.05
    )


def test_a_bracket_that_cannot_close():
    result = qc.gate_distance("identity:2", "joint-depolarising:1")
    assert not result.converged
    assert (result.lower, result.upper) == pytest.approx((1, 1.125), abs=5e-3)


@settings(max_examples=8)
@given(st.integers(0, 2**32))
def test_the_worst_input_attains_the_lower_bound_and_beats_sampling(seed):
    u, v = qc.random_unitary(4, count=2, seed=seed)
    result, kets = qc.gate_distance(u, v), qc.random_ket(4, count=500, seed=seed)
    attained = qc.w1(u @ result.state, v @ result.state)
    assert attained.value == pytest.approx(result.lower, rel=1e-4)
    assert qc.w1_batch(kets @ u.T, kets @ v.T).lower.max() <= result.lower
    assert result.upper < 1.06 * result.lower
    assert qc.gate_distance(v, 1j * u).lower == pytest.approx(result.lower, rel=1e-4)


def test_qudits():
    shift = np.kron(np.eye(2), np.roll(np.eye(3), 1, axis=0))
    assert_closed_on(qc.gate_distance(shift, "identity", (2, 3)), 1)
    assert_closed_on(qc.gate_distance(np.eye(9), "depolarising:0.9@1", (3, 3)), 0.8)


def test_five_qubits():
    cz_on_1_and_3 = np.diag([-1.0 if k & 0b01010 == 0b01010 else 1.0 for k in range(32)])
    assert_closed_on(qc.gate_distance(cz_on_1_and_3, "identity"), ROOT2)


def test_large_gates_get_a_cheaper_bound():
    sign = np.diag([1.0] * 15 + [np.exp(0.2j)])
    result = qc.gate_distance(sign, "identity")
    assert result.lower == pytest.approx(2 * math.sin(0.1), rel=1e-4)
    assert result.upper == pytest.approx(4 * math.sin(0.1))
    paulis = [(0.9, "identity:4"), (0.06, "pauli:xxii"), (0.04, "pauli:ixxx")]
    assert_closed_on(qc.gate_distance("identity", paulis), 0.24)


@pytest.mark.parametrize("limit", [{"time_limit": 0}, {"max_iterations": 1}])
def test_limits_give_a_wider_bracket(limit):
    early = qc.gate_distance("cnot", "identity", **limit)
    assert not early.converged
    assert early.lower <= ROOT2 < early.upper
