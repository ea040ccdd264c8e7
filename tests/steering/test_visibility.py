import copy
import itertools
import math
from multiprocessing.reduction import ForkingPickler

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qcaliper as qc
from benchmarks import peers
from tests.steering.examples import locally_changed, random_assemblage, random_povms


@pytest.mark.parametrize(
    ("d", "measurements", "value"),
    [
        (3, qc.mub_measurements(3, 2), 0.683013),
        (3, qc.mub_measurements(3, 3), 0.568579),
        (3, qc.mub_measurements(3), 0.481763),
        (2, qc.mub_measurements(2, 2), 1 / math.sqrt(2)),
        (2, qc.platonic_measurements("octahedron"), 1 / math.sqrt(3)),
        (2, qc.platonic_measurements("cube"), 1 / math.sqrt(3)),
        (2, qc.platonic_measurements("icosahedron"), 0.539345),
        (2, qc.platonic_measurements("dodecahedron"), 0.523607),
        (4, qc.mub_measurements(4, 2), 2 / 3),
        (5, qc.mub_measurements(5, 2), (1 + 1 / (1 + math.sqrt(5))) / 2),
    ],
)
def test_maximally_entangled_states(d, measurements, value):
    result = qc.critical_visibility(qc.assemblage(f"bell:{d}", measurements))
    assert result.converged
    assert result.lower - 5e-7 <= value <= result.upper + 5e-7
    assert result.verdict == "steerable"


@pytest.mark.parametrize(
    "sigma",
    [
        random_assemblage(),
        random_assemblage(rank=1),
        random_assemblage(settings=4, rank=3),
        random_assemblage((2, 4), 4),
        random_assemblage((4, 2), 2, rank=2),
        qc.assemblage(qc.random_ket(6, seed=0), random_povms(2, 3, 4, seed=0)),
    ],
)
def test_against_a_general_solver(sigma):
    result, expected = qc.critical_visibility(sigma), peers.critical_visibility(sigma, tol=1e-9)[0]
    assert result.converged
    assert result.lower - 1e-7 <= expected <= result.upper + 1e-7


def test_the_proofs_hold_strategy_by_strategy():
    sigma = random_assemblage(rank=2)
    result, modelled = qc.critical_visibility(sigma), np.zeros(sigma.shape, complex)
    strategies = itertools.product(range(3), repeat=3)
    for answers, hidden in zip(strategies, result.hidden_states, strict=True):
        modelled[range(3), answers] += hidden
        assert np.linalg.eigvalsh(hidden)[0] >= 0
        assert np.linalg.eigvalsh(result.inequality[range(3), answers].sum(axis=0))[0] >= 0
    noise = sigma[0].sum(axis=0) / 3
    np.testing.assert_allclose(modelled, noise + result.lower * (sigma - noise), atol=1e-14)
    assert np.vdot(result.inequality, sigma).real < 0


@given(st.integers(0, 2**32))
def test_invariance_under_filters_relabelling_and_repeats(seed):
    rho, measurements = qc.random_state(9, rank=3, seed=seed), qc.random_measurements(3, 2, seed=1)
    expected = qc.critical_visibility(qc.assemblage(rho, measurements)).value
    local = np.kron(np.eye(3), qc.random_ket(3, count=3, seed=seed))
    filtered = local @ rho @ local.conj().T
    repeated = [measurements[1, ::-1], measurements[0], measurements[1]]
    changed = qc.critical_visibility(qc.assemblage(filtered / filtered.trace(), repeated))
    assert changed.value == pytest.approx(expected, rel=2e-6)


def test_outcomes_that_never_occur():
    padded = np.pad(qc.mub_measurements(2), [(0, 0), (0, 1), (0, 0), (0, 0)])
    for visibility in (0.5, 0.9):
        sigma = qc.assemblage(f"isotropic:2:{visibility}", padded)
        result = qc.critical_visibility(sigma)
        (expected, _) = peers.critical_visibility(sigma, tol=1e-9)
        assert result.value == pytest.approx(expected, rel=1e-6)
        assert (result.verdict == "steerable") == (visibility > 3**-0.5)


def test_a_singular_marginal():
    embedded = (np.eye(2, 3) @ qc.random_unitary(3, seed=0)).ravel()
    result = qc.critical_visibility(qc.assemblage(embedded, qc.mub_measurements(2)))
    assert result.converged
    assert result.value == pytest.approx(1 / math.sqrt(3), rel=1e-6)


def test_entanglement_below_round_off_is_not_called_unsteerable():
    sigma = qc.assemblage(np.diag([1, 1e-8, 1e-8]).ravel(), qc.mub_measurements(3))
    result, batch = qc.critical_visibility(sigma), qc.critical_visibility_batch([sigma])
    assert (result.verdict, result.converged, batch.converged[0]) == ("undecided", False, False)
    assert result.lower == batch.lower[0] == 0.25


