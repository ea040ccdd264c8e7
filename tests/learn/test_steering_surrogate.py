from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import qcaliper as qc
from qcaliper.datasets.qutrit_states import FAMILIES
from qcaliper.learn import EllipsoidFeatures, EntryFeatures, SteeringSurrogate
from qcaliper.learn.steering_invariants import steering_invariants
from qcaliper.steering.states import closed_forms
from qcaliper.steering.states.filtered_state import FilteredState, state_signals
from qcaliper.steering.states.witnesses import violation

FIXTURE = Path(__file__).parents[1] / "fixtures" / "model-v1-steering.npz"
seeds, families = st.integers(0, 2**32 - 1), st.sampled_from(list(FAMILIES))


@pytest.fixture(scope="module")
def model():
    return SteeringSurrogate.pretrained()


def turned_and_filtered(states, rng):
    on_alice, left, right = qc.random_unitary(3, count=3, seed=rng)
    local = np.kron(on_alice, left * rng.uniform(0.3, 1, 3) @ right)
    return qc.nearest_state(local @ states @ local.conj().T)


@given(families, seeds)
def test_invariance(model, family, seed):
    rng = np.random.default_rng(seed)
    states = FAMILIES[family](4, rng)
    moved = turned_and_filtered(states, rng)
    assert np.array(model.estimate(moved)[:2]) == pytest.approx(
        np.array(model.estimate(states)[:2]), abs=1e-6
    )
    describe = EllipsoidFeatures().transform
    assert describe(moved) == pytest.approx(describe(states), abs=1e-6)


@given(seeds, st.floats(0.1, 1))
def test_the_visibility_scales_with_steering_noise(model, seed, weight):
    rho = qc.random_state((3, 3), rank=3, seed=seed)
    noise = np.kron(np.eye(3) / 3, qc.partial_trace(rho, [1], dims=(3, 3)))
    whole, diluted = model.estimate([rho, weight * rho + (1 - weight) * noise]).visibility
    assert diluted == pytest.approx(whole / weight, rel=1e-7) or diluted == 1


@given(seeds, st.integers(1, 9))
def test_the_cheap_bounds_are_the_proven_ones(seed, rank):
    rho = qc.random_state((3, 3), rank=rank, seed=seed)
    known = steering_invariants(state_signals(rho[None], (3, 3)))
    state = FilteredState.of(rho, (3, 3))
    upper = min(violation(p, rho, (3, 3)).visibility for p in closed_forms.twirlings(state))
    (bound,) = closed_forms.cheap_bounds(state)
    assert [1 / upper, 1 / bound.lower] == pytest.approx(
        [known.least_strength[0], known.most_strength[0]], rel=1e-6
    )


def test_against_fresh_labels(model):
    shard = qc.SteeringStates(["near-boundary"], seed=99).shard(0)
    assert np.mean(model.predict(shard["rho"]) == shard["label"]) > 0.9
    errors = model.estimate(shard["rho"]).visibility / shard["upper"] - 1
    assert np.median(np.abs(errors)) < 0.015


def test_symmetric_states_are_exact(model):
    names = ["isotropic:3:0.416", "isotropic:3:0.417", "werner:3:0.666", "werner:3:0.667"]
    assert model.predict_proba(names).tolist() == [[1, 0], [0, 1]] * 2
    assert model.estimate(["werner:3:0.5", "mixed:2:3"]).visibility == pytest.approx(
        [4 / 3, np.inf]
    )
    assert model.predict_proba([]).shape == (0, 2)


@pytest.mark.parametrize("rounded", [lambda x: x.round(3), np.complex64], ids=["digits", "single"])
def test_rounding_does_not_make_products_steerable(model, rounded):
    kets = np.einsum("ni,nj->nij", *qc.random_ket(3, count=100, seed=0).reshape(2, 50, 3))
    matrices = qc.random_product_state((3, 3), rank=1, count=50, seed=0)
    for states in [kets.reshape(50, 9), matrices]:
        assert not model.predict(rounded(states)).any()


def test_separable_states_get_no_visibility_under_one(model):
    states = FAMILIES["separable"](500, np.random.default_rng(0))
    assert model.estimate(states).visibility.min() >= 1


def test_direction(model):
    states = FAMILIES["partially-entangled"](5, np.random.default_rng(0))
    swapped = qc.partial_trace(states, [1, 0], dims=(3, 3))
    back = model.estimate(states, direction="B->A").visibility
    assert back == pytest.approx(model.estimate(swapped).visibility)
    assert back != pytest.approx(model.estimate(states).visibility, rel=0.01)


