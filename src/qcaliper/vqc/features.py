"""Text, DNA and tables as sparse columns: 2^18 = 4^9 for each column of text or DNA."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.utils.validation import check_is_fitted

from qcaliper.errors import InputError
from qcaliper.io.columns import DNA, NUMBER, TEXT, Layout
from qcaliper.quantum.types import Array
from qcaliper.runtime.options import choice

WIDTH = 2**18

_WORD, _SHORT_WORDS = 9, (1, 2, 3)
_CODES_PER_POSITION = sum(4**length for length in _SHORT_WORDS)
_LONGEST_ALIGNED = WIDTH // _CODES_PER_POSITION
_UNKNOWN = 4
_BASES = np.full(256, _UNKNOWN, np.int32)
_BASES[list(b"ACGTUacgtu")] = [0, 1, 2, 3, 3] * 2


class TextFeatures(TransformerMixin, BaseEstimator):
    """Counts of hashed words and pairs of words, in any letter case. There is nothing to fit."""

    def fit(self, X: Any, y: Any = None) -> Self:
        return self

    def transform(self, X: Any) -> Any:
        words = HashingVectorizer(
            n_features=WIDTH, ngram_range=(1, 2), alternate_sign=False, norm=None, dtype=np.float32
        )
        return sparse.csr_array(words.transform(X))

    def __sklearn_is_fitted__(self) -> bool:
        return True


class DNAFeatures(TransformerMixin, BaseEstimator):
    """Counts of words of bases. Words with an ambiguous letter are left out.

    Args:
        words: "9-mers", wherever they are; or "positions", for words of 1 to 3 bases tagged with
            their place. "auto" takes positions if the training sequences are of one length.
    """

    def __init__(self, words: str = "auto") -> None:
        self.words = words

    def fit(self, X: Any, y: Any = None) -> Self:
        self.words_, lengths = (
            choice(self.words, "words", ["auto", "9-mers", "positions"]),
            set(map(len, X)),
        )
        if self.words_ == "auto":
            is_aligned = len(lengths) == 1 and lengths.pop() <= _LONGEST_ALIGNED
            self.words_ = "positions" if is_aligned else "9-mers"
        return self

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        spans = np.array([len(sequence) + 1 for sequence in X])
        bases = _BASES[np.frombuffer(("-".join(X) + "-").encode("ascii", "replace"), np.uint8)]
        rows = np.repeat(np.arange(len(spans), dtype=np.int32), spans)
        if self.words_ == "9-mers":
            starts, columns = _words(bases, _WORD)
        else:
            starts, codes = map(
                np.concatenate, zip(*map(_short_words, [bases] * 3, _SHORT_WORDS), strict=True)
            )
            places = starts - (np.cumsum(spans) - spans)[rows[starts]]
            columns = ((places * _CODES_PER_POSITION + codes) % WIDTH).astype(np.int32)
        counts = np.ones(len(starts), np.float32)
        return sparse.csr_array((counts, (rows[starts], columns)), (len(spans), WIDTH))


class TableFeatures(TransformerMixin, BaseEstimator):
    """The `inputs` of `read_samples`, given their layout: the numbers, then each text and DNA."""

    def __init__(self, kinds: Sequence[str], names: Sequence[str] = ()) -> None:
        self.kinds, self.names = kinds, names

    @property
    def layout(self) -> Layout:
        return Layout(tuple(self.kinds), tuple(self.names))

    def fit(self, X: Any, y: Any = None) -> Self:
        self.words_ = [DNAFeatures().fit(column).words_ for column in self._columns(X, DNA).T]
        return self

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        numbers = self._columns(X, NUMBER).astype(float)
        blocks = [TextFeatures().transform(column) for column in self._columns(X, TEXT).T]
        for words, column in zip(self.words_, self._columns(X, DNA).T, strict=True):
            blocks.append(DNAFeatures(words).fit_transform(column))
        return sparse.hstack([sparse.csr_array(numbers), *blocks], "csr") if blocks else numbers

    def _columns(self, table: Array, kind: str) -> Array:
        used = np.array(self.layout.used)
        if sparse.issparse(table) or np.shape(table)[1:] != used.shape:
            raise InputError(f"The inputs must be a table with the columns {self.layout}.")
        return np.asarray(table, getattr(table, "dtype", object))[:, used == kind]


def _words(bases: Array, length: int) -> tuple[Array, Array]:
    """Where each word of known bases starts, and its number."""
    count = max(len(bases) - length + 1, 0)
    codes, is_known = np.zeros(count, np.int32), np.ones(count, bool)
    for offset in range(length):
        codes = 4 * codes + bases[offset : offset + count]
        is_known &= bases[offset : offset + count] != _UNKNOWN
    return np.flatnonzero(is_known), codes[is_known]


def _short_words(bases: Array, length: int) -> tuple[Array, Array]:
    """Numbered after all shorter words."""
    starts, codes = _words(bases, length)
    return starts, codes + (4**length - 4) // 3
