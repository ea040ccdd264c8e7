"""The two ways from a forest to one value for each qubit."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.decomposition import TruncatedSVD
from sklearn.utils.validation import check_is_fitted

from qcaliper.errors import InputError
from qcaliper.quantum.types import Array
from qcaliper.runtime.options import whole_number
from qcaliper.vqc.forest import ForestFilter
from qcaliper.vqc.simulators import MAX_QUBITS


class _ForestStage(TransformerMixin, BaseEstimator):
    _trees_per_qubit: ClassVar[int] = 0

    def __init__(
        self, n_qubits: int = 4, *, forest: ForestFilter | None = None, random_state: Any = None
    ) -> None:
        self.n_qubits, self.forest, self.random_state = n_qubits, forest, random_state

    def fit(self, X: Any, y: Any) -> Self:
        self.fit_transform(X, y)
        return self

    def default_forest(self, workers: int | None = None) -> ForestFilter:
        qubits = whole_number(self.n_qubits, "n_qubits", 1, MAX_QUBITS)
        trees = max(ForestFilter().n_trees, self._trees_per_qubit * qubits)
        return ForestFilter(trees, workers=workers)

    def _grow(self, X: Any, y: Any) -> None:
        self.n_qubits_ = whole_number(self.n_qubits, "n_qubits", 1, MAX_QUBITS)
        forest = self.default_forest() if self.forest is None else clone(self.forest)
        if isinstance(forest, ForestFilter) and forest.random_state is None:
            forest.set_params(random_state=self.random_state)
        self.forest_ = forest.fit(X, y)
        self.n_features_in_ = self.forest_.n_features_in_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = True
        return tags


class GroupedVotes(_ForestStage):
    """Tree j joins group j mod n_qubits, and a value is a group's mean probability of a class.

    That is the second of two classes; of more, qubit i has class i modulo their number.
    `fit_transform` asks only the trees that did not see a sample, so that its values look like
    those of new samples. `fit` followed by `transform` would not.

    Args:
        forest: By default, a `ForestFilter` with 30 trees for each qubit, and at least 120.
    """

    _trees_per_qubit = 30  # Of which about 11 have not seen a given training sample.

    def fit_transform(self, X: Any, y: Any) -> Array:
        if whole_number(self.n_qubits, "n_qubits", 1) < (classes := len(np.unique(y))) - 1:
            raise InputError(
                f"Each qubit carries the votes for one class, so {classes} classes need at least "
                f"{classes - 1} qubits; got {self.n_qubits}."
            )
        self._grow(X, y)
        if len(self.forest_.roots_) < self.n_qubits_:
            raise InputError(f"{self.n_qubits_} groups need at least as many trees.")
        return self._votes(self.forest_.leaves(X), self.forest_.out_of_bag())

    def transform(self, X: Any) -> Array:
        check_is_fitted(self)
        leaves = self.forest_.leaves(X)
        return self._votes(leaves, np.ones(leaves.shape, bool))

    def _votes(self, leaves: Array, may_vote: Array) -> Array:
        groups, probabilities = self.n_qubits_, self.forest_.leaf_probabilities_
        classes = probabilities.shape[1]
        values = np.full((groups, len(leaves)), 1 / classes)  # If no tree of a group may vote.
        for group, out in enumerate(values):
            votes = probabilities[leaves[:, group::groups], 1 if classes == 2 else group % classes]
            voters = may_vote[:, group::groups]
            np.divide(votes.sum(1, where=voters), voters.sum(1), out=out, where=voters.any(1))
        return values.T


class LeafEmbedding(_ForestStage):
    """The one-hot leaves of a forest, reduced by a truncated SVD.

    Args:
        forest: By default, a `ForestFilter` with 120 trees.
    """

    def fit_transform(self, X: Any, y: Any) -> Array:
        self._grow(X, y)
        leaves = self.forest_.transform(X)
        if self.n_qubits_ > min(leaves.shape):
            raise InputError(f"{leaves.shape[0]} samples are too few for {self.n_qubits_} qubits.")
        with np.errstate(invalid="ignore", divide="ignore"):  # In shares of variance, unused here.
            svd = TruncatedSVD(self.n_qubits_, random_state=self.random_state).fit(leaves)
        self.components_ = svd.components_.astype(float)
        return leaves @ self.components_.T

    def transform(self, X: Any) -> Array:
        check_is_fitted(self)
        return self.forest_.transform(X) @ self.components_.T
