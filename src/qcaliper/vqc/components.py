"""The baseline route: centred principal components of a matrix that stays sparse."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import StandardScaler

from qcaliper.errors import InputError
from qcaliper.quantum.types import Array
from qcaliper.runtime.options import choice, whole_number
from qcaliper.vqc.wide_input import WideTransformer


class PrincipalComponents(WideTransformer):
    """A transformer to the first n_qubits components, found by ARPACK.

    Args:
        weighting: "standard" gives each column unit variance, as published; for counts, that lets
            rare words make outliers. "tf-idf", which is log(1 + count) times the inverse document
            frequency, does not. "auto" takes it for the columns of a sparse matrix that are counts.
    """

    def __init__(
        self, n_qubits: int = 4, *, weighting: str = "auto", random_state: Any = None
    ) -> None:
        self.n_qubits, self.weighting, self.random_state = n_qubits, weighting, random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        weighting = choice(self.weighting, "weighting", ["auto", "standard", "tf-idf"])
        count = whole_number(self.n_qubits, "n_qubits", 1)
        self._choose_columns(X)
        table = self._narrowed(X, np.float64)
        if count > min(table.shape):
            raise InputError(
                f"{count} qubits need as many samples and filled columns; got {table.shape}."
            )
        self.are_counts_ = np.full(table.shape[1], weighting == "tf-idf")
        if weighting == "auto" and sparse.issparse(table):
            self.are_counts_[:] = True
            self.are_counts_[table.indices[table.data != np.abs(table.data.round())]] = False
        spreads = StandardScaler(with_mean=False).fit(table).scale_
        self.scales_ = np.where(self.are_counts_, TfidfTransformer().fit(table).idf_, 1 / spreads)
        solver = "arpack" if count < min(table.shape) else "covariance_eigh"
        pca = PCA(count, svd_solver=solver, random_state=self.random_state)
        self.components_ = pca.fit(self._weighted(table)).components_
        self.offsets_ = self.components_ @ pca.mean_
        return self

    def transform(self, X: Any) -> Array:
        return self._weighted(self._narrowed(X, np.float64)) @ self.components_.T - self.offsets_

    def _weighted(self, table: Any) -> Any:
        if sparse.issparse(table):
            table = table.copy()
            np.log1p(np.abs(table.data), out=table.data, where=self.are_counts_[table.indices])
        else:
            table = np.where(self.are_counts_, np.log1p(np.abs(table)), table)
        return table @ sparse.diags_array(self.scales_)
