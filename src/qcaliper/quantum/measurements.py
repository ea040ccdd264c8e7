"""Sets of measurements, as arrays of effects with the axes (setting, outcome, d, d)."""

import itertools
import math
from typing import Any

import numpy as np

from qcaliper.errors import InputError
from qcaliper.quantum.bases import gell_mann_matrices
from qcaliper.quantum.ensembles import random_unitary
from qcaliper.quantum.foreign import to_numbers
from qcaliper.quantum.layout import operator_table
from qcaliper.quantum.matrices import (
    dagger,
    hermitian_part,
    inverse_square_root,
    positive_part,
    projector,
)
from qcaliper.quantum.types import Array, Seed
from qcaliper.runtime.options import choice, whole_number

_ROUNDED_DIGITS = 5e-3  # A defect that effects typed to three decimals can have.
_MAX_LEVELS = 64
_GOLDEN = (1 + math.sqrt(5)) / 2

_CUBE = [(1, y, z) for y, z in itertools.product([1, -1], repeat=2)]
_PLATONIC_AXES = {
    "tetrahedron": _CUBE,
    "octahedron": [(1, 0, 0), (0, 1, 0), (0, 0, 1)],
    "cube": _CUBE,
    "icosahedron": [np.roll((0, 1, s * _GOLDEN), k) for k in range(3) for s in (1, -1)],
    "dodecahedron": _CUBE
    + [np.roll((0, 1 / _GOLDEN, s * _GOLDEN), k) for k in range(3) for s in (1, -1)],
}

# Each of the 5 unbiased bases of two qubits is the eigenbasis of two commuting Pauli strings.
_TWO_QUBIT_STABILISERS = [("ZI", "IZ"), ("XI", "IX"), ("YI", "IY"), ("XY", "YZ"), ("YX", "ZY")]


def as_measurements(value: Any, name: str = "measurements") -> Array:
    """Exact POVMs from a user's effects. Rounded digits are mended, and worse defects refused."""
    effects = operator_table(value, name).astype(complex)
    identity = np.eye(effects.shape[-1])
    defects = {
        "an effect is not Hermitian": np.abs(effects - dagger(effects)).max(axis=(1, 2, 3)),
        "an effect has a negative eigenvalue": -np.linalg.eigvalsh(effects).min(axis=(1, 2)),
        "its effects do not sum to the identity": np.abs(effects.sum(1) - identity).max((1, 2)),
    }
    for defect, sizes in defects.items():
        if sizes.max() > _ROUNDED_DIGITS:
            raise InputError(
                f"{name}[{sizes.argmax()}] is not a POVM: {defect} (by {sizes.max():.3g})."
            )
    if max(sizes.max() for sizes in defects.values()) < 1e-14:
        return hermitian_part(effects)
    effects = positive_part(hermitian_part(effects))
    scale = inverse_square_root(effects.sum(axis=1, keepdims=True))
    return hermitian_part(scale @ effects @ scale)


def projectors(bases: Array) -> Array:
    """The effects of measuring in the columns of each unitary."""
    return hermitian_part(projector(bases.swapaxes(-1, -2)))


def basis_measurements(bases: Any) -> Array:
    """Projective measurements in the given bases: `bases[x][:, a]` is the ket of outcome a."""
    listed = (
        [to_numbers(each, "bases").array for each in bases]
        if isinstance(bases, list | tuple)
        else bases
    )
    unitaries = to_numbers(listed, "bases").array
    if unitaries.ndim != 3 or unitaries.shape[1] != unitaries.shape[2]:
        raise InputError(f"bases must have the shape (settings, d, d); got {unitaries.shape}.")
    return as_measurements(projectors(unitaries), "bases")


def random_measurements(d: int, settings: int, *, seed: Seed = None) -> Array:
    """Projective measurements in Haar-random bases."""
    count = whole_number(settings, "settings", 1)
    return projectors(random_unitary(_levels(d), count=count, seed=seed))


def mub_measurements(d: int, settings: int | None = None) -> Array:
    """The first `settings` of the d + 1 mutually unbiased bases, for a prime d or for 4."""
    bases = mub_bases(d)
    count = len(bases) if settings is None else whole_number(settings, "settings", 1, len(bases))
    return projectors(bases[:count])


def mub_bases(d: int) -> Array:
    """The d + 1 mutually unbiased bases, as unitaries whose columns are the kets."""
    d = _levels(d)
    if d == 4:
        return _two_qubit_bases()
    if not all(d % factor for factor in range(2, d)):
        raise InputError(f"Mutually unbiased bases are built for a prime d and for 4; got {d}.")
    slope, level, outcome = np.indices((d, d, d))
    turns = (slope * level**2 / (2 if d == 2 else 1) + outcome * level) % d / d
    return np.concatenate([[np.eye(d)], np.exp(2j * np.pi * turns) / math.sqrt(d)])


def spin_measurements(directions: Any, d: int = 3) -> Array:
    """Spin (d − 1)/2 along each (x, y, z) direction. Outcomes run from the lowest value upwards.

    >>> spin_measurements([(0, 0, 1)])[0, 0].real.diagonal()
    array([0., 0., 1.])
    """
    axes = to_numbers(directions, "directions").array
    is_table = axes.ndim == 2 and axes.shape[1] == 3 and not np.iscomplexobj(axes)
    if not (is_table and np.isfinite(axes).all() and axes.any(axis=1).all()):
        raise InputError("directions must be a list of finite, non-zero, real (x, y, z) vectors.")
    return projectors(spin_bases(axes, _levels(d)))


def spin_bases(directions: Array, d: int) -> Array:
    level = np.arange(d)
    raising = np.diag(np.sqrt(level[1:] * (d - level[1:])), 1)
    spin = [(raising + raising.T) / 2, (raising - raising.T) / 2j, np.diag((d - 1) / 2 - level)]
    return np.linalg.eigh(np.tensordot(directions, np.array(spin), 1))[1]


def platonic_measurements(solid: str) -> Array:
    """Qubit measurements along the axes through the vertices of a Platonic solid."""
    return spin_measurements(_PLATONIC_AXES[choice(solid, "solid", _PLATONIC_AXES)], 2)


def _two_qubit_bases() -> Array:
    pauli = dict(zip("IXYZ", gell_mann_matrices(2), strict=True))
    strings = [[np.kron(pauli[w[0]], pauli[w[1]]) for w in pair] for pair in _TWO_QUBIT_STABILISERS]
    return np.linalg.eigh(np.array([-2 * first - second for first, second in strings]))[1]


def _levels(d: int) -> int:
    return whole_number(d, "d", 2, _MAX_LEVELS)