def test_version_1_still_opens():
    estimates = SteeringSurrogate.load(FIXTURE).estimate(
        qc.random_state(9, rank=5, count=2, seed=0)
    )
    assert estimates.visibility == pytest.approx([0.91538, 0.71953], rel=1e-4)


def test_the_papers_features():
    rho = qc.random_state((3, 3), seed=0)
    entries = dict(
        zip(EntryFeatures().get_feature_names_out(), EntryFeatures().transform(rho)[0], strict=True)
    )
    assert len(entries) == 80
    assert entries["real_5_2"] + 1j * entries["imag_5_2"] == rho[5, 2]

    values, vectors = np.linalg.eigh(qc.partial_trace(rho, [1], dims=(3, 3)))
    local = np.kron(np.eye(3), vectors * (3 * values) ** -0.5 @ vectors.conj().T)
    basis, filtered = qc.gell_mann_matrices(3), local @ rho @ local
    table = np.array([[np.trace(filtered @ np.kron(a, b)).real for b in basis] for a in basis])
    axes, singular, _ = np.linalg.svd(table[1:, 1:])
    expected = [*singular**2, *np.abs(axes.T @ table[1:, 0])]
    assert EllipsoidFeatures().transform(rho)[0] == pytest.approx(expected)


def test_f2_cannot_tell_a_steerable_werner_state_from_an_unsteerable_isotropic_one():
    werner, isotropic = EllipsoidFeatures().transform(["werner:3:0.75", "isotropic:3:0.375"])
    assert werner == pytest.approx(isotropic, abs=1e-12)


def test_features_in_a_pipeline():
    states = np.concatenate([qc.random_state(9, rank=rank, count=20, seed=0) for rank in (1, 9)])
    pipeline = clone(make_pipeline(EllipsoidFeatures(), StandardScaler(), LogisticRegression()))
    assert pipeline.fit(states, np.arange(40) < 20).score(states, np.arange(40) < 20) == 1


def test_from_a_dataset_to_predictions(cli, tmp_path):
    data, path, states = tmp_path / "data", tmp_path / "model.npz", tmp_path / "states.npy"
    options = ["--task", "steering", "--settings", 2, "--families", "noisy-pure,werner"]
    cli.output("dataset", data, "--rows", 80, *options)
    assert "400 states" in cli.error("train", data, "--out", path)
    cli.output("dataset", data, "--rows", 400, *options)
    assert "repeats the rows" in cli.error("train", data, data, "--out", path)
    assert cli.json("train", data, "--out", path)["accuracy"] > 0.9
    np.save(states, [qc.werner_state(3, 0.9), qc.werner_state(3, 0.3)])
    assert [row["probability"] for row in cli.json("predict", states, "--model", path)] == [1, 0]
    assert "does not mean unsteerable" in cli.output("predict", states)
    assert "not a qcaliper W1 model" in cli.error("predict", "bell", "bell", "--model", path)
    assert "two qutrits" in cli.error("predict", "bell")


def test_predict_reports_a_forced_repair(cli, tmp_path):
    for size, others in [(9, []), (4, ["bell"])]:
        np.save(tmp_path / "far.npy", np.diag([1.3, -0.3] + [0] * (size - 2)))
        found = cli.json("predict", tmp_path / "far.npy", *others, "--repair")
        assert found["repair_distance"] == pytest.approx(0.3)


def test_screening_proves_the_likely_states_and_claims_nothing_of_the_rest(cli, tmp_path):
    path, proofs = tmp_path / "states.npy", tmp_path / "proofs.npz"
    np.save(path, [qc.random_state(9, rank=rank, seed=0) for rank in (9, 4, 9, 1)])
    rows = cli.json("steer", path, "--screen", "--save", proofs)
    assert [(row["index"], row.get("verdict")) for row in rows[:2]] == [
        (3, "steerable"),
        (1, "steerable"),
    ]
    assert [set(row) for row in rows[2:]] == [{"index", "probability", "examined"}] * 2
    assert len(qc.load_certificates(proofs)) == 2
    assert "Not examined: 2" in cli.output("steer", path, "--screen")
    assert "not written" in cli.error("steer", f"{path}[::2]", "--screen", "--save", proofs)
    assert "only one" in cli.error("steer", "werner:3:0.5", "--screen")
