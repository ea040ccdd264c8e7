"""Very wide input, of which only the columns that the training fold fills are kept."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from qcaliper.errors import InputError
from qcaliper.quantum.types import Array


class WideTransformer(TransformerMixin, BaseEstimator):
    """A stage that takes a dense or a sparse matrix, and never makes a sparse one dense."""

    def _choose_columns(self, X: Any) -> None:
        table = validate_data(self, X, accept_sparse="csr")
        filled = (
            table.indices[table.data != 0]
            if sparse.issparse(table)
            else table.any(axis=0).nonzero()
        )
        self.columns_: Array = np.unique(filled)
        if not len(self.columns_):
            raise InputError("Every training sample is empty: all its columns are zero.")

    def _narrowed(self, X: Any, dtype: type) -> Any:
        check_is_fitted(self)
        table = validate_data(self, X, accept_sparse="csr", dtype=dtype, reset=False)[
            :, self.columns_
        ]
        if not sparse.issparse(table):
            return table
        table.sum_duplicates()
        indices = (part.astype(np.int32, copy=False) for part in (table.indices, table.indptr))
        return sparse.csr_array((table.data, *indices), table.shape)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
