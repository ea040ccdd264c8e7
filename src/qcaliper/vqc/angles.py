"""From values to rotation angles."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from qcaliper.quantum.types import Array
from qcaliper.runtime.options import real_number


class AngleScaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Scales each column linearly to [0, π], and clips what lies beyond.

    Args:
        tail: The share of the training values that is clipped at each end, so that a few outliers
            cannot squeeze the rest together. With 0 this is the published min-max scaling.

    >>> AngleScaler(tail=0).fit([[0], [4]]).transform([[1], [9]]) / np.pi
    array([[0.25],
           [1.  ]])
    """

    def __init__(self, tail: float = 0.01) -> None:
        self.tail = tail

    def fit(self, X: Any, y: Any = None) -> Self:
        values, tail = validate_data(self, X, dtype=float), real_number(self.tail, "tail", 0, 0.49)
        low = np.quantile(values, tail, axis=0, method="higher")
        high = np.quantile(values, 1 - tail, axis=0, method="lower")
        is_spread = high > low  # Otherwise the rare values are all that there is to see.
        self.low_ = np.where(is_spread, low, values.min(axis=0))
        span = np.where(is_spread, high, values.max(axis=0)) - self.low_
        self.span_ = np.where(span > 0, span, 1)
        return self

    def transform(self, X: Any) -> Array:
        check_is_fitted(self)
        values = validate_data(self, X, dtype=float, reset=False)
        return np.pi * np.clip((values - self.low_) / self.span_, 0, 1)
