"""Real and imaginary parts that were stored apart, in a format that has no complex numbers."""

import math
import re
from collections.abc import Collection

import numpy as np

from qcaliper.errors import InputError
from qcaliper.quantum.layout import has_unit_rows
from qcaliper.quantum.matrices import dagger
from qcaliper.quantum.types import Array

_REAL_WORD = re.compile(r"(?:(?<![a-zA-Z])(?:real|re)|Real|Re|REAL|RE)(?![a-z])")
_IMAGINARY_WORDS = ("imaginary", "imag", "im")
_CLEARLY_BETTER, _NOISE = 3, 1e-9


def imaginary_partner(name: str, names: Collection[str]) -> tuple[str, str] | None:
    """For a name such as `rho_re`: what is left of it, and the one like `rho_im`."""
    by_lower_case = {other.lower(): other for other in names}
    for word in _REAL_WORD.finditer(name):
        before, after = name[: word.start()], name[word.end() :]
        for imaginary in _IMAGINARY_WORDS:
            if partner := by_lower_case.get((before + imaginary + after).lower()):
                return re.sub("(?i)part", "", before + after).strip("_ /.()"), partner
    return None


def from_pairs(array: Array) -> Array:
    """Join a last axis of [re, im], or a first one. Stacks of 2×2 matrices are left alone."""
    if array.dtype.kind not in "iuf" or array.ndim < 2 or array.shape == (2, 2):
        return array
    is_square = array.ndim == 3 and array.shape[1] == array.shape[2]
    readings = [array] if is_square or (array.ndim == 2 and has_unit_rows(array)) else []
    if is_square and len(array) == 2 and np.allclose(array[1], -array[1].T, atol=0.05):
        readings.insert(0, array[0] + 1j * array[1])
    if array.shape[-1] == 2 and not (readings and len(array) != 2):
        readings.append(array[..., 0] + 1j * array[..., 1])
    if array.shape == (2, 2, 2):
        return min(readings, key=_distance_from_qubit_operators)
    return readings[0] if readings else array


def _distance_from_qubit_operators(matrices: Array) -> float:
    """From being states, or the Kraus operators of a gate or a channel."""
    stack = matrices.reshape(-1, 2, 2)
    as_states = np.abs(stack - dagger(stack)).max() + np.abs(stack.trace(0, 1, 2) - 1).max()
    return float(min(as_states, np.abs((dagger(stack) @ stack).sum(axis=0) - np.eye(2)).max()))


def from_halves(table: Array, name: str, *, is_state: bool) -> Array:
    """The matrix in a real D×2D or 2D×D table, whose parts are interleaved or side by side."""
    is_wide = table.shape[1] > table.shape[0]
    wide = table if is_wide else table.T
    real, imaginary = np.hsplit(wide, 2)
    readings = [real + 1j * imaginary, wide[:, ::2] + 1j * wide[:, 1::2]]
    readings = [matrix if is_wide else matrix.T for matrix in readings]
    if not np.isfinite(table).all() or np.array_equal(readings[0], readings[1]):
        return readings[0]
    defects = [_defect(matrix, is_state) for matrix in readings]
    if max(defects) < _CLEARLY_BETTER * min(defects) + _NOISE:
        wanted = "Hermitian" if is_state else "Hermitian, unitary or a superoperator"
        raise InputError(
            f"{name} has shape {table.shape}. As real and imaginary parts, side by side or "
            f"interleaved, {'both readings are' if max(defects) < 0.1 else 'neither reading is'} "
            f"{wanted}. Write complex entries, such as 0.5+0.1j."
        )
    return readings[int(np.argmin(defects))]


def _defect(matrix: Array, is_state: bool) -> float:
    """A superoperator is Hermitian once its axes are ordered as a Choi matrix's."""
    size, root, norm = len(matrix), math.isqrt(len(matrix)), np.linalg.norm(matrix)
    defects = [np.linalg.norm(matrix - dagger(matrix)) / norm]
    if is_state:
        return float(defects[0] + abs(matrix.trace() - 1) / 10)
    defects.append(np.linalg.norm(dagger(matrix) @ matrix - np.eye(size)) / math.sqrt(size))
    if root**2 == size:
        choi = matrix.reshape((root,) * 4).swapaxes(1, 2).reshape(size, size)
        defects.append(np.linalg.norm(choi - dagger(choi)) / norm)
    return float(min(defects))
