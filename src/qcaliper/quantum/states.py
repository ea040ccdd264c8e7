"""Named states. Pure ones are flat kets, mixed ones are matrices, and site 0 is leftmost."""

import math
from collections.abc import Sequence

import numpy as np

from qcaliper.errors import InputError
from qcaliper.quantum.dims import MAX_DIMENSION, as_dims
from qcaliper.quantum.matrices import projector
from qcaliper.quantum.types import Array, Dims, DimsLike
from qcaliper.runtime.options import real_number, whole_number


def equal_sites(n: int, d: int = 2) -> Dims:
    """The dims of n sites with d levels each."""
    n = whole_number(n, "The number of sites", 1, math.log2(MAX_DIMENSION))
    return as_dims((whole_number(d, "The local dimension", 2),) * n)


def basis_state(levels: Sequence[int], dims: DimsLike | None = None) -> Array:
    """The ket |levels[0], levels[1], …⟩, of qubits unless `dims` say otherwise.

    >>> basis_state([1, 0]).real
    array([0., 0., 1., 0.])
    """
    sites = equal_sites(len(levels)) if dims is None else as_dims(dims)
    if len(levels) != len(sites):
        raise InputError(f"{len(levels)} levels were given for {len(sites)} sites.")
    ket = np.zeros(sites, complex)
    checked = (whole_number(k, "A level", 0, d - 1) for k, d in zip(levels, sites, strict=True))
    ket[tuple(checked)] = 1
    return ket.ravel()


def plus_state(n: int, d: int = 2) -> Array:
    """The uniform superposition of all basis states."""
    return _normalised(np.ones(math.prod(equal_sites(n, d))))


def ghz_state(n: int, d: int = 2, *, phase: float = 0.0) -> Array:
    """Σ_k exp(ik·phase) |k…k⟩ / √d. A phase of π gives GHZ− for qubits."""
    levels = _levels(n, d)
    angle = real_number(phase, "phase", -2 * math.pi, 2 * math.pi)
    return _normalised((levels == levels[0]).all(axis=0) * np.exp(1j * angle * levels[0]))


def dicke_state(n: int, k: int, d: int = 2) -> Array:
    """The uniform superposition of the basis states whose levels add up to k."""
    totals = _levels(n, d).sum(axis=0)
    return _normalised(totals == whole_number(k, "The number of excitations", 0, totals.max()))


def w_state(n: int, d: int = 2) -> Array:
    """(|10…0⟩ + |01…0⟩ + … + |0…01⟩) / √n."""
    return dicke_state(n, 1, d)


def cluster_state(n: int, d: int = 2) -> Array:
    """The graph state of an open chain: controlled-Z between neighbours, applied to |+…+⟩."""
    levels = _levels(n, d)
    return _normalised(np.exp(2j * np.pi / d * ((levels[:-1] * levels[1:]).sum(axis=0) % d)))


def maximally_entangled_state(d: int = 2) -> Array:
    """Σ_k |kk⟩ / √d."""
    return ghz_state(2, d)


def maximally_mixed_state(n: int, d: int = 2) -> Array:
    """The identity over its trace."""
    size = math.prod(equal_sites(n, d))
    return np.eye(size, dtype=complex) / size


def isotropic_state(d: int, visibility: float) -> Array:
    """The maximally entangled state with weight `visibility`, and white noise with the rest."""
    entangled = projector(maximally_entangled_state(d))
    return _with_white_noise(entangled, visibility, least=-1 / (d * d - 1))


def werner_state(d: int, visibility: float) -> Array:
    """The normalised antisymmetric projector with weight `visibility`, and white noise."""
    identity = np.eye(math.prod(equal_sites(2, d)), dtype=complex)
    flip = identity.reshape(d, d, -1).swapaxes(0, 1).reshape(identity.shape)
    return _with_white_noise((identity - flip) / (d * d - d), visibility, least=(1 - d) / (1 + d))


def _with_white_noise(state: Array, visibility: float, least: float) -> Array:
    weight = real_number(visibility, "The visibility", least, 1)
    return weight * state + (1 - weight) * np.eye(len(state)) / len(state)


def _levels(n: int, d: int) -> Array:
    """Each site's level in each basis state, as an (n, d^n) array."""
    return np.indices(equal_sites(n, d)).reshape(n, -1)


def _normalised(amplitudes: Array) -> Array:
    return amplitudes.astype(complex) / np.linalg.norm(amplitudes)
