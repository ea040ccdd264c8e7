import numpy as np
import pytest

import qcaliper as qc
from qcaliper.datasets import qubit_states
from qcaliper.datasets.pairs import FAMILIES, draw_pairs
from qcaliper.quantum.boundary import validate
from qcaliper.quantum.layout import operands


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("qubits", [2, 4])
def test_every_family_gives_exact_states(family, qubits):
    for stack in draw_pairs(np.array([family] * 60), qubits, np.random.default_rng(0)):
        assert not validate(operands(stack, family)).repair_distance.any()


def test_the_families_are_what_they_say():
    rng = np.random.default_rng(0)
    for draw, named in [(qubit_states.ghz, "ghz:3"), (qubit_states.w, "w:3")]:
        assert 0.4 < np.mean(qc.trace_distance(draw(3, 200, rng), named) < 1e-12) < 0.6
    halves = qc.partial_trace(qubit_states.choi(4, 5, rng), [0, 1])
    np.testing.assert_allclose(halves, [np.eye(4) / 4] * 5, atol=1e-14)
    stabilisers = np.abs(qc.pauli_coefficients(qubit_states.graph(3, 5, rng))).round(12)
    assert ((stabilisers == 1).sum(axis=1) == 8).all()


def test_labels_are_proven_brackets():
    shard = qc.W1Pairs(2, ["product"]).shard(0)
    marginals = (qc.partial_trace(np.array([shard["rho"], shard["sigma"]]), k) for k in range(2))
    exact = sum(qc.trace_distance(*pair) for pair in marginals)
    assert ((shard["lower"] <= exact) & (exact <= shard["upper"])).all()
    np.testing.assert_allclose(shard["label"], exact, rtol=1e-6)


@pytest.mark.parametrize("label", ["w1", "trace-distance"])
def test_uniform_labels(label):
    shard = qc.W1Pairs(2, ["combined"], label, uniform=True).shard(3)
    counts, _ = np.histogram(shard["label"], 10)
    assert set(shard["family"]) == {"pure", "mixed", "choi"}
    assert counts == pytest.approx(200, abs=3)
    assert shard["label"].max() > 0.95
    pair = shard["rho"], shard["sigma"]
    again = qc.w1_batch(*pair).value if label == "w1" else qc.trace_distance(*pair)
    np.testing.assert_allclose(shard["label"], again, rtol=2e-6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((3, "choi"), "even"), ((2, ["cat"]), "ghz"), ((2, []), "at least"), ((9,), "qubits")],
)
def test_refusals(arguments, message):
    with pytest.raises(qc.InputError, match=message):
        qc.W1Pairs(*arguments)
