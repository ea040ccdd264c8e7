"""Text, DNA and tables as sparse columns: 2^18 = 4^9 for each column of text or DNA."""

import collections
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction import FeatureHasher
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.utils.validation import check_is_fitted

from qcaliper.errors import InputError
from qcaliper.io.columns import CATEGORY, DNA, NUMBER, TEXT, Layout
from qcaliper.quantum.types import Array
from qcaliper.runtime.options import choice

WIDTH = 2**18

_WORD, _SHORT_WORDS = 9, (1, 2, 3)
_CODES_PER_POSITION = sum(4**length for length in _SHORT_WORDS)
_LONGEST_ALIGNED = WIDTH // _CODES_PER_POSITION
_ALIGNED_SHARE = 0.9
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
        return sparse.csr_array(words.transform(_strings(X)))

    def __sklearn_is_fitted__(self) -> bool:
        return True


class DNAFeatures(TransformerMixin, BaseEstimator):
    """Counts of words of bases. Words with an ambiguous letter are left out.

    Args:
        words: "9-mers", wherever they are; or "positions", for words of 1 to 3 bases tagged with
            their place. "auto" takes positions if nine in ten training sequences have one length.
    """

    def __init__(self, words: str = "auto") -> None:
        self.words = words

    def fit(self, X: Any, y: Any = None) -> Self:
        self.words_ = choice(self.words, "words", ["auto", "9-mers", "positions"])
        lengths = collections.Counter(map(len, _strings(X)))
        ((self.length_, count),) = lengths.most_common(1)
        if self.words_ == "auto":
            is_aligned = count >= _ALIGNED_SHARE * lengths.total()
            self.words_ = (
                "positions" if is_aligned and self.length_ <= _LONGEST_ALIGNED else "9-mers"
            )
        return self

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        sequences = _strings(X)
        spans = np.array([len(sequence) + 1 for sequence in sequences])
        if self.words_ == "positions" and np.mean(spans == self.length_ + 1) < 0.5:
            raise InputError(
                f"The model reads the positions in sequences of {self.length_} bases, but most of "
                f"these have another length, such as {np.bincount(spans).argmax() - 1}."
            )
        bases = _BASES[
            np.frombuffer(("-".join(sequences) + "-").encode("ascii", "replace"), np.uint8)
        ]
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
    """The `inputs` of `read_samples`, given their layout: numbers, text, DNA and categories."""

    def __init__(self, kinds: Sequence[str], names: Sequence[str] = ()) -> None:
        self.kinds, self.names = kinds, names

    @property
    def layout(self) -> Layout:
        return Layout(tuple(self.kinds), tuple(self.names))

    def fit(self, X: Any, y: Any = None) -> Self:
        self.dna_ = [DNAFeatures().fit(column) for column in self._columns(X, DNA).T]
        return self

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        numbers = self._columns(X, NUMBER).astype(float)
        blocks = [TextFeatures().transform(column) for column in self._columns(X, TEXT).T]
        for dna, column in zip(self.dna_, self._columns(X, DNA).T, strict=True):
            blocks.append(dna.transform(column))
        if (categories := self._columns(X, CATEGORY)).size:
            named = ([f"{k}={cell.casefold()}" for k, cell in enumerate(row)] for row in categories)
            blocks.append(
                FeatureHasher(WIDTH, input_type="string", alternate_sign=False).transform(named)
            )
        return sparse.hstack([sparse.csr_array(numbers), *blocks], "csr") if blocks else numbers

    def _columns(self, table: Array, kind: str) -> Array:
        used = np.array(self.layout.used)
        if sparse.issparse(table) or np.shape(table)[1:] != used.shape:
            raise InputError(f"The inputs must be a table with the columns {self.layout}.")
        return np.asarray(table, getattr(table, "dtype", object))[:, used == kind]


def _strings(column: Any) -> list[str]:
    cells = np.asarray(column, object)
    if cells.shape not in {(cells.size,), (cells.size, 1)} or not all(
        isinstance(c, str) for c in cells.flat
    ):
        raise InputError(f"The input must be one column of strings; its shape is {cells.shape}.")
    return list(cells.flat)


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
