import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

import qcaliper as qc
from qcaliper.lab.betting import Bet
from qcaliper.lab.counts import probabilities_of
from qcaliper.lab.tomography import Design
from qcaliper.lab.w1_interval import score_spread

seeds = st.integers(0, 2**32 - 1)


@pytest.mark.parametrize("chance", [0.01, 0.3, 0.97])
@pytest.mark.parametrize("earlier", [(9, 0), (5, 5), (0, 400)])
@pytest.mark.parametrize("shots", [3, 200])
def test_bets_keep_their_risk_exactly(chance, earlier, shots):
    scores, successes = np.array([[-chance, 1 - chance]]), np.arange(shots + 1)
    bets = [Bet.on(scores, np.array([earlier]), np.array([[shots - k, k]])) for k in successes]
    weights = binom.pmf(successes, shots, chance)
    assert weights @ [bet.lower_bound(0.05) > 0 for bet in bets] <= 0.05
    assert weights @ [bet.log_p_value() <= np.log(0.05) for bet in bets] <= 0.05
    assert weights @ [bet.estimate for bet in bets] == pytest.approx(0, abs=1e-12)


@given(st.sampled_from([(2,), (2, 2), (2, 2, 2), (3, 2)]), st.booleans(), seeds)
def test_no_observable_has_wider_scores_than_the_bound(dims, unbiased, seed):
    bases = [*qc.random_unitary(2, count=4, seed=seed), *qc.random_unitary(3, count=5, seed=seed)]
    rho, sigma = qc.random_state(dims, rank=1, count=2, seed=seed)
    design = Design.of(
        probabilities_of(rho, dims, None if unbiased and 3 not in dims else bases, None)
    )
    scores = design.scores(qc.w1(rho, sigma, dims, tol=1e-3).observable)
    assert np.square(np.ptp(scores, axis=1) / 2).sum() <= score_spread(design) * (1 + 1e-9)


def test_the_bound_is_exact_for_one_qubit():
    assert score_spread(Design.of(qc.simulate_counts("zero:1", 2))) == pytest.approx(1 / 4)


@pytest.mark.parametrize(
    ("state", "truth"), [("ghz:3", 0), ("zero:3", 1 + 0.5**0.5), ("mixed:3", 0.875)]
)
def test_intervals_hold_known_values_and_are_narrow(state, truth):
    found = qc.w1_from_counts(qc.simulate_counts(state, 10_000, seed=0), "ghz:3")
    assert found.low <= truth <= found.high <= found.low + 0.1
    assert qc.lipschitz(found.observable).lower <= 1 + 1e-9


def test_two_data_sets_of_qutrits():
    first, second = (
        qc.simulate_counts(s, 20_000, bases="mub:3", seed=0) for s in ["bell:3", "mixed:2:3"]
    )
    found = qc.w1_from_counts(first, second, confidence=0.999)
    assert 0.8 < found.low < 8 / 9 < found.high < 1


def test_the_fewest_shots_and_bad_pairs():
    counts = qc.simulate_counts("bell", 2, seed=0)
    found = qc.w1_from_counts("bell", counts)
    assert found.low == 0 < found.high <= 2
    for other, message in [
        ("ghz:3", "dimension 8"),
        (qc.simulate_counts("ghz:3", 2), "different sites"),
    ]:
        with pytest.raises(qc.InputError, match=message):
            qc.w1_from_counts(counts, other)


def test_the_inequality_holds_for_every_strategy_and_hidden_state():
    counts = qc.simulate_counts("werner:2:0.9", 500, settings=["XX", "XZ", "YY", "ZZ"], seed=0)
    found = qc.steering_from_counts(counts)
    table, most = found.coefficients.reshape(4, 2, 2), -np.inf
    for answers in itertools.product(range(2), repeat=3):
        total = 0
        for (x, y), row in zip(counts.settings, table, strict=True):
            kets = counts.bases[y]
            total += kets * row[answers["XYZ".index(x)]] @ kets.conj().T
        most = max(most, np.linalg.eigvalsh(total).max())
    assert -1e-9 < most <= 0
    assert found.p_value < 1e-12


def test_alices_bases_are_never_used():
    counts = qc.simulate_counts("werner:2:0.8", 500, settings=["XX", "YY", "ZZ"], seed=0)
    anonymous = replace(counts, settings=(("A", "X"), ("B", "Y"), ("C", "Z")))
    assert qc.steering_from_counts(anonymous).p_value == qc.steering_from_counts(counts).p_value
    with pytest.raises(qc.InputError, match="no such basis"):
        qc.steering_from_counts(anonymous, direction="B->A")


def test_only_the_measured_settings_count():
    def p_value(settings):
        return qc.steering_from_counts(
            qc.simulate_counts("werner:2:0.68", 10**5, settings=settings, seed=0)
        ).p_value

    assert p_value(["XX", "YY", "ZZ"]) < 1e-50
    assert p_value(["XX", "XY", "XZ", "ZX", "ZY", "ZZ"]) > 0.05


def test_direction_and_grouped_sites():
    rho = qc.random_state(8, rank=1, seed=0)
    counts = qc.simulate_counts(
        rho, 2000, settings=[a + b + c for a in "XZ" for b in "XYZ" for c in "XYZ"], seed=0
    )
    turned = counts.table.reshape(-1, 2, 4).swapaxes(1, 2).reshape(-1, 8)
    swapped = replace(counts, settings=[s[1:] + s[:1] for s in counts.settings], table=turned)
    forth = qc.steering_from_counts(counts, (2, 4))
    back = qc.steering_from_counts(swapped, (4, 2), direction="BA")
    assert max(forth.p_value, back.p_value) < 1e-20
    assert forth.violation == pytest.approx(back.violation, rel=0.2)


def test_the_planned_shots_are_enough_and_not_wasteful():
    options = {"settings": ["XX", "YY", "ZZ"]}
    shots = qc.shots_for_steering("werner:2:0.75", significance=1e-3, **options)

    def power(count):
        data = (qc.simulate_counts("werner:2:0.75", count, seed=k, **options) for k in range(100))
        return np.mean([qc.steering_from_counts(counts).p_value <= 1e-3 for counts in data])

    assert power(shots) > 0.8 > power(shots // 2)
    with pytest.raises(qc.InputError, match="any shots"):
        qc.shots_for_steering("werner:2:0.57", **options)


def test_the_quick_study(cli, tmp_path):
    summary = cli.json("study", "lab-coverage", "--quick", "--out", tmp_path / "a.html")
    assert summary["least coverage"] == 1
    assert summary["widest at 10,000 shots"] < 0.1
    assert summary["most false alarms"] <= 0.05
