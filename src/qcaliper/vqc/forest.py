"""The random forest that filters wide data. scikit-learn grows it; it is kept as plain arrays."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier

from qcaliper.kernels.jit import kernel
from qcaliper.quantum.types import Array
from qcaliper.runtime.options import whole_number
from qcaliper.runtime.threads import worker_count
from qcaliper.vqc.wide_input import WideTransformer

MAX_TREES = 10_000

_LEAF = -1
_COLUMN, _BELOW, _ABOVE = range(3)  # Of a node. A leaf has its own number in place of _BELOW.


class ForestFilter(WideTransformer):
    """A transformer from samples to the leaves that they reach, one-hot, in a random forest.

    Args:
        max_samples: The most that one tree draws. Trees on sparse text grow deep, and without this
            the time would grow much faster than the rows.
        workers: Threads that grow trees. By default, one for each core.
    """

    def __init__(
        self,
        n_trees: int = 120,
        *,
        max_samples: int = 10_000,
        random_state: Any = None,
        workers: int | None = None,
    ) -> None:
        self.n_trees, self.max_samples = n_trees, max_samples
        self.random_state, self.workers = random_state, workers

    def fit(self, X: Any, y: Any) -> Self:
        self._choose_columns(X)
        table = self._narrowed(X, np.float32)
        most = whole_number(self.max_samples, "max_samples", 1)
        forest = RandomForestClassifier(
            whole_number(self.n_trees, "n_trees", 1, MAX_TREES),
            max_samples=most if most < table.shape[0] else None,
            random_state=self.random_state,
            n_jobs=worker_count(self.workers),
        ).fit(table, y)
        self.classes_ = forest.classes_
        self._keep([estimator.tree_ for estimator in forest.estimators_])
        self._drawn = np.zeros((table.shape[0], self.n_trees), bool)
        for tree, rows in enumerate(forest.estimators_samples_):
            self._drawn[rows, tree] = True
        return self

    def transform(self, X: Any) -> Any:
        leaves = self.leaves(X)
        starts = np.arange(0, leaves.size + 1, leaves.shape[1])
        shape = len(leaves), len(self.leaf_probabilities_)
        return sparse.csr_array((np.ones(leaves.size, np.float32), leaves.ravel(), starts), shape)

    def leaves(self, X: Any) -> Array:
        """The number of the leaf for each sample and tree."""
        table = sparse.csr_array(self._narrowed(X, np.float32))
        leaves = np.empty((table.shape[0], len(self.roots_)), np.int32)
        rows = table.data, table.indices.astype(np.int32), table.indptr.astype(np.int64)
        scratch = np.zeros(table.shape[1], np.float32)
        _descend(*rows, self.roots_, self.nodes_, self.thresholds_, scratch, leaves)
        return leaves

    def probabilities(self, X: Any) -> Array:
        """The forest's own prediction, by sample and class."""
        return self.transform(X) @ self.leaf_probabilities_ / len(self.roots_)

    def out_of_bag(self) -> Array:
        """For each training sample, the trees that did not see it. It is not saved."""
        return ~self._drawn

    def check(self) -> None:
        """Refuse loaded arrays that would lead the kernel astray."""
        count, is_leaf = len(self.nodes_), self.nodes_[:, _COLUMN] == _LEAF
        inner, leaves = self.nodes_[~is_leaf], self.nodes_[is_leaf, _BELOW]
        ranges = [
            (self.roots_, 0, count),
            (inner[:, _COLUMN], 0, len(self.columns_)),
            (inner[:, 1:], np.flatnonzero(~is_leaf)[:, None] + 1, count),
            (leaves, 0, len(self.leaf_probabilities_)),
        ]
        is_shaped = self.nodes_.shape == (count, 3) and self.thresholds_.shape == (count,)
        if not is_shaped or not all(
            x.dtype == np.int32 and ((low <= x) & (x < high)).all() for x, low, high in ranges
        ):
            raise ValueError("its forest is damaged")

    def _keep(self, trees: list[Any]) -> None:
        sizes = [tree.node_count for tree in trees]
        self.roots_ = (np.cumsum(sizes) - sizes).astype(np.int32)
        self.nodes_ = np.concatenate(
            [
                np.column_stack(
                    [tree.feature, tree.children_left + root, tree.children_right + root]
                )
                for tree, root in zip(trees, self.roots_, strict=True)
            ]
        ).astype(np.int32)
        is_leaf = self.nodes_[:, _COLUMN] < 0
        self.nodes_[is_leaf, _COLUMN], self.nodes_[is_leaf, _BELOW] = _LEAF, range(is_leaf.sum())
        self.thresholds_ = np.concatenate([tree.threshold for tree in trees])
        self.leaf_probabilities_ = np.concatenate([tree.value[:, 0] for tree in trees])[is_leaf]


@kernel
def _descend(
    values: Array,
    columns: Array,
    starts: Array,
    roots: Array,
    nodes: Array,
    thresholds: Array,
    sample: Array,
    leaves: Array,
) -> None:
    """Each sparse row is spread into `sample`, sent down every tree, and cleared away."""
    for row in range(len(leaves)):
        for entry in range(starts[row], starts[row + 1]):
            sample[columns[entry]] = values[entry]
        for tree in range(len(roots)):
            node = np.uintp(roots[tree])
            while nodes[node, _COLUMN] != _LEAF:
                if sample[np.uintp(nodes[node, _COLUMN])] <= thresholds[node]:
                    node = np.uintp(nodes[node, _BELOW])
                else:
                    node = np.uintp(nodes[node, _ABOVE])
            leaves[row, tree] = nodes[node, _BELOW]
        for entry in range(starts[row], starts[row + 1]):
            sample[columns[entry]] = 0
