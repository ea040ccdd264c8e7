"""Training and scoring one of the paper's classifiers on one of its sets."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import binomtest
from sklearn.model_selection import GridSearchCV, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline

from qcaliper.learn.steering_features import EllipsoidFeatures, EntryFeatures
from qcaliper.learn.steering_zoo import FOLDS, published_classifiers
from qcaliper.quantum.types import Array
from qcaliper.studies.steering_sets import Labelled
from qcaliper.vqc.angles import AngleScaler
from qcaliper.vqc.classifier import VQC

FEATURES = {"F1": EntryFeatures(), "F2": EllipsoidFeatures()}


class Job(NamedTuple):
    model: str
    features: str
    dataset: str


class Accuracy(NamedTuple):
    """In percent, with Wilson's 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, share: float, count: int) -> "Accuracy":
        interval = binomtest(round(share * count), count).proportion_ci(method="wilson")
        return cls(100 * float(share), 100 * float(interval.low), 100 * float(interval.high))

    def __str__(self) -> str:
        return f"{self.value:.1f} ± {(self.high - self.low) / 2:.1f}"


class Outcome(NamedTuple):
    accuracies: list[Accuracy]  # By cross-validation, on the test rows, and on the other family.
    on_lines: Array  # The labels that it gives to the states of each line.


def models_for(features: str, seed: int) -> Mapping[str, Any]:
    """The VQC needs a qubit for each feature, and F2's 16 suit it."""
    quantum = make_pipeline(AngleScaler(), VQC(random_state=seed))
    return published_classifiers(seed) | ({"VQC": quantum} if features == "F2" else {})


def evaluate(job: Job, data: Labelled, other_family: Labelled, lines: Array, seed: int) -> Outcome:
    """Five parts of the data train the model, and a sixth tests it."""
    model, describe = models_for(job.features, seed)[job.model], FEATURES[job.features].transform
    x, test_x, y, test_y = train_test_split(
        describe(data.states),
        data.labels,
        test_size=1 / 6,
        stratify=data.labels,
        random_state=seed,
    )
    model.fit(x, y)
    is_searched = isinstance(model, GridSearchCV)
    validated = model.best_score_ if is_searched else cross_val_score(model, x, y, cv=FOLDS).mean()
    elsewhere = model.score(describe(other_family.states), other_family.labels)
    accuracies = [
        Accuracy.of(validated, len(y)),
        Accuracy.of(model.score(test_x, test_y), len(test_y)),
        Accuracy.of(elsewhere, len(other_family.labels)),
    ]
    on_lines = model.predict(describe(np.concatenate(lines))).reshape(len(lines), -1)
    return Outcome(accuracies, on_lines)
