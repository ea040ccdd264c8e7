"""The labelled sets of the paper on detecting qutrit steering. A true label means steerable."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from qcaliper.datasets.qutrit_states import (
    FAMILIES,
    QUTRITS,
    WHITE_NOISE,
    Rng,
    partially_entangled_states,
)
from qcaliper.datasets.steering_recipe import SteeringStates
from qcaliper.quantum.ensembles import random_product_state, random_state
from qcaliper.quantum.matrices import mixture
from qcaliper.quantum.states import isotropic_state, werner_state
from qcaliper.quantum.types import Array
from qcaliper.studies.trials import Settings

ISOTROPIC_THRESHOLD, WERNER_THRESHOLD = 5 / 12, 2 / 3
FOUR_BASES_THRESHOLD = 0.4818  # Where the paper divides the partially entangled states.


class Labelled(NamedTuple):
    states: Array
    labels: Array


class Screening(NamedTuple):
    """Counts of the steerable states in a set."""

    screened: int
    unscreened: int
    would_drop: int  # Of the unscreened.


def random_set(m: int, per_class: int, settings: Settings) -> tuple[Labelled, Screening]:
    recipe = SteeringStates(["uniform-entries"], "random-spin", m, True, settings.seed)
    with settings.dataset(f"random-spin-{m}", recipe, 2 * per_class) as dataset:
        states, labels, screens = dataset.columns("rho", "label", "screen")
    applied, dropped = (int((screens[labels] == word).sum()) for word in ("applied", "would drop"))
    return Labelled(states, labels), Screening(applied, per_class - applied, dropped)


def accurate_set(per_class: int, random_sets: Sequence[Labelled], rng: Rng) -> Labelled:
    """Eight classes of states whose labels are all certain."""
    detected = np.concatenate([each.states[each.labels] for each in random_sets])
    entangled = random_state(QUTRITS, rank=1, count=per_class, seed=rng)
    products = random_product_state(QUTRITS, rank=1, count=per_class, seed=rng)
    parts = [
        isotropic_set(per_class, rng),
        _about_threshold(werner_state(3, 1), WERNER_THRESHOLD, per_class, rng),
        _two_classes(entangled, products),
        _two_classes(rng.choice(detected, per_class, False), FAMILIES["separable"](per_class, rng)),
    ]
    return Labelled(*map(np.concatenate, zip(*parts, strict=True)))


def isotropic_set(per_class: int, rng: Rng) -> Labelled:
    return _about_threshold(isotropic_state(3, 1), ISOTROPIC_THRESHOLD, per_class, rng)


def partially_entangled_set(per_class: int, rng: Rng) -> Labelled:
    """With the paper's labels, which are not all right."""
    weights = _either_side(FOUR_BASES_THRESHOLD, per_class, rng)
    angles = rng.random((2, len(weights))) * [[np.pi / 4], [np.pi / 2]]
    return _two_classes(*np.split(partially_entangled_states(weights, *angles), 2))


def _about_threshold(state: Array, threshold: float, per_class: int, rng: Rng) -> Labelled:
    weights = _either_side(threshold, per_class, rng)
    return _two_classes(*np.split(mixture(weights, state, WHITE_NOISE), 2))


def _either_side(threshold: float, count: int, rng: Rng) -> Array:
    return np.concatenate([rng.uniform(threshold, 1, count), rng.uniform(0, threshold, count)])


def _two_classes(steerable: Array, others: Array) -> Labelled:
    labels = np.repeat([True, False], [len(steerable), len(others)])
    return Labelled(np.concatenate([steerable, others]), labels)
