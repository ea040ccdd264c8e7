import numpy as np
import pytest

import qcaliper as qc
from qcaliper.datasets import steering_recipe
from qcaliper.datasets.qutrit_states import FAMILIES, partially_entangled_states
from qcaliper.steering.states import detection


@pytest.fixture(autouse=True)
def short_shards(monkeypatch):
    monkeypatch.setattr(steering_recipe, "_SHARD_ROWS", 16)


@pytest.mark.parametrize("family", FAMILIES)
def test_families_are_states(family):
    states = FAMILIES[family](50, np.random.default_rng(0))
    assert np.abs(qc.nearest_state(states) - states).max() < 1e-13


def test_the_partially_entangled_threshold_for_four_unbiased_bases():
    def has_weight(p):
        (rho,) = partially_entangled_states(*np.array([[p], [np.pi / 4], [0.6]]))
        return qc.steering_weight(qc.assemblage(rho, qc.mub_measurements(3))).lower > 0

    assert [has_weight(0.5572), has_weight(0.5582)] == [False, True]


@pytest.mark.parametrize(("family", "threshold"), [("isotropic", 5 / 12), ("werner", 2 / 3)])
def test_symmetric_states_get_their_exact_labels(family, threshold):
    shard = qc.SteeringStates([family]).shard(0)
    pure = getattr(qc, f"{family}_state")(3, 1) - np.eye(9) / 9
    weights = np.einsum("ij,nji->n", pure, shard["rho"]).real / np.vdot(pure, pure).real
    assert shard["upper"] == pytest.approx(threshold / weights, rel=1e-6)
    assert shard["label"].tolist() == (weights > threshold).tolist()


@pytest.mark.parametrize("label", ["see-saw", "random-spin"])
def test_separable_states_are_never_steerable(label):
    assert not qc.SteeringStates(["separable"], label, settings=3).shard(0)["label"].any()


def test_stopping_early_changes_no_label():
    states = FAMILIES["rank-5"](12, np.random.default_rng(1))
    early = [
        detection.by_random_spins(rho, (3, 3), 3, np.random.default_rng(k), 100).is_steerable
        for k, rho in enumerate(states)
    ]
    full = [qc.steerability(rho, method="random-spin", seed=k) for k, rho in enumerate(states)]
    assert early == [result.verdict == "steerable" for result in full]
    assert 0 < sum(early) < len(early)


def test_balanced_rows_alternate_and_only_steerable_ones_are_screened(tmp_path):
    recipe = qc.SteeringStates(["uniform-entries"], "random-spin", 3, balanced=True)
    one, two = (qc.make_dataset(tmp_path / str(n), recipe, 30, workers=n) for n in (1, 2))
    rho, label, upper, screen = one.columns("rho", "label", "upper", "screen")
    assert np.array_equal(rho, two.columns("rho")[0])
    assert label.tolist() == (upper < 1).tolist() == [True, False] * 15
    assert "applied" in screen[label]
    assert "applied" not in screen[~label]


def test_a_missing_class_is_refused_and_leaves_the_folder_usable(monkeypatch, tmp_path):
    monkeypatch.setattr(steering_recipe, "_DRAWS_FOR_EACH_ROW", 5)
    with pytest.raises(qc.InputError, match="only 0 that are steerable"):
        qc.make_dataset(tmp_path, qc.SteeringStates(["separable"], "random-spin", 2, True), 5)
    assert len(qc.make_dataset(tmp_path, qc.SteeringStates(["werner"]), 5)) == 5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--task steering --qubits 2", "--qubits is not an option"),
        ("--qubits 2 --balanced", "--balanced is not an option"),
        ("", "Give --qubits"),
        ("--task steering --label w1", "see-saw, random-spin"),
        ("--task steering --families ghz", "near-boundary"),
        ("--task steering --settings 30", "from 2 to 9"),
    ],
)
def test_bad_options(cli, tmp_path, options, message):
    assert message in cli.error("dataset", tmp_path / "a", "--rows", 5, *options.split())
    assert not (tmp_path / "a").exists()
