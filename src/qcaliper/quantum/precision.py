"""How far an input may be from what it stands for, judging by its digits and its dtype."""

import math

import numpy as np

from qcaliper.quantum.layout import Operands
from qcaliper.quantum.types import Array

_ROUNDINGS = 4  # That arithmetic in the input's precision is assumed to have cost.
_MOST_DIGITS = 12
_COARSEST_STEP, _COARSEST_ROUNDED_STEP = 1e-3, 1e-2
_ROUNDING_DEFECTS = (1e-6, 0.15)


def entry_error(array: Array, defect: float) -> float:
    """A bound on the error of any entry of an input that was invalid by `defect`.

    Short numbers such as 0.5 are usually meant exactly. So an input is taken to be good to three
    decimals at least, or to two if its defect looks like rounding.
    """
    values = array.astype(complex).ravel().view(float)
    values = np.abs(values[values != 0])
    largest = values.max()
    is_single = largest < np.finfo(np.float32).max and (values.astype(np.float32) == values).all()
    is_half = array.dtype == np.float16
    eps = float(np.finfo(np.float16 if is_half else np.float32 if is_single else np.float64).eps)
    looks_rounded = _ROUNDING_DEFECTS[0] < defect < _ROUNDING_DEFECTS[1]
    coarsest = _COARSEST_ROUNDED_STEP if looks_rounded else _COARSEST_STEP
    step = min(_decimal_step(values, eps), coarsest * 10 ** math.ceil(math.log10(largest)))
    per_part = step / 2 + _ROUNDINGS * eps * largest
    return float(per_part * (math.sqrt(2) if array.imag.any() else 1))


def state_precision(given: Operands, repair_distance: float) -> float:
    """The trace distance by which one ket or matrix may be off."""
    if given.is_exact:
        return 0.0
    if given.array.shape[1] > 1:
        return trace_distance_bound(entry_error(given.array, repair_distance), given.size)
    norm = math.hypot(*np.abs(given.array).ravel())
    return math.sqrt(given.size) * entry_error(given.array, abs(norm - 1)) / norm


def trace_distance_bound(error: float, size: int) -> float:
    """The most that errors of this size in every entry of a matrix can add up to."""
    return 0.5 * error * size**1.5


def _decimal_step(magnitudes: Array, eps: float) -> float:
    """The last place of the largest entry, if all have few significant digits; otherwise 0."""
    magnitudes = magnitudes[magnitudes > 1e-290]
    exponents = np.floor(np.log10(magnitudes) + 1e-7)
    mantissas = magnitudes / 10**exponents
    places = 10.0 ** np.arange(min(_MOST_DIGITS, int(-math.log10(eps))))
    shifted = np.multiply.outer(places, mantissas)
    fits = (np.abs(shifted - shifted.round()) <= _ROUNDINGS * eps * shifted).all(axis=1)
    return float(10 ** exponents.max(initial=-290) / places[fits.argmax()]) if fits.any() else 0.0
