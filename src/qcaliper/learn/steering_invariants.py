"""What the steerability of two qutrits can depend on: numbers that keep all its symmetries.

They are spectra of operators that are made from the filtered state's signal, scaled to unit norm.
So neither local unitaries, nor Bob's filters, nor the steering noise changes them.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from qcaliper.datasets.qutrit_states import QUTRITS
from qcaliper.kernels.packed import pack, unpack
from qcaliper.kernels.stacks import spectra_of, with_spectra
from qcaliper.quantum.matrices import dagger, keep_sites, kron, trace, transpose_second
from qcaliper.quantum.types import Array
from qcaliper.steering.states.families import symmetric_families
from qcaliper.steering.states.filtered_state import Signals

_FLOOR = 1e-100  # Keeps a zero from dividing.
_SOFTENING = 1e-3  # Keeps a root from magnifying round-off.
_TOWARDS_BOUNDARY, _ALICES_POWER = 0.9, -0.3


class Invariants(NamedTuple):
    """A *strength* is the inverse of a critical visibility. It is proportional to `norm`."""

    features: Array
    norm: Array
    least_strength: Array  # By twirling.
    most_strength: Array  # By the isotropic and Werner models.
    bias_strength: Array  # At its inverse, one of Alice's levels empties. It is at most 1.
    negativity: Array  # Minus the least eigenvalue of the filtered state's partial transpose.


def steering_invariants(filtered: Signals) -> Invariants:
    norms = np.sqrt(np.square(pack(filtered.operators)).sum(axis=(1, 2)))
    signals = filtered.operators * (1 / (norms + _FLOOR))[:, None, None]
    plain, transposed = _spectra(signals), _spectra(transpose_second(signals, QUTRITS))
    bias = keep_sites(signals, QUTRITS, [0]) / trace(filtered.supports)[:, None, None]

    # Alice's rare outcomes count for more than their size, so her marginal is partly evened out.
    reach = _TOWARDS_BOUNDARY / (_FLOOR - plain[:, :1])
    evening = _function(bias, lambda values: (1 + reach * values) ** _ALICES_POWER)
    evened = _filtered(signals - kron(bias, filtered.supports), evening, np.eye(3))
    evened_columns, squares = _moments(evened)
    # The best measurements go where the correlations are strong, so those levels are stressed.
    stressed_columns, _ = _moments(_filtered(evened, *(_function(s, _root) for s in squares)))

    columns = [plain, transposed, biases := _spectra(bias), _singular_values(evened)]
    least, most = _strength_bounds(plain, transposed)
    return Invariants(
        np.hstack(columns + evened_columns + stressed_columns),
        norms,
        least * norms,
        most * norms,
        -3 * biases[:, 0] * norms,
        -1 / 3 - transposed[:, 0] * norms,
    )


def _strength_bounds(plain: Array, transposed: Array) -> tuple[Array, Array]:
    """The values that `twirlings` and `cheap_bounds` prove."""
    families = symmetric_families(3)
    scaled = np.array([(transposed if f.transposed else plain) / f.weight for f in families])
    return 3 / 8 * scaled.max(axis=(0, 2)), -3 * scaled.min(axis=2).max(axis=0)


def _moments(correlations: Array) -> tuple[list[Array], list[Array]]:
    """Spectra of the operator, and of each party's part of its powers; and the squares' parts."""
    transposed = transpose_second(correlations, QUTRITS)
    square = correlations @ correlations
    cubes = square @ correlations, transpose_second(transposed @ transposed @ transposed, QUTRITS)
    columns, squares = [_spectra(correlations), _spectra(transposed)], []
    for party in range(2):
        second, third, twisted = (keep_sites(power, QUTRITS, [party]) for power in (square, *cubes))
        mixed = [second - 2 * (third + twisted), second + third + twisted, second + third - twisted]
        columns += list(_spectra(np.array([second, third, twisted, *mixed])))
        squares.append(second)
    return columns, squares


def _singular_values(correlations: Array) -> Array:
    """Of the matrix of correlations between the two parties' observables."""
    table = correlations.reshape(-1, 3, 3, 3, 3).swapaxes(2, 3).reshape(-1, 9, 9)
    return np.sqrt(_spectra(table @ dagger(table))[:, 1:] + _SOFTENING**2)


def _root(values: Array) -> Array:
    return np.sqrt(values / (values.mean(axis=-1, keepdims=True) + _SOFTENING**2) + _SOFTENING)


def _filtered(operators: Array, on_alice: Array, on_bob: Array) -> Array:
    local = kron(on_alice, on_bob)
    return local @ operators @ local


def _function(hermitian: Array, of_spectrum: Callable[[Array], Array]) -> Array:
    packed = pack(hermitian)
    return unpack(with_spectra(packed, of_spectrum(spectra_of(packed))))


def _spectra(hermitian: Array) -> Array:
    return np.sort(spectra_of(pack(hermitian)), axis=-1)
