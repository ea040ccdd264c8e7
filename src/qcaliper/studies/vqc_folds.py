"""One fold of the study of the forest-compressed VQC: every route, and the classical controls."""

import itertools
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from sklearn import metrics
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator

from qcaliper.quantum.types import Array
from qcaliper.vqc.circuit import FEATURE_MAPS
from qcaliper.vqc.forest import ForestFilter
from qcaliper.vqc.forest_stages import GroupedVotes
from qcaliper.vqc.routes import ROUTES, linear_control, make_route
from qcaliper.vqc.scores import Scores, grouped_folds

Value = TypeVar("Value")

DEFAULTS, PUBLISHED, LINEAR = "VQC", "VQC, published protocol", "Logistic regression"
NO_ROUTE = "none"

_INNER_FOLDS = 4  # The first of which validates.


class Key(NamedTuple):
    route: str
    qubits: int
    model: str


class Result(NamedTuple):
    scores: Scores
    seconds: tuple[float, float, float]  # Of the forest, the reduction and the classifier.
    chosen: str = ""


class Split(NamedTuple):
    x: Any
    y: Array
    test_x: Any
    test_y: Array
    rarest: Any

    @classmethod
    def of(cls, matrix: Any, labels: Array, seen: Array, held: Array, rarest: Any) -> "Split":
        return cls(matrix[seen], labels[seen], matrix[held], labels[held], rarest)

    def through(self, stage: Any) -> "Split":
        fitted = clone(stage)
        x = fitted.fit_transform(self.x, self.y)
        return self._replace(x=x, test_x=fitted.transform(self.test_x))

    def scores(self, model: Any) -> Scores:
        return Scores.of_model(
            clone(model).fit(self.x, self.y), self.test_x, self.test_y, self.rarest
        )


class Plan(NamedTuple):
    qubit_counts: Sequence[int]
    reps: Sequence[int]


def run_fold(outer: Split, groups: Array, plan: Plan, seed: int) -> dict[Key, Result]:
    """`groups` marks the duplicates among the training rows. Only those rows choose a circuit."""
    inner = Split.of(
        outer.x, outer.y, *next(grouped_folds(outer.y, groups, _INNER_FOLDS, seed)), outer.rarest
    )
    forest = GroupedVotes(max(plan.qubit_counts)).default_forest(workers=1)
    forest.set_params(random_state=seed)
    (grown, growing), (inner_grown, _) = (
        _timed(clone(forest).fit, split.x, split.y) for split in (outer, inner)
    )
    results = dict(_controls(outer, grown, growing))
    for route, qubits in itertools.product(ROUTES, plan.qubit_counts):
        for protocol in (DEFAULTS, PUBLISHED):
            pipeline = make_route(route, qubits, published=protocol == PUBLISHED, random_state=seed)
            if protocol == DEFAULTS or route == "pca":  # The forest routes share their values.
                values, reducing = _timed(outer.through, _with_forest(pipeline[0], grown))
                inner_values = inner.through(_with_forest(pipeline[0], inner_grown))
            before = (0 if route == "pca" else growing, reducing)
            angles = values.through(pipeline[1])
            circuit = _validated(pipeline[2], inner_values.through(pipeline[1]), plan)
            scores, fitting = _timed(angles.scores, circuit)
            chosen = f"{circuit.feature_map} × {circuit.reps}"
            results[Key(route, qubits, protocol)] = Result(scores, (*before, fitting), chosen)
            if protocol == DEFAULTS:
                scores, fitting = _timed(angles.scores, linear_control())
                results[Key(route, qubits, LINEAR)] = Result(scores, (*before, fitting))
    return results


def _with_forest(stage: Any, forest: ForestFilter) -> Any:
    return (
        clone(stage).set_params(forest=FrozenEstimator(forest))
        if hasattr(stage, "forest")
        else stage
    )


def _validated(classifier: Any, split: Split, plan: Plan) -> Any:
    """The feature map and repetitions with the best F1, and then the best AUC."""
    candidates = [
        clone(classifier).set_params(feature_map=feature_map, reps=reps)
        for feature_map, reps in itertools.product(FEATURE_MAPS, plan.reps)
    ]
    return max(candidates, key=lambda candidate: split.scores(candidate)[1:])


def _controls(split: Split, forest: ForestFilter, growing: float) -> Iterator[tuple[Key, Result]]:
    votes, voting = _timed(forest.probabilities, split.test_x)
    classes, seconds = forest.classes_, (growing, 0, voting)
    scores = Scores.of(split.test_y, classes[votes.argmax(axis=1)], votes, classes, split.rarest)
    yield Key(NO_ROUTE, 0, "Forest"), Result(scores, seconds)
    if len(classes) == 2:
        rare = int(classes[1] == split.rarest)
        unseen = GroupedVotes(1, forest=FrozenEstimator(forest)).fit_transform(split.x, split.y)[
            :, 0
        ]
        threshold = _best_threshold(split.y == classes[rare], unseen if rare else 1 - unseen)
        predicted = classes[np.where(votes[:, rare] >= threshold, rare, 1 - rare)]
        scores = Scores.of(split.test_y, predicted, votes, classes, split.rarest)
        yield Key(NO_ROUTE, 0, "Forest, threshold fitted out of bag"), Result(scores, seconds)
    narrowed = split._replace(
        x=split.x[:, forest.columns_], test_x=split.test_x[:, forest.columns_]
    )
    scores, fitting = _timed(narrowed.scores, linear_control())
    yield Key(NO_ROUTE, 0, f"{LINEAR} on all columns"), Result(scores, (0, 0, fitting))


def _best_threshold(is_rare: Array, votes: Array) -> float:
    precision, recall, thresholds = metrics.precision_recall_curve(is_rare, votes)
    return float(thresholds[(precision * recall / (precision + recall + 1e-300))[:-1].argmax()])


def _timed(function: Callable[..., Value], *arguments: Any) -> tuple[Value, float]:
    """In this thread's processor time, which other work does not lengthen."""
    start = time.thread_time()
    return function(*arguments), time.thread_time() - start
