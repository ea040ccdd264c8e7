import math

import numpy as np
import pytest
import qutip
from hypothesis import given
from hypothesis import strategies as st

import qcaliper as qc
from tests.steering.examples import locally_changed, one_way_state, steerable_ppt_state

THRESHOLDS = [
    (qc.isotropic_state, 2, 1 / 2),
    (qc.isotropic_state, 3, 5 / 12),
    (qc.isotropic_state, 4, 13 / 36),
    (qc.werner_state, 2, 1 / 2),
    (qc.werner_state, 3, 2 / 3),
    (qc.werner_state, 4, 3 / 4),
]


@pytest.mark.parametrize(("family", "d", "threshold"), THRESHOLDS)
@given(seed=st.integers(0, 2**32))
def test_either_side_of_the_thresholds(family, d, threshold, seed):
    for offset, verdict in [(-0.005, "unsteerable"), (0.005, "steerable")]:
        rho, exact = family(d, threshold + offset), threshold / (threshold + offset)
        for state in (rho, locally_changed(rho, (d, d), seed)):
            result = qc.steerability(state)
            assert result.verdict == verdict
            assert (result.lower, result.upper) == pytest.approx((exact, exact), rel=1e-6)


@pytest.mark.parametrize(
    ("d", "settings", "best_known"),
    [
        (3, 2, 0.66019),
        (3, 3, 0.52727),
        (3, 4, 0.48177),
        (3, 5, 0.4762),
        (2, 4, 0.55470),
        (2, 5, 0.54217),
        (2, 6, 0.52705),
    ],
)
def test_the_best_known_measurements(d, settings, best_known):
    result = qc.steerability(f"bell:{d}", settings=settings)
    assert result.measurements.shape == (settings, d, d, d)
    assert result.upper <= best_known + 1e-5
    again = qc.critical_visibility(qc.assemblage(f"bell:{d}", result.measurements))
    assert again.value == pytest.approx(result.upper, rel=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_a_ppt_state_is_found_steerable(seed):
    rho = locally_changed(steerable_ppt_state(), (3, 3), seed) if seed else steerable_ppt_state()
    assert qc.steerability(rho, seed=seed).verdict == "steerable"
    assert qc.steerability(rho, settings=2, seed=seed).upper == pytest.approx(0.9874, abs=5e-5)


def test_one_way_steering():
    assert qc.steerability(one_way_state()).verdict == "unsteerable"
    back = qc.steerability(one_way_state(), direction="B->A")
    assert (back.verdict, back.upper) == ("steerable", pytest.approx(0.5 / 0.55))


@pytest.mark.parametrize("dims", [(2, 3), (3, 2), (2, 4), (4, 3)])
@pytest.mark.parametrize("direction", ["A->B", "B->A"])
def test_the_inequality_is_in_the_basis_as_given(dims, direction):
    rho = qc.random_state(dims, rank=2, seed=0)
    result = qc.steerability(rho, dims, direction=direction, method="see-saw")
    sigma = qc.assemblage(rho, result.measurements, dims, direction=direction)
    assert result.verdict == "steerable"
    assert np.vdot(result.inequality, sigma).real == pytest.approx(-result.margin)
    assert np.vdot(result.witness, rho).real == pytest.approx(-result.margin)
    noisy = rho + result.white_noise * (np.eye(len(rho)) / len(rho) - rho)
    assert np.vdot(result.witness, noisy).real == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize(("dims", "rank"), [((2, 2), 4), ((2, 3), 5), ((3, 2), 6), ((3, 3), 8)])
def test_lower_bounds_stay_below_every_set_of_measurements(dims, rank):
    rho = qc.random_state(dims, rank=rank, seed=3)
    quick, tight = (qc.steerability(rho, dims, effort=effort) for effort in ("decide", "medium"))
    assert quick.lower - 0.01 < tight.lower < tight.upper < quick.upper + 0.01
    assert tight.upper - tight.lower < 0.33
    at_the_bound = np.kron(np.eye(dims[0]) / dims[0], qc.partial_trace(rho, 1, dims))
    at_the_bound += min(tight.lower, 1) * (rho - at_the_bound)
    sigma = qc.assemblage(at_the_bound, qc.random_measurements(dims[0], 6, seed=0), dims)
    assert qc.critical_visibility(sigma).lower > 1


def test_a_noisy_random_state_needs_the_search_for_a_model():
    rho = 0.75 * qc.random_state(9, seed=0) + 0.25 * np.eye(9) / 9
    assert qc.steerability(rho, method="random-spin").verdict == "undecided"
    assert qc.steerability(rho).verdict == "unsteerable"


def test_planar_correlations_have_a_model_up_to_two_over_pi():
    _, x, _, z = qc.gell_mann_matrices(2)
    embedding = np.kron(np.eye(3, 2), np.eye(2))
    rho = embedding @ (np.eye(4) + 0.5 * (np.kron(x, x) + np.kron(z, z))) @ embedding.T / 4
    noisy = 0.9 * rho + 0.1 * np.eye(6) / 6
    assert qc.steerability(noisy, (3, 2), effort="medium").lower == pytest.approx(1 / 0.9, abs=0.01)
    qubits = (np.eye(4) + 0.5 * (np.kron(x, x) + np.kron(z, z))) / 4
    result = qc.steerability(qubits, effort="medium")
    assert 4 / math.pi - 0.005 < result.lower <= 4 / math.pi <= result.upper


@pytest.mark.parametrize("terms", [1, 2, 3])
@pytest.mark.parametrize("dims", [(3, 3), (2, 3), (4, 2)])
def test_mixtures_of_few_products_are_proven_unsteerable(dims, terms):
    for seed in range(40):
        rho = qc.random_product_state(dims, rank=1, count=terms, seed=seed).mean(axis=0)
        assert qc.steerability(rho, dims).verdict == "unsteerable"


@pytest.mark.parametrize("rounded", [lambda x: x.round(3), np.complex64], ids=["digits", "single"])
@pytest.mark.parametrize("terms", [1, 2, 5])
def test_rounding_never_makes_a_separable_state_steerable(rounded, terms):
    for seed, dims in enumerate([(2, 2), (2, 3), (3, 3)] * 4):
        rho = qc.random_product_state(dims, rank=1, count=terms, seed=seed).mean(axis=0)
        assert qc.steerability(rounded(rho), dims).verdict != "steerable"


def test_weak_entanglement_has_a_small_margin():
    ket = np.diag([1, math.pi / 3000, math.pi / 3000]).ravel()
    result = qc.steerability(ket)
    assert (result.verdict, result.upper) == ("steerable", pytest.approx(5 / 12, rel=1e-6))
    assert result.margin < 1e-5
    assert qc.steerability(ket, uncertainty=0.01).verdict == "undecided"
    faint = qc.steerability(np.diag([1, 1e-8, 1e-8]).ravel())
    assert (faint.verdict, faint.lower) == ("undecided", pytest.approx(5 / 12))


def test_rounded_states_are_still_decided_when_the_case_is_clear():
    for visibility, verdict in [(0.7, "steerable"), (0.2, "unsteerable")]:
        turn = np.kron(*qc.random_unitary(3, count=2, seed=0))
        rho = (turn @ qc.isotropic_state(3, visibility) @ turn.conj().T).round(3)
        result = qc.steerability(rho)
        assert (result.verdict, result.uncertainty > 0.005) == (verdict, True)


def test_a_stated_uncertainty_holds_back_a_model_too():
    assert qc.steerability("isotropic:3:0.41", uncertainty=0.01).verdict == "undecided"


def test_random_spins_are_weaker_than_the_see_saw():
    spins = qc.steerability("bell:3", method="random-spin")
    assert (spins.verdict, len(spins.bases)) == ("steerable", 3)
    assert spins.upper > 0.53


@pytest.mark.parametrize("rho", ["mixed:2:3", "isotropic:3:0.2", "zero:2"])
def test_settings_always_give_an_inequality(rho):
    result = qc.steerability(rho, settings=2)
    assert (result.verdict, len(result.inequality)) == ("unsteerable", 2)


def test_seeds_repeat_and_time_limits_leave_a_bracket():
    rho = qc.random_state(9, rank=5, seed=0)
    np.testing.assert_array_equal(qc.steerability(rho).bases, qc.steerability(rho).bases)
    early = qc.steerability(rho, effort="high", time_limit=0)
    assert 0.41 < early.lower < qc.steerability(rho).upper < early.upper


def test_an_object_s_own_dims_are_used():
    ket = qutip.Qobj(np.eye(2, 3).ravel(), dims=[[2, 3], [1]])
    assert qc.steerability(ket).upper == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("rho", "options", "message"),
    [
        (np.eye(6) / 6, {}, "perfect square"),
        ("ghz:3", {}, "two parties"),
        ("bell:5", {}, "limited to 4"),
        ("bell:3", {"settings": 12}, "limit is 262,144"),
        ("bell", {"settings": 0}, "settings"),
        ("bell", {"direction": "up"}, "direction"),
        ("bell", {"effort": "most"}, "effort"),
        ("bell", {"method": None}, "method"),
        ("bell", {"uncertainty": -1}, "uncertainty"),
    ],
)
def test_refusals(rho, options, message):
    with pytest.raises(qc.InputError, match=message):
        qc.steerability(rho, **options)


