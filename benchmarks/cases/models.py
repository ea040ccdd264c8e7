"""Datasets, surrogates and the classifier."""

import functools

import numpy as np

import qcaliper as qc
from benchmarks.cases.inputs import SEED, gibbs, messages, scratch
from benchmarks.cases.registry import case, each
from qcaliper import learn, vqc
from qcaliper.datasets.qutrit_states import FAMILIES


@case("make_dataset, W1", 2000, "2-qubit pairs")
def _(count):
    return lambda: qc.make_dataset(
        scratch("set"), qc.W1Pairs(2, seed=SEED), count, workers=1, progress=False
    ), {}


@case("train_w1_surrogate", 500, "rows")
def _(count):
    dataset = qc.make_dataset(scratch("set"), qc.W1Pairs(2, seed=SEED), count)
    return lambda: learn.train_w1_surrogate(dataset, progress=False), {}


@case("train_steering_surrogate", 400, "rows")
def _(count):
    dataset = qc.make_dataset(
        scratch("set"), qc.SteeringStates(["isotropic", "werner"], seed=SEED), count, progress=False
    )
    return lambda: learn.train_steering_surrogate(dataset, progress=False), {}


def predictions(model, mode, *stacks):
    predict = functools.partial(model.predict, workers=1)
    return each(predict, *stacks) if mode == "single" else functools.partial(predict, *stacks), {}


@case("W1Surrogate, stack", 1000, "4-qubit pairs", "stack")
@case("W1Surrogate, single", 20, "4-qubit pairs", "single")
def _(mode, count):
    pairs = (gibbs(4, count, scale) for scale in (1, -0.5))
    return predictions(learn.W1Surrogate.pretrained(4), mode, *pairs)


@case("SteeringSurrogate, stack", 1000, "states with an empty level", "stack")
@case("SteeringSurrogate, single", 20, "states with an empty level", "single")
def _(mode, count):
    states = FAMILIES["subspace"](count, np.random.default_rng(SEED))
    return predictions(learn.SteeringSurrogate.pretrained(), mode, states)


@case("PairFeatures", 1000, "4-qubit pairs")
def _(count):
    pairs = np.stack([gibbs(4, count, scale) for scale in (1, -0.5)], axis=1)
    return lambda: learn.PairFeatures().fit_transform(pairs), {}


@case("EntryFeatures", 1000, "states", learn.EntryFeatures)
@case("EllipsoidFeatures", 1000, "states", learn.EllipsoidFeatures)
def _(features, count):
    states = FAMILIES["dephased"](count, np.random.default_rng(SEED))
    return lambda: features().transform(states), {}


@case("published_classifiers", 100, "rows", learn.published_classifiers)
@case("published_regressors", 100, "rows", learn.published_regressors)
def _(models, count):
    table = np.random.default_rng(SEED).normal(size=(count, 16))
    labels = (table[:, 0] * table[:, 1] > 0).astype(int)
    return lambda: [model.fit(table, labels) for model in models().values()], {}


@case("make_dataset, steering", 80, "states")
def _(count):
    recipe = qc.SteeringStates(["dephased"], settings=3, seed=SEED)
    return lambda: qc.make_dataset(scratch("set"), recipe, count, workers=1, progress=False), {}


@case("open_dataset and Dataset.columns", 10_000, "2-qubit pairs")
def _(count):
    folder = qc.make_dataset(scratch("set"), qc.W1Pairs(2, label="trace-distance"), count).folder
    return lambda: qc.open_dataset(folder).columns("rho", "label"), {}


@case("surrogates, save and load", 1, "of each")
def _(count):
    def round_trip(model):
        model.save(path := scratch("model.npz"))
        return type(model).load(path)

    models = [learn.W1Surrogate.pretrained(4), learn.SteeringSurrogate.pretrained()]
    return each(round_trip, models * count), {}


@case("make_route, pca", 1000, "unbalanced messages", "pca")
@case("make_route, leaves", 1000, "unbalanced messages", "leaves")
@case("make_route, votes", 1000, "unbalanced messages", "votes")
def _(route, count):
    texts, labels = messages(count)
    model = vqc.make_route(route, random_state=SEED, workers=1)
    return lambda: model.fit(vqc.TextFeatures().transform(texts), labels), {}


@case("VQC, 3 classes on 10 qubits", 300, "samples")
def _(count):
    angles = np.random.default_rng(SEED).uniform(0, 3, (count, 10))
    model, path = vqc.VQC(max_evals=100, random_state=SEED), scratch("model.npz")
    return lambda: (
        vqc.save_model(path, model.fit(angles, angles[:, 7].astype(int))),
        vqc.load_model(path),
    ), {}


@case("DNAFeatures", 1000, "reads of 50 to 500 bases")
def _(count):
    rng = np.random.default_rng(SEED)
    reads = ["".join(rng.choice(list("ACGT"), length)) for length in rng.integers(50, 500, count)]
    return lambda: vqc.DNAFeatures().fit_transform(reads), {}


@case("VQC, predict and export", 10_000, "samples on 6 qubits")
def _(count):
    angles = np.random.default_rng(SEED).uniform(0, 3, (count, 6))
    model = vqc.VQC(feature_map="zz", random_state=SEED).fit(angles[:99], angles[:99, 0] > 1)
    return lambda: (model.predict(angles), model.to_qasm(), model.to_qiskit()), {}


@case("GroupedVotes", 1000, "rows of 50 numbers", vqc.GroupedVotes)
@case("LeafEmbedding", 1000, "rows of 50 numbers", vqc.LeafEmbedding)
@case("ForestFilter", 1000, "rows of 50 numbers", vqc.ForestFilter)
@case("PrincipalComponents", 1000, "rows of 50 numbers", vqc.PrincipalComponents)
@case("AngleScaler", 1000, "rows of 50 numbers", vqc.AngleScaler)
def _(stage, count):
    """A forest has every core here."""
    table = np.random.default_rng(SEED).normal(size=(count, 50))
    return lambda: stage().fit_transform(table, table[:, :3].sum(axis=1) > 2), {}


@case("TableFeatures", 5000, "rows of a number, a category and text")
def _(count):
    texts, labels = messages(count)
    table = np.array([range(count), labels.astype(str), texts], object).T
    return lambda: vqc.TableFeatures(["number", "category", "text"]).fit_transform(table), {}
