import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline

import qcaliper as qc
from benchmarks.w1_models import features_by_loop
from qcaliper.learn import PairFeatures, published_regressors


@pytest.mark.parametrize(("qubits", "columns"), [(2, 98), (3, 290), (4, 1058)])
@pytest.mark.parametrize("rank", [1, 2, None])
def test_features_against_their_definitions(qubits, columns, rank):
    pairs = qc.random_state(2**qubits, rank=rank, count=6, seed=0).reshape(3, 2, *(2**qubits,) * 2)
    transformer = PairFeatures()
    table, names = transformer.fit_transform(pairs), transformer.get_feature_names_out()
    assert table.shape == (3, columns) == (3, len(set(names)))
    for row, pair in zip(table, pairs, strict=True):
        assert dict(zip(names, row, strict=True)) == pytest.approx(
            features_by_loop(*pair), abs=1e-8
        )


def test_features_in_a_pipeline():
    pairs = qc.random_state(4, rank=1, count=600, seed=0).reshape(300, 2, 4, 4)
    labels = qc.trace_distance(pairs[:, 0], pairs[:, 1])
    assert make_pipeline(PairFeatures(), Ridge()).fit(pairs, labels).score(pairs, labels) > 0.98
    with pytest.raises(qc.InputError, match="shape"):
        PairFeatures().fit(pairs[:, 0])


def test_the_network_learns_and_repeats():
    features = np.random.default_rng(0).normal(size=(600, 4))
    labels = np.abs(features[:, 0]) + features[:, 1]
    models = published_regressors()
    network = models["Neural Network"].set_params(epochs=150, widths=(64, 32))
    first, second = (clone(network).fit(features[:500], labels[:500]) for _ in range(2))
    assert len(models) == 12
    assert first.score(features[500:], labels[500:]) > 0.9
    np.testing.assert_array_equal(first.predict(features), second.predict(features))
