import collections
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import qcaliper as qc
from qcaliper import vqc
from qcaliper.vqc.scores import Interval, Scores, duplicate_groups, grouped_folds

FIXTURES = Path(__file__).parents[1] / "fixtures"
ROUTES = ["votes", "leaves", "pca"]


def messages(rows, seed=0):
    rng, topics = np.random.default_rng(seed), {"cat": "purr fur nap", "dog": "bark walk bone"}
    labels = rng.choice(list(topics), rows)
    words = [[*rng.choice(topics[each].split(), 3), f"w{rng.integers(99)}"] for each in labels]
    return [" ".join(each) for each in words], labels


@pytest.mark.parametrize("classes", [2, 3])
def test_out_of_bag_votes_are_scikit_learns(classes):
    rng = np.random.default_rng(0)
    table, labels = rng.normal(size=(80, 6)) * (rng.random((80, 6)) < 0.6), np.arange(80) % classes
    table = sparse.csr_array(table)
    oracle = RandomForestClassifier(120, oob_score=True, random_state=0).fit(table, labels)
    padded = sparse.hstack([sparse.csr_array((80, 50)), table], "csr")
    votes = vqc.GroupedVotes(classes - 1, random_state=0)
    if classes == 2:
        expected = oracle.oob_decision_function_[:, 1:]
        assert votes.fit_transform(padded, labels) == pytest.approx(expected)
    votes.fit(padded, labels)
    assert votes.forest_.probabilities(padded) == pytest.approx(oracle.predict_proba(table))
    groups = vqc.GroupedVotes(4, random_state=0).fit(padded, labels).transform(padded)
    third = np.mean([tree.predict_proba(table) for tree in oracle.estimators_[2::4]], axis=0)
    assert groups[:, 2] == pytest.approx(third[:, classes - 1])


def test_training_votes_do_not_leak_random_labels():
    rng = np.random.default_rng(0)
    table = rng.normal(size=(200, 5))
    labels = rng.integers(2, size=200)
    votes = vqc.GroupedVotes(random_state=0)
    assert roc_auc_score(labels, votes.fit_transform(table, labels).mean(axis=1)) < 0.6
    assert roc_auc_score(labels, votes.transform(table).mean(axis=1)) > 0.99


def test_sparse_components_are_the_dense_ones():
    table = sparse.random_array((40, 30), density=0.3, format="csr", random_state=0)
    dense = make_pipeline(StandardScaler(), PCA(3)).fit_transform(table.toarray())
    for given in [table, table.toarray()]:
        found = vqc.PrincipalComponents(3, random_state=0).fit_transform(given)
        assert np.abs(found) == pytest.approx(np.abs(dense), abs=1e-8)


def test_dna_words():
    sequences = ["ACGTACGTACGTACG", "acgtNacgtacgtu", "AC"]
    counts = vqc.DNAFeatures().fit_transform(sequences)
    for row, sequence in zip(counts.toarray(), sequences, strict=True):
        digits = sequence.upper().translate(str.maketrans("ACGTU", "01233"))
        words = [digits[k : k + 9] for k in range(len(digits) - 8)]
        expected = collections.Counter(int(word, 4) for word in words if word.isdecimal())
        assert {k: row[k] for k in row.nonzero()[0]} == expected
    tagged = vqc.DNAFeatures().fit_transform(["ACGT", "ACGA", "CANT"])
    assert (tagged @ tagged.T).toarray().tolist() == [[9, 6, 1], [6, 9, 0], [1, 0, 4]]


@pytest.mark.parametrize("published", [False, True])
@pytest.mark.parametrize("route", ROUTES)
def test_a_route_learns_stays_sparse_and_is_saved_whole(route, published, tmp_path):
    (texts, labels), (new, new_labels) = messages(200), messages(50, 1)
    model = vqc.make_route(route, 2, published=published, random_state=0)
    model.steps.insert(0, ("words", vqc.TextFeatures()))
    model.set_params(vqc__class_weight={"cat": 1.1}).fit(texts[:20], labels[:20])
    tracemalloc.start()
    model.fit(texts, labels)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200 * 2**18 / 2
    assert published or model.score(new, new_labels) > 0.95
    vqc.save_model(tmp_path / "m.npz", model)
    loaded = vqc.load_model(tmp_path / "m.npz")
    assert np.array_equal(loaded.predict_proba(new), model.predict_proba(new))
    assert loaded[-1].get_params() == model[-1].get_params()


