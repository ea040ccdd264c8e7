import functools
import multiprocessing
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qcaliper as qc
from qcaliper.runtime import progress

SLACK = 1e-12


@st.composite
def systems(draw, count):
    """Local dimensions, a generator, and states of any rank on those sites."""
    dims = tuple(draw(st.lists(st.integers(2, 3), min_size=1, max_size=3)))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    ranks = [draw(st.sampled_from([1, 2, None])) for _ in range(count)]
    return dims, rng, *(qc.random_state(dims, rank=rank, seed=rng) for rank in ranks)


def assert_overlap(first, second):
    assert first.lower <= second.upper + SLACK
    assert second.lower <= first.upper + SLACK


@given(systems(3))
def test_metric_axioms_and_trace_distance_bounds(system):
    dims, _, a, b, c = system
    ab = qc.w1(a, b, dims)
    assert_overlap(ab, qc.w1(b, a, dims))
    assert 0 < ab.lower <= qc.w1(a, c, dims).upper + qc.w1(c, b, dims).upper
    assert max(ab.trace_distance, ab.marginal_distances.sum()) <= ab.upper + SLACK
    assert ab.lower <= len(dims) * ab.trace_distance


@given(systems(2))
def test_invariance_under_local_unitaries_and_permutations(system):
    dims, rng, *pair = system
    local = functools.reduce(np.kron, [qc.random_unitary(d, seed=rng) for d in dims])
    order = rng.permutation(len(dims))
    moved = [qc.partial_trace(local @ state @ local.conj().T, order, dims) for state in pair]
    assert_overlap(qc.w1(*pair, dims), qc.w1(*moved, [dims[site] for site in order]))


@given(systems(2))
def test_pairs_a_billionth_apart_keep_their_relative_accuracy(system):
    dims, _, rho, tau = system
    close = qc.w1(rho, rho + 1e-9 * (tau - rho), dims)
    assert close.converged
    assert close.value == pytest.approx(1e-9 * qc.w1(rho, tau, dims).value, rel=5e-6, abs=0)


@given(systems(1))
def test_identical_states(system):
    dims, _, rho = system
    result = qc.w1(rho, rho, dims)
    assert (result.lower, result.upper, result.converged) == (0, 0, True)


@given(systems(1))
def test_states_that_differ_by_round_off(system):
    dims, rng, rho = system
    ket = qc.random_ket(dims, seed=rng)
    assert qc.w1(ket, np.outer(ket, ket.conj()), dims).upper < 1e-14
    assert qc.w1(rho, rho * (1 + 2e-16), dims).upper < 1e-14


@pytest.mark.parametrize("size", [1e-100, 1e-300, 1e-320])
def test_differences_whose_squares_underflow(size):
    sigma = np.eye(4) / 4
    sigma[0, 3] = sigma[3, 0] = size
    assert qc.w1("mixed:2", sigma).value == pytest.approx(size, rel=1e-2, abs=0)


def test_the_proofs_are_what_the_docs_say():
    rho, sigma = qc.random_state(6, count=2, seed=0)
    result = qc.w1(rho, sigma, (2, 3))
    parts = result.decomposition.reshape(2, 2, 3, 2, 3)
    np.testing.assert_allclose(result.decomposition.sum(axis=0), rho - sigma, atol=1e-14)
    np.testing.assert_allclose(np.einsum("iaib", parts[0]), 0, atol=1e-14)
    np.testing.assert_allclose(np.einsum("aibi", parts[1]), 0, atol=1e-14)
    assert np.linalg.svd(result.decomposition)[1].sum() / 2 == pytest.approx(result.upper, 1e-11)
    assert np.trace(result.observable @ (rho - sigma)) == pytest.approx(result.lower, 1e-11)
    first, second = result.site_terms
    np.testing.assert_allclose(first, np.kron(np.eye(2), first[:3, :3]), atol=1e-14)
    np.testing.assert_allclose(second, np.kron(second[::3, ::3], np.eye(3)), atol=1e-14)
    assert np.linalg.norm(result.observable - result.site_terms, 2, (1, 2)).max() <= 0.5


@pytest.mark.parametrize("dims", [(2, 2, 2, 2), (9, 8)])
@pytest.mark.parametrize("limit", [{"max_iterations": 1}, {"max_iterations": 7}, {"time_limit": 0}])
def test_limits_give_a_wider_bracket(dims, limit):
    rho, sigma = qc.random_ket(dims, count=2, seed=0)
    early, later = qc.w1(rho, sigma, dims, **limit), qc.w1(rho, sigma, dims, tol=1e-3)
    assert not early.converged
    assert early.iterations == limit.get("max_iterations", 1)
    assert early.trace_distance - 1e-11 <= early.lower < later.lower < later.upper < early.upper


def test_the_tightest_tolerance():
    result = qc.w1(*qc.random_state(8, count=2, seed=0), tol=1e-10)
    assert result.converged
    assert result.upper - result.lower <= 1.001e-10 * result.upper


@pytest.mark.parametrize(
    "option",
    [{"tol": 0}, {"tol": np.nan}, {"max_iterations": 0}, {"time_limit": -1}, {"workers": 0}],
)
def test_bad_options(option):
    with pytest.raises(qc.InputError, match=next(iter(option))):
        qc.w1("ghz:2", "w:2", **option)


def test_too_large_a_pair_is_refused():
    with pytest.raises(qc.InputError, match="limit is 2048"):
        qc.w1("ghz:12", "w:12")


def test_repairs_are_reported():
    result = qc.w1(np.diag([1.02, -0.02]), "basis:1")
    assert result.repair_distance == pytest.approx((0.02, 0))
    assert result.value == pytest.approx(1)


def test_repair_takes_the_nearest_state_however_far():
    with pytest.raises(qc.InputError, match="not a state"):
        qc.w1(np.diag([3, 0]), "basis:1")
    for function in (qc.w1, qc.w1_batch):
        result = function(np.diag([3, 0]), "basis:1", repair=True)
        np.testing.assert_allclose(np.ravel(result.repair_distance), [1, 0])
        assert result.value == pytest.approx(1)


def test_progress_goes_to_stderr(monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    pair = qc.random_ket(32, count=2, seed=0)
    qc.w1(*pair, progress=False)
    assert capsys.readouterr() == ("", "")
    qc.w1(*pair)
    qc.w1_batch(pair, pair[::-1])
    out, err = capsys.readouterr()
    assert not out
    assert "W1: iteration" in err
    assert "of 2 pairs" in err


def solve(seed):
    rhos, sigmas = qc.random_state(8, count=20, seed=seed).reshape(2, 10, 8, 8)
    return qc.w1(rhos[0], sigmas[0]).upper, *qc.w1_batch(rhos, sigmas).upper


def test_calls_from_threads():
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(solve, range(12))) == [solve(seed) for seed in range(12)]


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_call_from_a_forked_child():
    """In a process of its own, because other tests load libraries that cannot be forked."""
    code = """
import multiprocessing, qcaliper as qc
def solve(seed):
    return qc.w1_batch(*qc.random_state(8, count=2, seed=seed), workers=2).value.tolist()
expected = solve(0)
with multiprocessing.get_context("fork").Pool(1) as pool:
    assert pool.apply(solve, [0]) == expected
"""
    assert subprocess.run([sys.executable, "-c", code], timeout=120, check=False).returncode == 0
