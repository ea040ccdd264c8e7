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
            frequency, does not. "auto" takes it for sparse counts.
    """

    def __init__(
        self, n_qubits: int = 4, *, weighting: str = "auto", random_state: Any = None
    ) -> None:
        self.n_qubits, self.weighting, self.random_state = n_qubits, weighting, random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        self.weighting_ = choice(self.weighting, "weighting", ["auto", "standard", "tf-idf"])
        count = whole_number(self.n_qubits, "n_qubits", 1)
        self._choose_columns(X)
        table = self._narrowed(X, np.float64)
        if count > min(table.shape):
            raise InputError(
                f"{count} qubits need as many samples and filled columns; got {table.shape}."
            )
        if self.weighting_ == "auto":
            are_counts = sparse.issparse(table) and (table.data == np.abs(table.data.round())).all()
            self.weighting_ = "tf-idf" if are_counts else "standard"
        if self.weighting_ == "tf-idf":
            self.scales_ = TfidfTransformer().fit(table).idf_
        else:
            self.scales_ = 1 / StandardScaler(with_mean=False).fit(table).scale_
        solver = "arpack" if count < min(table.shape) else "covariance_eigh"
        pca = PCA(count, svd_solver=solver, random_state=self.random_state)
        self.components_ = pca.fit(self._weighted(table)).components_
        self.offsets_ = self.components_ @ pca.mean_
        return self

    def transform(self, X: Any) -> Array:
        return self._weighted(self._narrowed(X, np.float64)) @ self.components_.T - self.offsets_

    def _weighted(self, table: Any) -> Any:
        if self.weighting_ == "tf-idf":
            table = abs(table).log1p() if sparse.issparse(table) else np.log1p(abs(table))
        return table @ sparse.diags_array(self.scales_)
