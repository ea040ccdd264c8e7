import math

import numpy as np
import pytest

import qcaliper as qc
from benchmarks.cvxpy_peers import total_trace
from tests.steering.examples import locally_changed, random_assemblage, random_povms


@pytest.mark.parametrize(
    "sigma",
    [
        random_assemblage((3, 3), 2, rank=3),
        random_assemblage((2, 2), 4, rank=2),
        random_assemblage((2, 3), 3, rank=3),
        qc.assemblage("isotropic:2:0.95", random_povms(2, 2, 3, seed=0)),
    ],
)
def test_against_cvxpy(sigma):
    weight, robustness = qc.steering_weight(sigma), qc.steering_robustness(sigma)
    assert weight.converged
    assert robustness.converged
    assert weight.value == pytest.approx(1 - total_trace(sigma, -1, 1e-9), abs=2e-6)
    assert robustness.value == pytest.approx(total_trace(sigma, 1, 1e-9) - 1, abs=2e-6)


@pytest.mark.parametrize("visibility", [0.3, 0.7, 1])
def test_noisy_pauli_measurements(visibility):
    sigma, root = qc.assemblage(f"isotropic:2:{visibility}", qc.mub_measurements(2)), math.sqrt(3)
    excess = max(root * visibility - 1, 0)
    assert qc.steering_weight(sigma).value == pytest.approx(excess / (root - 1), abs=1e-6)
    assert qc.steering_robustness(sigma).value == pytest.approx(excess / (root + 1), abs=1e-6)


def test_a_pure_entangled_state_has_weight_one():
    assert qc.steering_weight(random_assemblage(rank=1)).lower == pytest.approx(1, abs=1e-6)


def test_singular_members():
    """A product in an orthogonal subspace adds its own weight to the model, and no more."""
    rho = np.diag([0] * 8 + [0.3])
    rho[np.ix_([0, 4], [0, 4])] = 0.35
    bases = [np.eye(3), [[0.6, 0.8, 0], [0.8, -0.6, 0], [0, 0, 1]]]
    weight = qc.steering_weight(qc.assemblage(rho, qc.basis_measurements(bases)))
    assert (weight.converged, weight.value) == (True, pytest.approx(0.7, abs=1e-6))


@pytest.mark.parametrize("seed", range(6))
def test_brackets_close_on_low_rank_states(seed):
    rho = locally_changed(qc.random_state(9, rank=2, seed=seed), (3, 3), seed)
    measurements = [*qc.random_measurements(3, 2, seed=seed), [np.eye(3)]]
    for quantity in (qc.steering_weight, qc.steering_robustness):
        result = quantity(qc.assemblage(rho, measurements))
        assert 0 < result.lower <= result.upper < result.lower + 2e-5


@pytest.mark.parametrize("rank", [1, 2, 3])
def test_products_have_none(rank):
    rho = qc.random_product_state((3, 3), rank=rank, seed=rank)
    sigma = qc.assemblage(rho, qc.mub_measurements(3))
    assert qc.steering_weight(sigma).upper < 1e-6
    assert qc.steering_robustness(sigma).upper < 1e-6


@pytest.mark.parametrize("seed", range(10))
def test_pure_states_in_single_precision(seed):
    rho = qc.random_state((2, 3), rank=1, seed=seed).astype(np.complex64)
    weight = qc.steering_weight(qc.assemblage(rho, qc.mub_measurements(2, 2)))
    assert 0.99 < weight.lower <= weight.upper <= 1


def test_faint_entanglement_keeps_its_weight_in_the_bracket():
    assert qc.steering_weight(qc.assemblage([1, 0, 0, 1e-7], qc.mub_measurements(2))).upper == 1
