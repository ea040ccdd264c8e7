import itertools
import math

import numpy as np
import pytest
from scipy.optimize import linprog

import qcaliper as qc
from benchmarks import peers


def assert_brackets(result, value, slack=1e-12):
    assert result.converged
    assert result.upper - result.lower <= 1.000001e-6 * result.upper
    assert result.lower - slack <= value <= result.upper + slack


@pytest.mark.parametrize(
    ("rho", "sigma", "value"),
    [
        ("zero:1", "plus:1", math.sqrt(0.5)),
        ("basis:01101", "basis:11000", 3),
        ("basis:012:3", "basis:210:3", 2),
        ("bell", "mixed:2", 3 / 4),
        ("bell:3", "mixed:2:3", 8 / 9),
        ("bell:9", "mixed:2:9", 80 / 81),
        ("ghz:3", "mixed:3", 0.875),
        ("ghz:4", "mixed:4", 1.3125),
    ],
)
def test_closed_forms(rho, sigma, value):
    assert_brackets(qc.w1(rho, sigma), value)


@pytest.mark.parametrize("n", range(2, 7))
def test_ghz_and_w_states(n):
    assert_brackets(qc.w1(f"ghz:{n}", f"ghz-minus:{n}"), 1)
    assert_brackets(qc.w1(f"ghz:{n}", f"zero:{n}"), (n - 1) / 2 + math.sqrt(0.5))
    assert_brackets(qc.w1(f"w:{n}", f"zero:{n}"), (1 + math.sqrt(n)) / 2)


@pytest.mark.parametrize("dims", [(5,), (2, 2, 2, 2), (3, 2, 4), (2, 40)])
@pytest.mark.parametrize("rank", [1, None])
def test_product_states_add_their_sites_distances(dims, rank):
    rho, sigma = qc.random_product_state(dims, rank=rank, count=2, seed=0)
    sites = [
        qc.trace_distance(qc.partial_trace(rho, i, dims), qc.partial_trace(sigma, i, dims))
        for i in range(len(dims))
    ]
    result = qc.w1(rho, sigma, dims)
    assert_brackets(result, sum(sites))
    np.testing.assert_allclose(result.marginal_distances, sites)
    np.testing.assert_allclose(result.per_site, sites, atol=1e-5)


@pytest.mark.parametrize("dims", [(2, 2, 2, 2), (3, 2, 3)])
def test_diagonal_states_give_classical_transport(dims):
    size = math.prod(dims)
    p, q = np.random.default_rng(0).dirichlet(np.ones(size), 2)
    words = np.array(list(itertools.product(*map(range, dims))))
    hamming = (words[:, None] != words).sum(axis=-1)
    margins = np.vstack([np.kron(np.eye(size), np.ones(size)), np.tile(np.eye(size), size)])
    transport = linprog(hamming.ravel(), A_eq=margins, b_eq=np.concatenate([p, q])).fun
    assert_brackets(qc.w1(np.diag(p), np.diag(q), dims), transport, slack=1e-9)


def degenerate(dims, seed):
    size = math.prod(dims)
    columns = qc.random_unitary(dims, seed=seed)[:, : size // 2]
    return columns @ columns.conj().T / (size // 2)


FAMILIES = {
    "full rank": lambda dims, seed: qc.random_state(dims, seed=seed),
    "pure": lambda dims, seed: qc.random_state(dims, rank=1, seed=seed),
    "low rank": lambda dims, seed: qc.random_state(dims, rank=2, seed=seed),
    "real": lambda dims, seed: qc.random_state(dims, rank=2, seed=seed).real,
    "product": lambda dims, seed: qc.random_product_state(dims, seed=seed),
    "diagonal": lambda dims, seed: np.diag(qc.random_state(dims, rank=1, seed=seed).diagonal()),
    "degenerate": degenerate,
}


@pytest.mark.parametrize("dims", [(2, 2), (2, 2, 2), (3, 3), (2, 3, 2)])
@pytest.mark.parametrize("family", FAMILIES)
def test_against_a_general_solver(family, dims):
    rho, sigma = (FAMILIES[family](dims, seed) for seed in (1, 2))
    assert_brackets(qc.w1(rho, sigma, dims), peers.w1(rho, sigma, dims, tol=1e-9)[0], slack=2e-8)
