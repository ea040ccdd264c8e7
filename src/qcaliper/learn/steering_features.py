"""The two kinds of feature of the paper on detecting qutrit steering."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from qcaliper.datasets.qutrit_states import QUTRITS
from qcaliper.learn.qutrit_input import qutrit_signals, qutrit_states
from qcaliper.quantum.bases import expand
from qcaliper.quantum.layout import Operands
from qcaliper.quantum.matrices import trace
from qcaliper.quantum.streams import StateStream
from qcaliper.quantum.types import Array, StateLike

_STATES_PER_PIECE = 1024
_BELOW_DIAGONAL = np.tril_indices(9, -1)
_EQUAL_AXES = 1e-9


class _StateFeatures(TransformerMixin, BaseEstimator):
    """There is nothing to fit: a row depends on its own state alone."""

    def fit(self, states: StateLike, y: Any = None) -> Self:
        return self

    def transform(self, states: StateLike) -> Array:
        pieces = StateStream(states, "states").pieces(_STATES_PER_PIECE)
        empty = np.zeros((0, len(self.get_feature_names_out())))
        return np.concatenate([empty, *map(self._rows, pieces)])

    def _rows(self, given: Operands) -> Array:
        raise NotImplementedError

    def __sklearn_is_fitted__(self) -> bool:
        return True


class EntryFeatures(_StateFeatures):
    """The paper's F1: a scikit-learn transformer from two-qutrit states to their 80 free entries.

    >>> EntryFeatures().transform("isotropic:3:0.5").shape
    (1, 80)
    """

    def _rows(self, given: Operands) -> Array:
        states = qutrit_states(given).matrices
        below = states[:, *_BELOW_DIAGONAL]
        return np.hstack([states.diagonal(axis1=1, axis2=2)[:, :8].real, below.real, below.imag])

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        places = [f"{row}_{column}" for row, column in zip(*_BELOW_DIAGONAL, strict=True)]
        below = [f"{part}_{place}" for part in ("real", "imag") for place in places]
        return np.array([f"diagonal_{k}" for k in range(8)] + below, object)


class EllipsoidFeatures(_StateFeatures):
    """The paper's F2: a scikit-learn transformer from two-qutrit states to 16 invariants.

    After Bob's filter, these are the squared singular values of the Gell-Mann correlations, largest
    first, and the length of Alice's Bloch vector along each of their axes. Among equal singular
    values no axis stands out, so the first gets the length along them all.

    >>> EllipsoidFeatures().transform("isotropic:3:1").round(3)[0, [0, 7, 8]]
    array([0.444, 0.444, 0.   ])
    """

    def _rows(self, given: Operands) -> Array:
        (signals, supports), _ = qutrit_signals(given)
        table = expand(signals, QUTRITS).reshape(-1, 9, 9) / trace(supports)[:, None, None]
        axes, values, _ = np.linalg.svd(table[:, 1:, 1:])
        shares = np.einsum("nik,ni->nk", axes, table[:, 1:, 0]) ** 2
        for k in range(7, 0, -1):
            is_equal = values[:, k - 1] - values[:, k] < _EQUAL_AXES
            shares[is_equal, k - 1] += shares[is_equal, k]
            shares[is_equal, k] = 0
        return np.hstack([values**2, np.sqrt(shares)])

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        return np.array([f"{kind}_{k}" for kind in ("axis", "centre") for k in range(8)], object)
