import json

import numpy as np

import qcaliper as qc
from qcaliper.studies import steering_boundaries as boundaries
from qcaliper.studies import steering_sets as sets


def test_the_isotropic_boundary_closes():
    low, high, weighted = boundaries.proven_boundary(boundaries.isotropic_line(), 0)
    assert [low, high, weighted] == np.searchsorted(
        boundaries.WEIGHTS, [5 / 12, 5 / 12, 0.48176]
    ).tolist()


def test_new_states_are_counted_by_their_proofs():
    predicted = np.array([0, 1, 1, 0, 1, 1, 1, 1], bool)
    counts = boundaries.new_states(predicted, boundaries.Boundary(2, 5, 7), known_from=7)
    assert counts == {"confirmed": 2, "refuted": 1, "undecided": 2}


def test_no_proof_contradicts_an_accurate_label():
    detected = sets.Labelled(qc.random_state(9, rank=2, count=3, seed=0), np.ones(3, bool))
    states, labels = sets.accurate_set(3, [detected], np.random.default_rng(0))
    assert len(labels) == 2 * labels.sum() == 24
    proven = [
        qc.steerability(rho, time_limit=0.3).verdict == "steerable" for rho in states[~labels]
    ]
    assert not any(proven)
    assert all(qc.steerability(rho).verdict == "steerable" for rho in states[labels])


def test_the_quick_study(cli, tmp_path):
    options = ["--quick", "--out", tmp_path / "a.html", "--data", tmp_path / "data"]
    summary = cli.json("study", "steering-detection", *options)
    assert summary["test accuracy"]["SVM, F2, accurate"] > 85
    assert (
        summary["new steerable states"]["partially entangled"]["SteeringSurrogate"]["refuted"] == 0
    )
    assert len(qc.open_dataset(tmp_path / "data" / "random-spin-4")) == 240
    for value, low, high in json.loads((tmp_path / "a.json").read_text())["data"]["accuracies"][
        "SVM, F2, m = 3"
    ]:
        assert low < value <= high + 1e-9
    assert (tmp_path / "a.html").read_text().count("<img") == 10
