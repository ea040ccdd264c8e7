"""Random stacks of the states of qubits that users meet. Each takes (qubits, count, generator)."""

import functools
import itertools
import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from qcaliper.quantum.boundary import nearest_state
from qcaliper.quantum.ensembles import random_ket, random_state, random_unitary
from qcaliper.quantum.gates import pauli_string
from qcaliper.quantum.matrices import (
    add_identity,
    from_spectrum,
    hermitian_part,
    kron,
    mixture,
    projector,
    sandwich,
    traceless_part,
)
from qcaliper.quantum.types import Array

Rng: TypeAlias = np.random.Generator
Draw: TypeAlias = Callable[[int, int, Rng], Array]


def pure(n: int, count: int, rng: Rng) -> Array:
    return projector(random_ket(2**n, count=count, seed=rng))


def mixed(n: int, count: int, rng: Rng) -> Array:
    """Ginibre states, whose rank is a power of two from 2 to full."""
    ranks = [functools.partial(_ginibre, 2**k) for k in range(1, n + 1)]
    return one_of(*ranks)(n, count, rng)


def choi(n: int, count: int, rng: Rng) -> Array:
    """Of Haar-random gates on half the qubits."""
    size = 2 ** (n // 2)
    return projector(random_unitary(size, count=count, seed=rng).reshape(count, -1)) / size


def product(n: int, count: int, rng: Rng) -> Array:
    """Each qubit is pure or Hilbert–Schmidt random."""
    return functools.reduce(kron, (one_of(pure, mixed)(1, count, rng) for _ in range(n)))


def ghz(n: int, count: int, rng: Rng) -> Array:
    """Half are exact. The others have a random angle, phase and pair of opposite basis states."""
    varied, rows = rng.random(count) < 0.5, np.arange(count)
    angles = np.pi / 4 * (1 + varied * rng.uniform(-1, 1, count))
    first = varied * rng.integers(2**n, size=count)
    kets = np.zeros((count, 2**n), complex)
    kets[rows, first] = np.cos(angles)
    kets[rows, 2**n - 1 - first] = np.sin(angles) * np.exp(2j * np.pi * varied * rng.random(count))
    return projector(kets)


def w(n: int, count: int, rng: Rng) -> Array:
    """Half are exact. The others have any number of excitations, and random amplitudes."""
    varied = rng.random((count, 1)) < 0.5
    excitations = np.where(varied, rng.integers(1, n, size=(count, 1)), 1)
    spread = (
        varied * rng.random((count, 1)) * 2 ** (n / 2) * random_ket(2**n, count=count, seed=rng)
    )
    kets = (_bits(n).sum(axis=0) == excitations) * (1 + spread)
    return projector(kets / np.linalg.norm(kets, axis=1, keepdims=True))


def graph(n: int, count: int, rng: Rng) -> Array:
    """Each edge is present with probability ½."""
    both = np.array([first * second for first, second in itertools.combinations(_bits(n), 2)])
    signs = (-1.0) ** (rng.integers(2, size=(count, len(both))) @ both)
    return projector(signs.astype(complex)) / 2**n


def thermal(n: int, count: int, rng: Rng) -> Array:
    """Of XYZ chains in a field, with Gaussian couplings, 30% of them off, at β from 0.1 to 5."""
    patterns = [[axis] * length for length in (1, 2) for axis in (1, 2, 3)]
    terms = np.array([_along_chain(pattern, n) for pattern in patterns])
    couplings = rng.normal(size=(count, len(terms))) * (rng.random((count, len(terms))) < 0.7)
    energies, vectors = np.linalg.eigh(np.tensordot(couplings, terms, 1))
    weights = np.exp(-log_uniform(0.1, 5, (count, 1), rng) * (energies - energies[:, :1]))
    return from_spectrum(weights / weights.sum(axis=1, keepdims=True), vectors)


def circuit(n: int, count: int, rng: Rng) -> Array:
    """One to n brickwork layers of Haar-random two-qubit gates, on |0…0⟩."""
    kets, depths = np.tile(np.eye(2**n, dtype=complex)[0], (count, 1)), rng.integers(n, size=count)
    for layer in range(n):
        for site in range(layer % 2, n - 1, 2):
            gates = random_unitary(4, count=count, seed=rng)[:, None]
            turned = (gates @ kets.reshape(count, 2**site, 4, -1)).reshape(kets.shape)
            kets = np.where((layer <= depths)[:, None], turned, kets)
    return projector(kets)


def reference(n: int, count: int, rng: Rng) -> Array:
    """|0…0⟩, |+…+⟩ or white noise."""
    size = 2**n
    options = [np.diag(np.eye(size)[0]), np.full((size, size), 1 / size), np.eye(size) / size]
    return np.array(options, complex)[rng.integers(len(options), size=count)]


def with_noise(states: Array, rng: Rng) -> Array:
    """Depolarising, dephasing, damping or a rotation of each qubit; or white noise for them all.

    A state's strength is log-uniform from 0.003 to 0.5. For half, it varies between the qubits.
    """
    count, size, _ = states.shape
    kinds: Array = rng.integers(5, size=(count,))
    strengths = log_uniform(0.003, 0.5, (count,), rng)
    uneven = rng.random(count) < 0.5
    for site in range(size.bit_length() - 1):
        kraus = _qubit_noise(kinds, strengths * np.where(uneven, rng.random(count), 1), rng)
        tensor = states.reshape(count, 2**site, 2, -1, 2, size >> site + 1)
        action = np.einsum("nkai,nkbj->nabij", kraus, kraus.conj())
        states = np.einsum("nabij,nlimjr->nlambr", action, tensor, optimize=True).reshape(
            states.shape
        )
    white = strengths * (kinds == 4)
    return add_identity((1 - white)[:, None, None] * states, white / size)


def with_background(states: Array, rng: Rng) -> Array:
    """Mixed with a random state of any rank, whose weight is log-uniform from 0.003 to 1."""
    count, size, _ = states.shape
    background = one_of(pure, mixed, mixed)(size.bit_length() - 1, count, rng)
    return mixture(log_uniform(0.003, 1, (count,), rng), background, states)


def as_reconstructed(states: Array, rng: Rng) -> Array:
    """The nearest state, after an error in every Pauli mean as from 100 to a million shots."""
    count, size, _ = states.shape
    errors = hermitian_part(rng.standard_normal((count, size, size, 2)).view(complex)[..., 0])
    shots = log_uniform(1e2, 1e6, (count, 1, 1), rng)
    return nearest_state(states + traceless_part(errors) / np.sqrt(size * shots))


def one_of(*draws: Draw) -> Draw:
    """Each row comes from one of the draws, chosen at random."""

    def draw(n: int, count: int, rng: Rng) -> Array:
        choices = rng.integers(len(draws), size=count)
        states = np.empty((count, 2**n, 2**n), complex)
        for index in np.unique(choices):
            states[choices == index] = draws[index](n, int((choices == index).sum()), rng)
        return states

    return draw


def log_uniform(least: float, most: float, shape: tuple[int, ...], rng: Rng) -> Array:
    return np.exp(rng.uniform(math.log(least), math.log(most), shape))


def _qubit_noise(kinds: Array, strengths: Array, rng: Rng) -> Array:
    """Four Kraus operators for each row. The last kind does nothing."""
    identity, x, y, z = (pauli_string([axis]) for axis in range(4))
    p, zero = strengths[:, None, None], 0 * identity
    axes = sandwich(random_unitary(2, count=len(p), seed=rng), z)
    options = [
        [np.sqrt(1 - 0.75 * p) * identity, *(np.sqrt(p / 4) * pauli for pauli in (x, y, z))],
        [np.sqrt(1 - p) * identity, np.sqrt(p) * z, zero, zero],
        [
            (identity + z + np.sqrt(1 - p) * (identity - z)) / 2,
            np.sqrt(p) * (x + 1j * y) / 2,
            zero,
            zero,
        ],
        [np.cos(p) * identity - 1j * np.sin(p) * axes, zero, zero, zero],
        [identity + 0 * p, zero, zero, zero],
    ]
    stacked = np.array([np.stack(np.broadcast_arrays(*kraus), axis=1) for kraus in options])
    return stacked[kinds, np.arange(len(kinds))]


def _ginibre(rank: int, n: int, count: int, rng: Rng) -> Array:
    return random_state(2**n, rank=rank, count=count, seed=rng)


def _bits(n: int) -> Array:
    return np.indices((2,) * n).reshape(n, -1)


def _along_chain(pattern: list[int], n: int) -> Array:
    starts = range(n - len(pattern) + 1)
    return np.sum(
        [pauli_string([0] * k + pattern + [0] * (starts[-1] - k)) for k in starts], axis=0
    )
