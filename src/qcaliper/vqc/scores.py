"""How good a classifier is, and how well that is known."""

import hashlib
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse, stats
from sklearn import metrics
from sklearn.model_selection import StratifiedGroupKFold

from qcaliper.errors import InputError
from qcaliper.quantum.types import Array
from qcaliper.runtime.options import whole_number

SCORE_NAMES = ("Balanced accuracy", "F1", "AUC")


class Scores(NamedTuple):
    """With two classes, F1 is the rarer one's. With more, F1 and AUC are means over the classes."""

    balanced_accuracy: float
    f1: float
    auc: float

    @classmethod
    def of(
        cls, labels: Array, predicted: Array, probabilities: Array, classes: Array, rarest: Any
    ) -> "Scores":
        """Classes that the labels lack are not scored. With only one, the AUC is NaN."""
        present = np.unique(labels)
        scored = [rarest] if len(classes) == 2 else present
        areas = [
            metrics.roc_auc_score(labels == each, probabilities[:, classes.tolist().index(each)])
            for each in (scored if len(present) > 1 else [])
        ]
        recalls = [np.mean(predicted[labels == each] == each) for each in present]
        f1s = [
            metrics.f1_score(labels == each, predicted == each, zero_division=0) for each in scored
        ]
        return cls(*(float(np.mean(values or math.nan)) for values in (recalls, f1s, areas)))

    @classmethod
    def of_model(cls, model: Any, inputs: Any, labels: Array, rarest: Any) -> "Scores":
        probabilities = model.predict_proba(inputs)
        classes = model.classes_.astype(labels.dtype.kind)
        return cls.of(labels, classes[probabilities.argmax(axis=1)], probabilities, classes, rarest)


def rarest_class(labels: Array) -> Any:
    """It is found once for all folds."""
    return least_counted(*np.unique(labels, return_counts=True))


def least_counted(classes: Array, counts: Array) -> Any:
    """Of equals, it is the last in sorted order."""
    return max(classes[counts == counts.min()])


class Interval(NamedTuple):
    mean: float
    half_width: float

    @classmethod
    def over_folds(cls, values: Sequence[float], folds: int) -> "Interval":
        """At 95%, by Nadeau and Bengio's correction for training sets that overlap."""
        variance = np.var(values, ddof=1) * (1 / len(values) + 1 / (folds - 1))
        return cls(
            float(np.mean(values)), float(stats.t.ppf(0.975, len(values) - 1) * variance**0.5)
        )

    def __str__(self) -> str:
        return f"{self.mean:.3f} ± {self.half_width:.3f}"


def duplicate_groups(matrix: Any) -> Array:
    """The same number for the same row of features."""
    table = sparse.csr_array(matrix, copy=True)
    table.sum_duplicates()
    table.eliminate_zeros()
    digests = [
        hashlib.sha256(table.indices[a:b].tobytes() + table.data[a:b].tobytes()).digest()
        for a, b in itertools.pairwise(table.indptr)
    ]
    return np.unique(digests, return_inverse=True)[1]


def grouped_folds(
    labels: Array, groups: Array, folds: int, seed: int
) -> Iterator[tuple[Array, Array]]:
    """Stratified training and test rows, with duplicates kept on one side."""
    folds = whole_number(folds, "folds", 2)
    for each in np.unique(labels).tolist():
        if (count := len(np.unique(groups[labels == each]))) < folds:
            raise InputError(
                f"The class {each!r} has {count} distinct samples, too few for {folds} folds."
            )
    splitter = StratifiedGroupKFold(folds, shuffle=True, random_state=seed)
    return splitter.split(labels, labels, groups)