def test_product_states_and_pure_noise():
    mubs = qc.mub_measurements(3)
    biased = np.kron(np.diag([0.5, 0.3, 0.2]), qc.random_state(3, seed=0))
    result = qc.critical_visibility(qc.assemblage(biased, mubs))
    assert (result.verdict, result.value) == ("unsteerable", pytest.approx(2.5, rel=1e-6))
    noise = qc.critical_visibility(qc.assemblage("mixed:2:3", mubs))
    assert (noise.lower, noise.upper, noise.verdict) == (math.inf, math.inf, "unsteerable")


@pytest.mark.parametrize("rounded", [lambda x: x, lambda x: x.round(3), np.complex64])
def test_rounding_never_makes_a_product_steerable(rounded):
    measurements = qc.random_measurements(3, 3, seed=0)
    for rho in qc.random_product_state((3, 3), rank=1, count=100, seed=0):
        for sigma in [
            qc.assemblage(rounded(rho), measurements),
            rounded(qc.assemblage(rho, measurements)),
            rounded(np.array(qc.assemblage(rho, measurements))),
        ]:
            assert qc.critical_visibility(sigma).verdict != "steerable"


def test_slight_signalling_is_projected_out_and_counts_against_the_margin():
    def measured(visibility):
        sigma = np.array(qc.assemblage(f"isotropic:2:{visibility}", qc.mub_measurements(2)))
        sigma[0, 0] += 0.01 * math.pi / 3 * np.diag([1, -1])
        return qc.critical_visibility(sigma)

    clear, marginal = measured(0.8), measured(0.575)
    assert 0.005 < clear.repair_distance <= 0.0105
    assert (clear.verdict, marginal.verdict) == ("steerable", "undecided")
    assert marginal.upper < 1


def test_a_stated_uncertainty_counts_both_ways():
    for visibility, verdict in [(0.6, "steerable"), (0.55, "unsteerable")]:
        sigma = qc.assemblage(f"isotropic:2:{visibility}", qc.mub_measurements(2))
        assert qc.critical_visibility(sigma, uncertainty=1e-4).verdict == verdict
        assert qc.critical_visibility(sigma, uncertainty=0.05).verdict == "undecided"


def test_limits_give_a_wider_bracket():
    sigma = random_assemblage(settings=5)
    final = qc.critical_visibility(sigma)
    for limit in [{"max_iterations": 3}, {"time_limit": 0}]:
        early = qc.critical_visibility(sigma, **limit)
        assert not early.converged
        assert early.lower < final.lower < final.upper < early.upper


def test_ten_settings_of_a_qutrit():
    sigma = qc.assemblage("bell:3", [*qc.mub_measurements(3)] * 2 + [*qc.mub_measurements(3, 2)])
    result = qc.critical_visibility(sigma)
    assert (len(result.hidden_states), result.converged) == (3**10, True)
    assert result.value == pytest.approx(0.481763, abs=1e-6)


def signalling():
    return [[np.diag([0.5, 0])] * 2, [np.diag([0, 0.5])] * 2]


@pytest.mark.parametrize(
    ("sigma", "message"),
    [
        (signalling(), "signals"),
        (3 * np.array(random_assemblage()), "sum to 3"),
        (np.full((2, 2, 2, 2), np.nan), "NaN"),
        (np.eye(4), "shape"),
        (np.zeros((12, 3, 2, 2)), "limit is 262,144"),
        (np.zeros((10**4, 2, 2, 2)), "limit is 262,144"),
        (np.zeros((2, 2, 6, 6)), "dimension 2 to 5"),
    ],
)
def test_refusals(sigma, message):
    with pytest.raises(qc.InputError, match=message):
        qc.critical_visibility(sigma)


def test_either_party_may_measure():
    rho = locally_changed(qc.random_state(6, rank=2, seed=0), (2, 3), 0)
    swapped, bases = qc.partial_trace(rho, [1, 0], (2, 3)), qc.mub_measurements(3)
    np.testing.assert_allclose(
        qc.assemblage(rho, bases, direction="B->A"), qc.assemblage(swapped, bases), atol=1e-15
    )


def test_an_assemblage_keeps_the_uncertainty_of_its_state():
    mubs = qc.mub_measurements(3)
    rough = qc.assemblage(qc.random_state(9, seed=0).round(3), mubs)
    exact = qc.assemblage("bell:3", mubs)
    for derived in [
        copy.deepcopy(rough),
        ForkingPickler.loads(ForkingPickler.dumps(rough)),
        (exact + rough) / 2,
        rough[:2],
    ]:
        assert qc.critical_visibility(derived).uncertainty > 0.005
    assert type(rough.sum()) is np.complex128


@pytest.mark.parametrize("seed", range(30))
def test_nearly_product_states(seed):
    product = qc.random_product_state((3, 3), rank=1, seed=seed)
    rho = product + 10.0 ** -(6 + seed % 9) * (qc.random_state(9, rank=1, seed=seed) - product)
    sigma = qc.assemblage(rho.astype(np.complex64) if seed % 2 else rho, qc.mub_measurements(3))
    for quantity in (qc.critical_visibility, qc.steering_weight, qc.steering_robustness):
        result = quantity(sigma)
        assert 0 <= result.lower <= result.upper
