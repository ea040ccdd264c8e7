import functools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qcaliper as qc
from qcaliper.wasserstein.sectors import common_sectors
from qcaliper.wasserstein.solver import normalise


def sectors_of(difference, dims):
    return common_sectors(normalise(difference[None])[0], dims, 1e-6)


def sizes(sectors):
    return sorted(np.unique(sectors.labels, return_counts=True)[1])


def matrix(name):
    return qc.nearest_state(name)


@st.composite
def symmetric_pairs(draw):
    """States that keep a random charge, exactly or modulo a number, and may be real."""
    dims = draw(st.sampled_from([(2, 2, 2, 2), (3, 2, 3), (4, 5), (17,)]))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    charges = functools.reduce(np.add.outer, [rng.integers(3, size=d) for d in dims]).ravel()
    charges %= draw(st.sampled_from([1, 2, 3, 100]))
    states = qc.random_state(dims, rank=draw(st.sampled_from([1, None])), count=2, seed=rng)
    states *= charges[:, None] == charges
    return dims, rng, states.real if draw(st.booleans()) else states


def hiding_the_symmetry(operators, dims, rng):
    local = functools.reduce(np.kron, [qc.random_unitary(d, seed=rng) for d in dims])
    return local @ operators @ local.conj().T


@pytest.mark.parametrize(
    ("first", "second", "expected", "is_real"),
    [
        ("w:4", "mixed:4", [1, 1, 4, 4, 6], True),
        ("ghz:4", "w:4", [2, 4, 4, 6], True),
        ("ghz-minus:4", "zero:4", [1] * 14 + [2], True),
        ("basis:0110", "mixed:4", [1] * 16, True),
        ("plus:4", "zero:4", [16], True),
        ("cluster:3:3", "zero:3:3", [27], False),
    ],
)
def test_known_sectors(first, second, expected, is_real):
    dims = qc.w1(first, second, max_iterations=1).dims
    found = sectors_of(matrix(first) - matrix(second), dims)
    assert (sizes(found), found.is_real) == (expected, is_real)
    assert sorted(found.blocks[found.blocks >= 0]) == list(range(math.prod(dims)))


@given(symmetric_pairs())
def test_w1_is_that_of_the_same_pair_with_its_symmetry_hidden(system):
    dims, rng, pair = system
    reduced, whole = (
        qc.w1(*each, dims, tol=1e-4) for each in (pair, hiding_the_symmetry(pair, dims, rng))
    )
    assert reduced.converged
    assert max(reduced.lower, whole.lower) <= min(reduced.upper, whole.upper)


@given(symmetric_pairs())
def test_so_is_the_lipschitz_constant(system):
    dims, rng, (observable, _) = system
    hidden = hiding_the_symmetry(observable, dims, rng)
    reduced, whole = (qc.lipschitz(each, dims, tol=1e-4) for each in (observable, hidden))
    assert reduced.converged
    assert max(reduced.lower, whole.lower) <= min(reduced.upper, whole.upper) * (1 + 1e-12)


@pytest.mark.parametrize("dims", [(2, 2, 2, 2), (40,)])
@pytest.mark.parametrize("size", 10.0 ** np.arange(-17, -4, 2))
def test_a_symmetry_that_is_broken_by_little_leaves_the_proofs_whole(dims, size):
    rng, levels = np.random.default_rng(0), math.prod(dims)
    rho, sigma = map(np.diag, rng.dirichlet(np.full(levels, 5), 2))
    noise = qc.random_state(dims, seed=rng)
    broken = rho + size * (noise - np.diag(noise.diagonal()))
    exact, constant = qc.w1(broken, sigma, dims, tol=1e-10), qc.lipschitz(broken, dims, tol=1e-10)
    for tol in (1e-6, 1e-2):
        for found in qc.w1(broken, sigma, dims, tol=tol), qc.w1_batch(broken, sigma, dims, tol=tol):
            assert found.converged
            assert max(found.lower, exact.lower) <= min(found.upper, exact.upper)
        rough = qc.lipschitz(broken, dims, tol=tol)
        assert constant.lower <= rough.upper <= rough.lower / (1 - tol)


@pytest.mark.parametrize("size", [1e-8, 1e-6, 1e-5])
@pytest.mark.parametrize("dims", [(16,), (4, 4)])
def test_a_rough_lipschitz_constant_of_a_nearly_diagonal_observable(dims, size):
    observable = np.diag(np.arange(16) ** 2 / 225) + size * (1 - np.eye(16))
    rough, exact = (qc.lipschitz(observable, dims, tol=tol) for tol in (0.1, 1e-8))
    assert rough.lower <= exact.value <= rough.upper


def test_round_off_does_not_hide_the_symmetry_of_close_states():
    difference = 1e-4 * (matrix("w:4") - matrix("mixed:4"))
    noise = 1e-16 * qc.random_state(16, seed=0)
    assert sectors_of(difference + noise, (2,) * 4) == sectors_of(difference, (2,) * 4)


def test_a_pair_in_a_batch_has_the_sectors_that_it_has_alone():
    rhos = [*map(matrix, ["w:4", "ghz:4", "plus:4", "dicke:4:2"]), qc.random_state(16, seed=0)]
    together = qc.w1_batch(rhos, "mixed:4")
    assert together.lower.tolist() == [qc.w1(rho, "mixed:4").lower for rho in rhos]


def test_blocks_too_large_for_the_lanes():
    levels = np.arange(260)
    pair = qc.random_state(260, count=2, seed=0) * (levels[:, None] % 2 == levels % 2)
    assert qc.w1(*pair, 260).value == pytest.approx(qc.trace_distance(*pair), rel=1e-6)


def test_eight_qubits_against_the_closed_forms():
    assert qc.w1("w:8", "zero:8").value == pytest.approx((1 + math.sqrt(8)) / 2, rel=1e-6)
    assert qc.w1("ghz:8", "zero:8").value == pytest.approx(3.5 + math.sqrt(0.5), rel=1e-6)
