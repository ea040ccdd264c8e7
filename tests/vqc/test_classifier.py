import numpy as np
import pytest
from qiskit import qasm3
from qiskit.quantum_info import Statevector
from scipy.special import softmax
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import qcaliper as qc
from qcaliper.vqc import VQC, AngleScaler
from tests.vqc.test_simulators import qiskit_probabilities


def data(qubits, rows=60, classes=2):
    angles = np.random.default_rng(0).uniform(0, np.pi, (rows, qubits))
    return angles, (angles[:, 0] * classes / np.pi).astype(int)


@parametrize_with_checks([VQC(max_evals=100), AngleScaler()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("feature_map", ["ry", "zz"])
@pytest.mark.parametrize("classes", [2, 3])
def test_the_published_protocol(feature_map, classes):
    angles, labels = data(3, classes=classes)
    model = VQC(feature_map=feature_map, optimizer="cobyla", max_evals=40, random_state=0)
    probabilities = model.fit(angles, labels).predict_proba(angles)
    circuit, _ = model.layout(3, classes)
    outcomes = np.array([qiskit_probabilities(circuit, model.weights_, x) for x in angles])
    expected = np.column_stack([outcomes[:, k::classes].sum(axis=1) for k in range(classes)])
    assert probabilities == pytest.approx(expected, abs=1e-12)
    assert len(model.loss_curve_) == 40
    assert model.loss_curve_.min() == pytest.approx(-np.log(expected[range(60), labels]).mean())


@pytest.mark.parametrize("feature_map", ["ry", "zz"])
def test_exports_give_the_same_probabilities(feature_map):
    angles, labels = data(4)
    model = VQC(feature_map=feature_map, max_evals=20, random_state=0).fit(angles, labels)
    sample = angles[0] - 1
    circuits = [model.to_qiskit(sample), model.to_qiskit().assign_parameters(sample)]
    circuits += [
        qasm3.loads(model.to_qasm(sample)),
        qasm3.loads(model.to_qasm()).assign_parameters(sample),
    ]
    for circuit in circuits:
        state = Statevector(circuit.remove_final_measurements(inplace=False))
        z = [state.probabilities([k]) @ [1, -1] for k in range(4)]
        expected = softmax(model.head_ @ [*z, 1])
        assert model.predict_proba([sample])[0] == pytest.approx(expected, abs=1e-10)


def test_in_a_grid_search_with_names_for_classes():
    iris = load_iris()
    pipeline = make_pipeline(AngleScaler(), VQC(max_evals=80, random_state=0))
    search = GridSearchCV(pipeline, {"vqc__reps": [1, 2]}, cv=3)
    assert search.fit(iris.data, iris.target_names[iris.target]).best_score_ > 0.9
    assert search.predict(iris.data[:1]) == ["setosa"]


def test_the_default_readout_hears_the_furthest_of_fifty_qubits():
    angles, labels = data(50, 200)
    angles[:, 1:] = 0.01 * angles[:, 1:]
    assert (
        VQC(max_evals=40, random_state=0)
        .fit(angles[:, ::-1], labels)
        .score(angles[:, ::-1], labels)
        > 0.95
    )


@pytest.mark.parametrize("optimizer", ["l-bfgs", "cobyla"])
def test_class_weights_set_the_probabilities_of_identical_samples(optimizer):
    model = VQC(optimizer=optimizer, class_weight={"a": 1, "b": 9}, random_state=0)
    model.fit(np.ones((4, 2)), list("aaab"))
    assert model.predict_proba(np.ones((1, 2)))[0] == pytest.approx([0.25, 0.75], abs=2e-3)
    assert len(VQC(optimizer=optimizer, max_evals=3).fit(*data(2)).loss_curve_) == 3


@pytest.mark.parametrize(
    ("options", "shape", "message"),
    [
        ({"feature_map": "zz"}, (4, 40), "limit of 20"),
        ({"feature_map": "zz"}, (1000, 20), "GiB"),
        ({}, (4, 5000), "limit of 128"),
        ({"reps": 5}, (4, 30), "at most 4 reps"),
        ({"feature_map": "rx"}, (4, 2), "ry, zz"),
        ({"class_weight": {0: -1}}, (4, 2), "positive"),
    ],
)
def test_refusals(options, shape, message):
    with pytest.raises(qc.InputError, match=message):
        VQC(**options).fit(np.zeros(shape), np.arange(shape[0]) % 2)


def test_outliers_do_not_collapse_the_angles():
    values = np.append(np.linspace(0, 1, 500), 1e6)[:, None]
    assert np.ptp(AngleScaler(tail=0).fit_transform(values)[:500]) < 1e-5
    assert np.ptp(AngleScaler().fit_transform(values)[:500]) == pytest.approx(np.pi)
    assert AngleScaler().fit_transform(values > 2).max() == np.pi