@pytest.mark.parametrize("route", ROUTES)
def test_version_1_still_opens(route):
    texts, labels = messages(20, 2)
    model = vqc.load_model(FIXTURES / f"model-v1-vqc-{route}.npz")
    assert model.predict([[text] for text in texts]).tolist() == labels.tolist()


def test_foreign_stages_and_damaged_forests_are_refused(tmp_path):
    foreign = make_pipeline(StandardScaler(), vqc.VQC(max_evals=2)).fit([[0], [1]], [0, 1])
    with pytest.raises(qc.InputError, match="StandardScaler cannot be saved"):
        vqc.save_model(tmp_path / "m.npz", foreign)
    members = dict(np.load(FIXTURES / "model-v1-vqc-votes.npz"))
    (nodes,) = (
        array for array in members.values() if array.shape[1:] == (3,) and array.dtype == np.int32
    )
    nodes[0, 1] = 0
    np.savez(tmp_path / "m.npz", **members)
    with pytest.raises(qc.InputError, match="forest is damaged"):
        vqc.load_model(tmp_path / "m.npz")


def test_duplicates_stay_on_one_side():
    table = np.repeat(np.arange(30.0), 3)[:, None]
    for seen, held in grouped_folds(np.arange(90) // 45, duplicate_groups(table), 3, 0):
        assert len(held) == 30
        assert not np.intersect1d(table[seen], table[held]).size


def test_scores_by_hand():
    labels, chance = np.array(list("aaaabb")), np.array([0.1, 0.2, 0.6, 0.7, 0.65, 0.9])
    classes = np.array(["a", "b"])
    found = Scores.of(labels, classes[(chance > 0.5) * 1], np.c_[1 - chance, chance], classes, "b")
    assert found == pytest.approx((0.75, 2 / 3, 7 / 8))
    assert Interval.over_folds([1, 2, 3], 3) == pytest.approx(
        (2, 4.30265 * (5 / 6) ** 0.5), rel=1e-5
    )


def test_votes_refuse_too_few_qubits_for_the_classes():
    with pytest.raises(qc.InputError, match="at least 9 qubits"):
        vqc.GroupedVotes(4).fit(np.eye(20), np.arange(20) % 10)


def test_one_short_sequence_keeps_the_positions_and_other_lengths_are_refused():
    features = vqc.DNAFeatures().fit([["ACGTAC"]] * 20 + [["ACGTA"]])
    assert features.words_ == "positions"
    with pytest.raises(qc.InputError, match="6 bases"):
        features.transform(["AACGTAC"])


def test_a_column_of_decimals_leaves_the_counts_beside_it_alone():
    counts = vqc.TextFeatures().transform(messages(50)[0])
    table = sparse.hstack([np.linspace(0, 1, 50)[:, None], counts], "csr")
    alone, beside = (vqc.PrincipalComponents().fit(each).scales_ for each in (counts, table))
    assert beside[1:] == pytest.approx(alone)


def test_categories_of_one_character_count():
    table = vqc.TableFeatures(["category", "category"]).fit_transform([["a", "+"], ["A", "a"]])
    assert (table @ table.T).toarray().tolist() == [[2, 1], [1, 2]]


@pytest.mark.parametrize("route", ["votes", "leaves", "pca"])
def test_the_number_of_workers_changes_nothing(route):
    table = np.random.default_rng(0).normal(size=(60, 8))
    default, serial = (
        vqc.make_route(route, 6, random_state=0, workers=workers).fit(table, table[:, 0] > 0)
        for workers in (None, 1)
    )
    np.testing.assert_array_equal(default.predict_proba(table), serial.predict_proba(table))
