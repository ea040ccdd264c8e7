import itertools
import math

import numpy as np
import pytest

import qcaliper as qc

X, Z = np.array([[0, 1], [1, 0]]), np.diag([1, -1])


@pytest.mark.parametrize(
    ("observable", "dims", "value"),
    [
        (Z, None, 2),
        (np.kron(X, Z), None, 2),
        (np.kron(Z, np.eye(2)) + 3 * np.kron(np.eye(2), X), None, 6),
        (np.kron(np.eye(3), np.diag([0, 1, 5])) + 1e6 * np.eye(9), (3, 3), 5),
        (1e15 * np.eye(4) + np.kron(Z, np.eye(2)) / 2, None, 1),
        (1e-30 * np.kron(X, X), None, 2e-30),
        (0.3 * np.eye(9), (3, 3), 0),
        (np.zeros((4, 4)), None, 0),
    ],
)
def test_closed_forms(observable, dims, value):
    result = qc.lipschitz(observable, dims)
    assert result.converged
    assert result.value == pytest.approx(value, rel=1e-6, abs=0)


@pytest.mark.parametrize("dims", [(2, 2, 2), (3, 4), (9, 8)])
def test_diagonal_observables_give_the_classical_constant(dims):
    values = np.random.default_rng(0).normal(size=dims)
    steps = [np.ptp(values, axis=site).max() for site in range(len(dims))]
    result = qc.lipschitz(np.diag(values.ravel()), dims)
    assert result.lower - 1e-12 <= max(steps) <= result.upper + 1e-12
    assert result.site == np.argmax(steps)
    np.testing.assert_allclose(result.per_site, steps, rtol=2e-6)


@pytest.mark.parametrize(("dims", "seed"), list(itertools.product([(2, 2, 2), (2, 3)], range(3))))
def test_duality_with_w1(dims, seed):
    optimal = qc.w1(*qc.random_state(dims, count=2, seed=seed), dims).observable
    assert qc.lipschitz(optimal, dims).value == pytest.approx(1, rel=3e-6)

    result = qc.lipschitz(qc.random_state(dims, seed=seed), dims)
    mixed = np.eye(math.prod(dims)) / math.prod(dims)
    attained = qc.w1(mixed + 0.05 * result.witness, mixed, dims)
    assert attained.value == pytest.approx(0.05, rel=2e-6)


def test_a_limit_gives_a_wider_bracket():
    observable = qc.random_state(16, seed=0)
    early, final = qc.lipschitz(observable, max_iterations=1), qc.lipschitz(observable)
    assert not early.converged
    assert early.lower < final.lower < final.upper < early.upper


@pytest.mark.parametrize(
    ("value", "message"),
    [([[0, 1], [0, 0]], "Hermitian"), ([[1e7, 1], [0, 1e7]], "Hermitian"), ([1, 0], "vector")],
)
def test_refusals(value, message):
    with pytest.raises(qc.InputError, match=message):
        qc.lipschitz(value)
