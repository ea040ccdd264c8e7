"""The families of two-qutrit states that steering datasets are made of."""

import functools
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from qcaliper.datasets.families import chosen_families
from qcaliper.quantum.ensembles import random_ket, random_product_state, random_state
from qcaliper.quantum.matrices import (
    dagger,
    hermitian_part,
    keep_sites,
    kron,
    mixture,
    projector,
    trace,
)
from qcaliper.quantum.states import isotropic_state, werner_state
from qcaliper.quantum.types import Array

Rng: TypeAlias = np.random.Generator
Draw: TypeAlias = Callable[[int, Rng], Array]

QUTRITS = (3, 3)
WHITE_NOISE = np.eye(9) / 9

_MOST_PRODUCTS = 16


def partially_entangled_states(weight: Array, theta: Array, phi: Array) -> Array:
    """p·ψ + (1 − p)·ρ_A⊗1/3, with the Schmidt coefficients of ψ in spherical angles."""
    kets = np.zeros((len(weight), 9), complex)
    kets[:, ::4] = np.transpose(
        [np.cos(theta) * np.sin(phi), np.sin(theta) * np.sin(phi), np.cos(phi)]
    )
    pure = projector(kets)
    return mixture(weight, pure, kron(keep_sites(pure, QUTRITS, [0]), np.eye(3) / 3))


def _normalised(positive: Array) -> Array:
    return positive / trace(positive)[:, None, None]


def _ginibre(ranks: Sequence[int], count: int, rng: Rng) -> Array:
    factors = rng.standard_normal((count, 9, 9, 2)).view(complex)[..., 0]
    factors *= np.arange(9) < rng.choice(ranks, (count, 1, 1))
    return _normalised(factors @ dagger(factors))


def _uniform_entries(count: int, rng: Rng) -> Array:
    factors = rng.random((count, 9, 9, 2)).view(complex)[..., 0]
    return _normalised(factors @ dagger(factors))


def _isotropic(count: int, rng: Rng) -> Array:
    return mixture(rng.random(count), isotropic_state(3, 1), WHITE_NOISE)


def _werner(count: int, rng: Rng) -> Array:
    return mixture(rng.random(count), werner_state(3, 1), WHITE_NOISE)


def _partially_entangled(count: int, rng: Rng) -> Array:
    return partially_entangled_states(*(rng.random((count, 3)) * [1, np.pi / 4, np.pi / 2]).T)


def _any_noise(count: int, rng: Rng) -> Array:
    return mixture(rng.random(count), _ginibre(range(1, 10), count, rng), WHITE_NOISE)


def _noisy_pure(count: int, rng: Rng) -> Array:
    pure = projector(random_ket(QUTRITS, count=count, seed=rng))
    is_white = rng.random((count, 1, 1)) < 0.5
    return mixture(rng.random(count), pure, np.where(is_white, WHITE_NOISE, _any_noise(count, rng)))


def _perturbed(count: int, rng: Rng) -> Array:
    symmetric = np.array([isotropic_state(3, 1), werner_state(3, 1)])[rng.integers(2, size=count)]
    return mixture(rng.uniform(0.2, 1, count), symmetric, _any_noise(count, rng))


def _bell_diagonal(count: int, rng: Rng) -> Array:
    shift, phase, first, second = np.indices((3, 3, 3, 3))
    kets = (second == (first + shift) % 3) * np.exp(2j * np.pi / 3 * phase * first)
    weights = rng.random((count, 9)) ** rng.uniform(1, 12, (count, 1))
    return _normalised(np.tensordot(weights, projector(kets.reshape(9, 9)), 1))


def _dephased(count: int, rng: Rng) -> Array:
    """Of all coherences, only those among |00⟩, |11⟩ and |22⟩ are left."""
    is_matched = np.arange(9) % 4 == 0
    weights = np.where(is_matched, 1, rng.random((count, 1)))
    states = _ginibre([1, 1, 2, 3], count, rng) * projector(weights)
    return _normalised(states * (projector(is_matched) | np.eye(9, dtype=bool)))


def _subspace(count: int, rng: Rng) -> Array:
    """One party, or both, leaves a level empty."""
    levels = np.array([(2, 3), (3, 2), (2, 2)])[rng.integers(3, size=count)]
    inside = (np.indices(QUTRITS).reshape(2, 9) < levels[:, :, None]).prod(axis=1)
    return _normalised(_ginibre(range(1, 7), count, rng) * projector(inside))


def _separable(count: int, rng: Rng) -> Array:
    products = random_product_state(QUTRITS, rank=1, count=count * _MOST_PRODUCTS, seed=rng)
    weights = rng.exponential(size=(count, _MOST_PRODUCTS))
    weights *= np.arange(_MOST_PRODUCTS) <= rng.integers(_MOST_PRODUCTS, size=(count, 1))
    return _normalised(np.einsum("nk,nkij->nij", weights, products.reshape(count, -1, 9, 9)))


def _of_rank(rank: int, count: int, rng: Rng) -> Array:
    return random_state(QUTRITS, rank=rank, count=count, seed=rng)


FAMILIES: dict[str, Draw] = {
    "low-rank": functools.partial(_ginibre, range(1, 5)),
    **{f"rank-{rank}": functools.partial(_of_rank, rank) for rank in range(5, 10)},
    "uniform-entries": _uniform_entries,
    "isotropic": _isotropic,
    "werner": _werner,
    "partially-entangled": _partially_entangled,
    "noisy-pure": _noisy_pure,
    "perturbed": _perturbed,
    "bell-diagonal": _bell_diagonal,
    "dephased": _dephased,
    "subspace": _subspace,
    "separable": _separable,
}
_GROUPS = {
    "near-boundary": ["rank-5", "rank-6", "rank-7", "rank-8", "uniform-entries"],
    "all": list(FAMILIES),
}


def family_names(asked: Sequence[str]) -> list[str]:
    return chosen_families(asked, FAMILIES, _GROUPS)


def draw_states(labels: Array, rng: Rng) -> Array:
    """A state for each name of a family."""
    states = np.empty((len(labels), 9, 9), complex)
    for name in np.unique(labels):
        rows = labels == name
        states[rows] = FAMILIES[name](int(rows.sum()), rng)
    return hermitian_part(states)