@pytest.mark.parametrize("rank", [1, 2, 3])
@pytest.mark.parametrize("rounded", [lambda x: x, lambda x: x.round(6), np.complex64])
def test_noise_in_any_basis(rank, rounded):
    for seed in range(6):
        rho = np.kron(np.eye(3) / 3, qc.random_state(3, rank=rank, seed=seed))
        assert qc.steerability(rounded(rho)).verdict != "steerable"
        assert qc.steerability(rho, settings=2).upper == math.inf


@pytest.mark.parametrize("name", ["isotropic:2", "isotropic:3", "werner:3"])
def test_faint_signals(name):
    threshold = qc.steerability(f"{name}:1").upper
    for visibility in 10.0 ** -np.arange(1, 17):
        result = qc.steerability(f"{name}:{visibility}")
        assert result.verdict == "unsteerable"
        assert result.upper >= 0.999999 * threshold / visibility
        assert result.lower <= 1.000001 * threshold / visibility or visibility < 1e-14


@pytest.mark.parametrize("ket", [[1, 0, 0, 0.5], [1, 0, 0, 0, 0.3, 0, 0, 0, 0.3], [2, 0, 0, 1]])
def test_kets_typed_with_short_numbers(ket):
    assert qc.steerability(ket).verdict == "steerable"


def test_rounding_never_makes_a_state_unsteerable():
    assert qc.steerability(qc.isotropic_state(2, 0.501).round(3)).verdict == "undecided"
    assert qc.steerability(np.diag([0.5, 0, 0, 0.5])).verdict == "unsteerable"
