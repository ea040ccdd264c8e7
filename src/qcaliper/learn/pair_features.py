"""The features of a pair of states, as the paper on predicting W1 defines them."""

import itertools
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from qcaliper.errors import InputError
from qcaliper.kernels.packed import pack, unpack
from qcaliper.kernels.stacks import spectra_of, with_spectra
from qcaliper.quantum.bases import expand
from qcaliper.quantum.boundary import validate
from qcaliper.quantum.dims import as_qubits, check_dimension
from qcaliper.quantum.foreign import to_numbers
from qcaliper.quantum.layout import Operands
from qcaliper.quantum.matrices import keep_sites
from qcaliper.quantum.types import Array
from qcaliper.runtime.options import check_bytes

FLOOR = 1e-12  # Smaller eigenvalues count as zero, and as this inside a logarithm.

_MAX_DIMENSION = 64
_ENTRIES_PER_PIECE = 2**15
_SQUARED_ROUND_OFF = 1e-15
_PAULI_FEATURES = ["rho", "sigma", "difference", "product"]


class PairFeatures(TransformerMixin, BaseEstimator):
    """A scikit-learn transformer from (N, 2, D, D) pairs of states to 4·4ⁿ + 34 columns.

    They are Pauli expectations, moments, the root fidelity, entropies in bits, statistics of the
    spectra, and the purities and entropies of qubit 0 and of the rest.

    >>> PairFeatures().fit_transform([[np.eye(4) / 4, np.diag([1, 0, 0, 0])]]).shape
    (1, 98)
    """

    def fit(self, pairs: Any, y: Any = None) -> Self:
        self.n_qubits_ = len(as_qubits(_as_pairs(pairs).shape[-1]))
        return self

    def transform(self, pairs: Any) -> Array:
        check_is_fitted(self)
        stack, size = _as_pairs(pairs), 2**self.n_qubits_
        if stack.shape[-1] != size:
            raise InputError(f"These features are for dimension {size}; got {stack.shape[-1]}.")
        check_bytes(8 * len(stack) * (4 * size**2 + 34), "The table of features")
        table, length = np.empty((len(stack), 4 * size**2 + 34)), _ENTRIES_PER_PIECE // size**2
        for start in range(0, len(stack), length):
            states = validate(
                Operands(stack[start : start + length], None, "pairs", start)
            ).matrices
            rows, packed = table[start : start + length], pack(states)
            rho, sigma = expand(states, (2,) * self.n_qubits_).swapaxes(0, 1)
            rows[:, : 4 * size**2] = np.hstack([rho, sigma, rho - sigma, rho * sigma])
            rows[:, 4 * size**2 :] = np.column_stack(
                list(_global_features(states, packed).values())
            )
        return table

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        check_is_fitted(self)
        strings = ["".join(word) for word in itertools.product("IXYZ", repeat=self.n_qubits_)]
        names = [f"{string}_{kind}" for kind in _PAULI_FEATURES for string in strings]
        example = np.tile(np.eye(4, dtype=complex) / 4, (1, 2, 1, 1))
        return np.array([*names, *_global_features(example, pack(example))], object)


def _as_pairs(pairs: Any) -> Array:
    stack = to_numbers(pairs, "pairs").array
    if stack.ndim != 4 or stack.shape[1] != 2 or not stack.shape[2] == stack.shape[3] >= 4:
        raise InputError(f"pairs must have the shape (N, 2, D, D), with D ≥ 4; got {stack.shape}.")
    check_dimension(stack.shape[-1], "pairs", _MAX_DIMENSION)
    return stack


def _global_features(states: Array, packed: Array) -> dict[str, Array]:
    values = _cleaned(spectra_of(packed))
    purity, entropy = _purity_and_entropy(values)
    logarithms = with_spectra(packed, np.log2(np.maximum(values, FLOOR)))
    of_each = {
        "trace": values.sum(axis=-1),
        "second_moment": purity,
        "third_moment": (values * values * values).sum(axis=-1),
        "purity": purity,
        "entropy": entropy,
        "linear_entropy": 1 - purity,
        "relative_entropy_of": -entropy - np.einsum("nsij,nsij->ns", packed, logarithms[:, ::-1]),
        "eigenvalue_mean": values.mean(axis=-1),
        "eigenvalue_std": values.std(axis=-1),
        "eigenvalue_max": values.max(axis=-1),
        "eigenvalue_min": values.min(axis=-1),
        "effective_rank": (values > 0).mean(axis=-1),
    }
    for site, name in enumerate(["first_qubit", "other_qubits"]):
        marginal = np.ascontiguousarray(keep_sites(packed, (2, packed.shape[-1] // 2), [site]))
        measures = _purity_and_entropy(_cleaned(spectra_of(marginal)))
        of_each |= {f"{name}_purity": measures[0], f"{name}_entropy": measures[1]}
    root = unpack(with_spectra(np.ascontiguousarray(packed[:, 0]), np.sqrt(values[:, 0])))
    squares = spectra_of(pack(root @ states[:, 1] @ root))
    return {
        "overlap": np.einsum("nij,nij->n", packed[:, 0], packed[:, 1]),
        "fidelity": np.sqrt(np.where(squares > _SQUARED_ROUND_OFF, squares, 0)).sum(axis=-1),
        **{
            f"{name}_{state}": both[:, k]
            for name, both in of_each.items()
            for k, state in enumerate(["rho", "sigma"])
        },
    }


def _cleaned(values: Array) -> Array:
    return np.where(values > FLOOR, values, 0)


def _purity_and_entropy(values: Array) -> tuple[Array, Array]:
    return (values * values).sum(axis=-1), -(values * np.log2(np.maximum(values, FLOOR))).sum(
        axis=-1
    )
