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


@case("EllipsoidFeatures", 1000, "states")
def _(count):
    states = FAMILIES["dephased"](count, np.random.default_rng(SEED))
    return lambda: learn.EllipsoidFeatures().transform(states), {}


@case("make_route, pca", 1000, "unbalanced messages", "pca")
@case("make_route, leaves", 1000, "unbalanced messages", "leaves")
@case("make_route, votes", 1000, "unbalanced messages", "votes")
def _(route, count):
    texts, labels = messages(count)
    model = vqc.make_route(route, random_state=SEED)
    if route != "pca":
        model.set_params(reduce__forest=vqc.ForestFilter(workers=1))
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
