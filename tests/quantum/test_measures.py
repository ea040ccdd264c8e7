import math

import numpy as np
import pytest
import qutip
from hypothesis import given
from hypothesis import strategies as st

import qcaliper as qc

seeds = st.integers(0, 2**32)


@given(seeds)
def test_full_rank_states_against_qutip(seed):
    rho, sigma = qc.random_state(6, count=2, seed=seed)
    a, b = qutip.Qobj(rho), qutip.Qobj(sigma)
    assert qc.trace_distance(rho, sigma) == pytest.approx(qutip.tracedist(a, b))
    assert qc.root_fidelity(rho, sigma) == pytest.approx(qutip.fidelity(a, b))
    assert qc.von_neumann_entropy(rho) == pytest.approx(qutip.entropy_vn(a, 2))
    assert qc.relative_entropy(rho, sigma, base=math.e) == pytest.approx(
        qutip.entropy_relative(a, b)
    )
    assert qc.renyi_entropy(rho, 2) == pytest.approx(-math.log2(a.purity()))


@given(seeds, st.integers(2, 32))
def test_pure_states_to_full_precision(seed, size):
    kets = qc.random_ket(size, count=2, seed=seed)
    rho, sigma = (np.outer(ket, ket.conj()) for ket in kets)
    overlap = abs(np.vdot(*kets)) ** 2
    assert qc.fidelity(rho, sigma) == pytest.approx(overlap, abs=1e-14)
    assert qc.fidelity(rho, np.eye(size) / size) == pytest.approx(1 / size, abs=1e-14)
    assert qc.trace_distance(rho, sigma) == pytest.approx(math.sqrt(1 - overlap), abs=1e-13)
    for order in [0, 0.5, 1, 2, 1e6, math.inf]:
        assert qc.renyi_entropy(rho, order) == pytest.approx(0, abs=1e-13)
    assert qc.relative_entropy(rho, rho) == pytest.approx(0, abs=1e-13)
    assert qc.relative_entropy(rho, sigma) == math.inf


def test_nearly_singular_states():
    small = 1e-12
    rho, sigma = np.diag([1 - small, small]), np.diag([small, 1 - small])
    assert qc.root_fidelity(rho, sigma) == pytest.approx(2e-6, rel=1e-9)
    assert qc.relative_entropy(rho, sigma) == pytest.approx(-math.log2(small))
    assert qc.von_neumann_entropy(np.diag([1 + 1e-15, -1e-15])) == 0


@pytest.mark.parametrize("order", [0, 0.5, 1, 3, 2000, math.inf])
def test_flat_spectra_have_one_entropy(order):
    assert qc.renyi_entropy(np.diag([1, 1, 1, 0]) / 3, order, base=3) == pytest.approx(1)


@pytest.mark.parametrize("measure", [qc.trace_distance, qc.fidelity, qc.relative_entropy])
def test_stacks_broadcast(measure):
    rhos, sigma = qc.random_state(3, count=4, seed=0), qc.random_state(3, seed=1)
    np.testing.assert_allclose(measure(rhos, sigma), [measure(rho, sigma) for rho in rhos])
    with pytest.raises(qc.InputError, match="different shapes"):
        measure(rhos, rhos[:3])


def test_partial_trace_keeps_sites_in_the_order_asked():
    a, b, c = (qc.random_state(d, seed=d) for d in (2, 3, 4))
    state = np.kron(np.kron(a, b), c)
    np.testing.assert_allclose(qc.partial_trace(state, [2, 0], (2, 3, 4)), np.kron(c, a))
    entangled = qutip.Qobj(qc.random_state(24, seed=0), dims=[[2, 3, 4]] * 2)
    np.testing.assert_allclose(qc.partial_trace([entangled] * 2, 1)[1], entangled.ptrace(1).full())
    for keep in [[0, 0], [3], [-1]]:
        with pytest.raises(qc.InputError, match="keep"):
            qc.partial_trace(entangled, keep)


@pytest.mark.parametrize("offset", [-1e-16, 2e-16, 1e-12, -1e-9])
def test_renyi_is_continuous_at_order_one(offset):
    rho = qc.random_state(8, rank=5, seed=0)
    assert qc.renyi_entropy(rho, 1 + offset) == pytest.approx(qc.von_neumann_entropy(rho), 1e-8)


@pytest.mark.parametrize("order", [0.89, 0.91, 1.09, 1.11])
def test_renyi_near_order_one(order):
    expected = math.log2(0.3**order + 0.7**order) / (1 - order)
    assert qc.renyi_entropy(np.diag([0.3, 0.7, 0]), order) == pytest.approx(expected, 1e-12)
