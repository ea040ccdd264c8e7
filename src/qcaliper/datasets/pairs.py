"""The families of pairs of states that W1 datasets are made of."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from qcaliper.datasets import qubit_states as states
from qcaliper.datasets.families import chosen_families
from qcaliper.datasets.qubit_states import Draw, Rng, one_of, with_noise
from qcaliper.errors import InputError
from qcaliper.quantum.matrices import hermitian_part
from qcaliper.quantum.types import Array

PairDraw: TypeAlias = Callable[[int, int, Rng], tuple[Array, Array]]

_STRUCTURED = [states.product, states.ghz, states.w, states.graph, states.thermal, states.circuit]
_SAME_STATE = 1e-9


def _independent(draw: Draw) -> PairDraw:
    return lambda n, count, rng: (draw(n, count, rng), draw(n, count, rng))


def _against_others(draw: Draw) -> PairDraw:
    """Against its own family, another family or a reference state. A third of those are noisy."""

    def pairs(n: int, count: int, rng: Rng) -> tuple[Array, Array]:
        rhos = draw(n, count, rng)
        sigmas = one_of(draw, draw, one_of(*_STRUCTURED), states.reference)(n, count, rng)
        noisy = (rng.random(count) < 1 / 3) | (np.abs(rhos - sigmas).max((1, 2)) < _SAME_STATE)
        return rhos, np.where(noisy[:, None, None], with_noise(sigmas, rng), sigmas)

    return pairs


def _against_noisy_self(n: int, count: int, rng: Rng) -> tuple[Array, Array]:
    rhos = one_of(states.pure, states.mixed, *_STRUCTURED)(n, count, rng)
    return rhos, with_noise(rhos, rng)


def _target_and_measured(n: int, count: int, rng: Rng) -> tuple[Array, Array]:
    """A target, after one or more of local noise, a random background and tomography."""
    rhos = sigmas = one_of(states.pure, states.reference, *_STRUCTURED)(n, count, rng)
    chosen = rng.integers(1, 8, size=(count, 1, 1))
    for k, flaw in enumerate([with_noise, states.with_background, states.as_reconstructed]):
        sigmas = np.where(chosen >> k & 1, flaw(sigmas, rng), sigmas)
    return rhos, sigmas


FAMILIES: dict[str, PairDraw] = {
    "pure": _independent(states.pure),
    "mixed": _independent(states.mixed),
    "choi": _independent(states.choi),
    "product": _independent(states.product),
    "ghz": _against_others(states.ghz),
    "w": _against_others(states.w),
    "graph": _against_others(states.graph),
    "thermal": _against_others(states.thermal),
    "circuit": _against_others(states.circuit),
    "noisy": _against_noisy_self,
    "measured": _target_and_measured,
}
_GROUPS = {"combined": ["pure", "mixed", "choi"], "all": FAMILIES.keys() - {"measured"}}


def family_names(asked: Sequence[str], qubits: int) -> list[str]:
    """For an odd number of qubits, groups leave out the Choi states."""
    if not qubits % 2:
        return chosen_families(asked, FAMILIES, _GROUPS)
    groups = {group: set(names) - {"choi"} for group, names in _GROUPS.items()}
    if "choi" in (names := chosen_families(asked, FAMILIES, groups)):
        raise InputError(f"A Choi state has an even number of qubits; got {qubits}.")
    return names


def draw_pairs(labels: Array, qubits: int, rng: Rng) -> tuple[Array, Array]:
    """A pair for each name of a family."""
    rhos, sigmas = np.empty((2, len(labels), 2**qubits, 2**qubits), complex)
    for name in np.unique(labels):
        rows = labels == name
        rhos[rows], sigmas[rows] = FAMILIES[name](qubits, int(rows.sum()), rng)
    return hermitian_part(rhos), hermitian_part(sigmas)
