"""The accuracy and the speed of the steering model. FOLDER keeps the labelled states."""

import time
from pathlib import Path

import cyclopts
import numpy as np
from sklearn.base import clone

import qcaliper as qc
from benchmarks.harness import duration, print_header, print_row, ratio, seconds
from qcaliper.datasets.qutrit_states import FAMILIES, WHITE_NOISE, draw_states
from qcaliper.learn import EllipsoidFeatures, SteeringSurrogate, published_classifiers
from qcaliper.learn.steering_training import examples_of, fit_examples
from qcaliper.quantum.matrices import kron, mixture, sandwich
from qcaliper.runtime.progress import Progress
from qcaliper.runtime.threads import serial_blas
from qcaliper.studies.steering_models import Accuracy
from scripts.pretrain_steering import training_sets

SEED = 2027  # The model was trained with seeds 0 and 1.
SEARCHED_ROWS = 8000  # On which the SVM's grid is searched, before it is fitted to all.

app = cyclopts.App()


def near_boundary(folder):
    recipe = qc.SteeringStates(["near-boundary"], balanced=True, seed=SEED)
    return qc.make_dataset(folder / "fresh-near-boundary", recipe, 4000)


def all_families(folder):
    return qc.make_dataset(folder / "fresh-all", qc.SteeringStates(seed=SEED + 1), 3200)


def joined(datasets, *names):
    return [
        np.concatenate(column)
        for column in zip(*(d.columns(*names) for d in datasets), strict=True)
    ]


def scored(is_right):
    return Accuracy.of(is_right.mean(), len(is_right))


@app.command
def accuracy(folder: Path):
    """Near the boundary, beside the paper's models of F2 that were trained on the same rows."""
    states, labels, upper = near_boundary(folder).columns("rho", "label", "upper")
    probability, visibility, _ = SteeringSurrogate.pretrained().estimate(states)
    print_header("Model", "Accuracy, %")
    print_row("`SteeringSurrogate`", scored((probability > 0.5) == labels))
    seen, wanted = joined(training_sets(folder), "rho", "label")
    x, fresh = map(EllipsoidFeatures().transform, (seen, states))
    models = published_classifiers()
    with serial_blas:
        search = models["SVM"].fit(x[:SEARCHED_ROWS], wanted[:SEARCHED_ROWS])
        for name, model in (models | {"SVM": clone(search.best_estimator_)}).items():
            print_row(f"{name} on F2", scored(model.fit(x, wanted).predict(fresh) == labels))
    print(f"\nMedian error of the visibility: {np.median(np.abs(visibility / upper - 1)):.2%}")
    print_header("Probability", "States", "Mean probability", "Proven steerable")
    edges = [0, 0.05, 0.2, 0.5, 0.8, 0.95, 1]
    bins = np.digitize(probability, edges[1:-1])
    for k in np.unique(bins):
        means = (f"{column[bins == k].mean():.3f}" for column in (probability, labels))
        print_row(f"{edges[k]} to {edges[k + 1]}", (bins == k).sum(), *means)


@app.command
def symmetric(count: int = 4000):
    """Isotropic and Werner states over 0.02 from their thresholds, under random local unitaries."""
    rng = np.random.default_rng(SEED)
    print_header("Family", "Accuracy, %")
    for build, threshold in [(qc.isotropic_state, 5 / 12), (qc.werner_state, 2 / 3)]:
        weights = rng.random(count)
        weights = weights[np.abs(weights - threshold) > 0.02]
        local = kron(*(qc.random_unitary(3, count=len(weights), seed=rng) for _ in range(2)))
        states = sandwich(local, mixture(weights, build(3, 1), WHITE_NOISE))
        is_right = SteeringSurrogate.pretrained().predict(states) == (weights > threshold)
        print_row(build.__name__, scored(is_right))


@app.command
def left_out(folder: Path, rows: int = 8000):
    """Each family, for the pretrained model and for one trained on `rows` of the other families."""
    status, datasets = Progress(enabled=False), training_sets(folder)
    examples, (trained_on,) = examples_of(datasets, status), joined(datasets, "family")
    fresh = joined([near_boundary(folder), all_families(folder)], "rho", "label", "family")
    print_header("Family", "Pretrained", "Left out")
    for family in FAMILIES:
        others = np.random.default_rng(SEED).permutation(np.flatnonzero(trained_on != family))
        with serial_blas:
            model, _ = fit_examples(examples.rows(others[:rows]), 0, status)
        states, labels = (column[fresh[2] == family] for column in fresh[:2])
        models = SteeringSurrogate.pretrained(), model
        print_row(family, *(f"{np.mean(m.predict(states) == labels):.1%}" for m in models))


@app.command
def speed():
    """On one thread, with validation and features."""
    recipe, model = qc.SteeringStates(["near-boundary"], seed=SEED), SteeringSurrogate.pretrained()
    states = draw_states(np.resize(recipe.families, 20_000), np.random.default_rng(SEED))
    own = seconds(model.predict_proba, states, workers=1, repeats=3) / len(states)
    with serial_blas:
        search = seconds(recipe.shard, 0, repeats=3) / recipe.shard_rows
    print_header("Model", "States a second", "The search that labels", "Ratio")
    print_row(duration(own), f"{1 / own:,.0f}", duration(search), ratio(search / own))


@app.command
def screening(budget: float = 12, least_probability: float = 0.2):
    """States proven steerable per minute on one thread, in a file of 20,000."""

    def per_minute(states, choose):
        start, proven = time.perf_counter(), 0
        for index in choose(states):
            proven += qc.steerability(states[index], progress=False).verdict == "steerable"
            if time.perf_counter() > start + budget:
                break
        return 60 * proven / (time.perf_counter() - start)

    def promising(states):
        """In the file's order: the top of the ranking alone would flatter the model."""
        probability = SteeringSurrogate.pretrained().estimate(states, workers=1).probability
        return np.flatnonzero(probability >= least_probability)

    qc.steerability(qc.random_state(9, seed=0), progress=False)
    print_header("States", "Without the screen", "With it", "Ratio")
    for family in ["uniform-entries", "rank-8", "rank-9"]:
        states = FAMILIES[family](20_000, np.random.default_rng(SEED))
        plain, screened = (per_minute(states, way) for way in (lambda s: range(len(s)), promising))
        print_row(family, f"{plain:,.0f}", f"{screened:,.0f}", ratio(screened / max(plain, 1)))


if __name__ == "__main__":
    app()
