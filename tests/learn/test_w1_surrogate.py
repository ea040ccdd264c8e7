import functools
from importlib import resources
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qcaliper as qc
from qcaliper.datasets.pairs import draw_pairs, family_names
from qcaliper.learn import W1Surrogate
from qcaliper.learn.w1_invariants import w1_invariants
from qcaliper.learn.w1_training import Scores

FIXTURE = Path(__file__).parents[1] / "fixtures" / "model-v1-w1.npz"


def fresh_pairs(qubits, count, seed=12345):
    families = np.resize(family_names("all", qubits), count)
    return draw_pairs(families, qubits, np.random.default_rng(seed))


@pytest.mark.parametrize(("qubits", "count"), [(2, 2000), (3, 2000), (4, 1000), (5, 180), (6, 40)])
def test_pretrained_models_against_the_solver(qubits, count):
    pairs = fresh_pairs(qubits, count)
    proven, known = qc.w1_batch(*pairs, tol=2e-3), w1_invariants(pairs[0] - pairs[1])
    estimates = W1Surrogate.pretrained(qubits).predict_interval(*pairs)
    scores = Scores.of(estimates, proven.lower, proven.upper)
    assert scores.r2 > 0.998
    assert scores.median_relative_error < (0.005 if qubits < 5 else 0.01)
    assert scores.coverage > 0.95 - 3 * (0.05 / count) ** 0.5
    assert (known.lower <= proven.upper + 1e-12).all()
    assert (proven.lower <= known.upper + 1e-12).all()
    distances = qc.trace_distance(*pairs)
    chain = [distances, estimates.low, estimates.estimate, estimates.high, qubits * distances]
    assert (np.diff(chain, axis=0) >= -1e-12).all()


@given(st.integers(2, 4), st.integers(0, 2**32), st.floats(1e-4, 1))
def test_symmetries(qubits, seed, share):
    (rhos, sigmas), model = fresh_pairs(qubits, 10, seed), W1Surrogate.pretrained(qubits)
    expected = model.predict(rhos, sigmas)
    np.testing.assert_array_equal(model.predict(sigmas, rhos), expected)
    nearer = model.predict(rhos, rhos + share * (sigmas - rhos))
    np.testing.assert_allclose(nearer, share * expected, rtol=1e-7, atol=1e-14)
    local = functools.reduce(np.kron, qc.random_unitary(2, count=qubits, seed=seed))
    order = np.random.default_rng(seed).permutation(qubits)
    moved = (qc.partial_trace(local @ states @ local.conj().T, order) for states in (rhos, sigmas))
    np.testing.assert_allclose(model.predict(*moved), expected, rtol=1e-8, atol=1e-14)


def test_edge_cases():
    model = W1Surrogate.pretrained(3)
    assert model.predict("ghz:3", "ghz:3").tolist() == [0]
    flawed = model.predict_interval(np.diag([1.08, -0.08] + [0] * 6), "zero:3")
    assert flawed.repair_distance == pytest.approx([0.08])
    assert model.predict([], []).shape == (0,)
    for states in ["ghz:2", "zero:1:8"]:
        with pytest.raises(qc.InputError, match="for 3 qubits"):
            model.predict(states, states)
    with pytest.raises(qc.InputError, match="2 to 6"):
        W1Surrogate.pretrained(7)


def test_the_weights_are_small():
    files = list((resources.files("qcaliper.learn") / "pretrained").glob("w1-*"))
    assert len(files) == 5
    assert sum(len(file.read_bytes()) for file in files) < 2e6


def test_version_1_still_opens():
    estimates = W1Surrogate.load(FIXTURE).predict(["bell", "basis:11"], "mixed:2")
    assert estimates == pytest.approx([0.75, 1], rel=0.02)


def test_from_a_dataset_to_predictions(cli, tmp_path):
    data, model = tmp_path / "data", tmp_path / "model.npz"
    cli.output("dataset", data, "--rows", 1000, "--qubits", 2, "--families", "pure, noisy")
    assert cli.json("train", data, "--out", model)["r2"] > 0.995
    kets = qc.random_ket(4, count=5, seed=0)
    np.save(tmp_path / "kets.npy", kets)
    rows = cli.json("predict", tmp_path / "kets.npy", "bell", "--model", model)
    assert [row["estimate"] for row in rows] == pytest.approx(
        qc.w1_batch(kets, "bell").value, rel=0.05
    )
    assert "not proven" in cli.output("predict", "ghz:3", "w:3")
    assert "for 2 qubits" in cli.error("predict", "ghz:3", "w:3", "--model", model)
    assert "not be replaced" in cli.error("train", data, "--out", tmp_path / "kets.npy")


def test_unfit_datasets_and_damaged_models(cli, tmp_path):
    cli.output("dataset", tmp_path / "a", "--rows=500", "--qubits=2", "--label=trace-distance")
    assert "needs w1 labels" in cli.error("train", tmp_path / "a", "--out", tmp_path / "m.npz")
    cli.output("dataset", tmp_path / "b", "--rows=50", "--qubits=2")
    assert "400 pairs" in cli.error("train", tmp_path / "b", "--out", tmp_path / "m.npz")
    cli.output("dataset", tmp_path / "c", "--rows=500", "--qubits=2", "--tol=0.5")
    assert "tol of 0.005" in cli.error("train", tmp_path / "c", "--out", tmp_path / "m.npz")
    cli.output("dataset", tmp_path / "d", "--rows=500", "--qubits=2", "--uniform")
    assert "own --seed" in cli.error(
        "train", tmp_path / "b", tmp_path / "d", "--out", tmp_path / "m.npz"
    )
    members = dict(np.load(FIXTURE))
    np.savez(tmp_path / "m.npz", **members | {"log_ratio/0": members["log_ratio/0"][1:]})
    assert "cannot be read" in cli.error("predict", "bell", "bell", "--model", tmp_path / "m.npz")
