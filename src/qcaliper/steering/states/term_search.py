"""The search for a local model: the lightest sum of unsteerable terms with the right signal.

The kets and frames of all terms move together. Each step lowers their total trace, with
momentum, and is projected onto the linearised constraint. `completion` absorbs what is left of it,
so every iterate proves a bound.
"""

import functools
import math
from collections.abc import Callable

import numpy as np

from qcaliper.kernels.packed import pack
from qcaliper.quantum.bases import gell_mann_matrices
from qcaliper.quantum.ensembles import random_ket, random_unitary
from qcaliper.quantum.matrices import add_identity, dagger, kron, projector, traceless_part
from qcaliper.quantum.types import Array, Dims
from qcaliper.steering.states.closed_forms import Bound, completed, completion
from qcaliper.steering.states.families import Family, Terms, all_families
from qcaliper.steering.states.filtered_state import FilteredState

_STEP, _MOMENTUM, _DAMPING = 0.4, 0.7, 1e-6
_MOST_STEPS = 400
_PATIENCE = 8  # Steps over which the gain is judged.

# How many terms to try for each real dimension of the state, by the dimension of their subspace.
_TERMS_PER_DIMENSION = {1: 0.25, 2: 0.15}
_TERMS_ON_ALL_LEVELS = 4


def search_terms(
    state: FilteredState,
    rng: np.random.Generator,
    is_finished: Callable[[float, float], bool],
) -> Bound:
    """After each step, `is_finished` hears the best visibility and what it has gained lately."""
    dims = state.dims
    groups = best = _random_terms(state, rng)
    velocity, records = np.zeros(1), [0.0]
    for done in range(_MOST_STEPS):
        remainder = state.signal - sum(terms.total() for terms in groups)
        visibility = 1 / (dims[0] * completion(remainder, dims)[0])
        if visibility > records[-1]:
            best = groups
        records.append(max(visibility, records[-1]))
        gain = records[-1] - records[-1 - _PATIENCE] if done > 2 * _PATIENCE else math.inf
        if is_finished(records[-1], gain):
            break
        tangents = list(map(_tangents, groups))
        velocity = _projected_step(np.concatenate(tangents), remainder, velocity)
        steps = np.split(velocity, np.cumsum([len(each) for each in tangents[:-1]]))
        groups = list(map(_moved, groups, steps))
    return completed(state, best)


def _random_terms(state: FilteredState, rng: np.random.Generator) -> list[Terms]:
    d, e = state.dims
    counts = {family: _term_count(family, state.dims) for family in all_families(d)}
    length = math.sqrt(2 * e * np.linalg.norm(state.signal) / sum(counts.values()))
    groups = []
    for family, count in counts.items():
        amplitudes = length * random_ket(family.levels * e, count=count, seed=rng)
        frames = random_unitary(d, count=count, seed=rng)
        groups.append(Terms(family, frames, amplitudes.reshape(count, -1, e)))
    return groups


def _term_count(family: Family, dims: Dims) -> int:
    if family.levels == dims[0] and not family.planar:
        return _TERMS_ON_ALL_LEVELS
    return math.ceil(_TERMS_PER_DIMENSION[family.levels] * math.prod(dims) ** 2) + 2


def _projected_step(tangents: Array, remainder: Array, velocity: Array) -> Array:
    """The step nearest to the wanted one that cancels the remainder's traceless part."""
    size = len(remainder)
    gradient = tangents[:, :: size + 1].sum(axis=1)
    tangents[:, :: size + 1] -= gradient[:, None] / size
    wanted = _MOMENTUM * velocity - _STEP * gradient / 2
    missing = pack(traceless_part(remainder)).ravel() - wanted @ tangents
    gram = tangents.T @ tangents
    damped = add_identity(gram, _DAMPING * gram.trace() / len(gram))
    return wanted + tangents @ np.linalg.solve(damped, missing)


def _tangents(terms: Terms) -> Array:
    """How the sum changes with each real coordinate: of the amplitudes, then of the frames."""
    family, dims, kets = terms.family, terms.dims, terms.kets
    shifts, generators = _coordinates(family, dims)
    reshaped = family.image(shifts[:, :, None] * kets[:, None, None].conj(), dims)
    scaled = family.image(projector(kets), dims) / _lengths(terms)
    rotated = kron(generators, np.eye(dims[1])) @ scaled[:, None]
    half = terms.turned(np.concatenate([reshaped, rotated], axis=1))
    return pack(half + dagger(half)).reshape(-1, math.prod(dims) ** 2)


def _moved(terms: Terms, step: Array) -> Terms:
    """The Cayley transform keeps the frames unitary."""
    (d, e), levels = terms.dims, terms.family.levels
    shifts, generators = _coordinates(terms.family, terms.dims)
    along, around = np.split(step.reshape(len(terms.frames), -1), [len(shifts)], axis=1)
    half_turn = np.tensordot(around, generators, 1) / (2 * _lengths(terms))
    frames = terms.frames @ np.linalg.solve(np.eye(d) - half_turn, np.eye(d) + half_turn)
    return Terms(
        terms.family, frames, terms.amplitudes + (along @ shifts).reshape(-1, d, e)[:, :levels]
    )


def _lengths(terms: Terms) -> Array:
    """Rotations are measured by how far they move the ket."""
    lengths = np.linalg.norm(terms.amplitudes, axis=(1, 2), keepdims=True)
    return lengths + 1e-100


@functools.cache
def _coordinates(family: Family, dims: Dims) -> tuple[Array, Array]:
    """Real bases of the changes of a ket, and of the rotations that the ket cannot stand in for."""
    d, e = dims
    shifts = np.eye(family.levels * e, d * e)
    corners = np.eye(d * d).reshape(d, d, d, d)[family.levels :, : family.levels].reshape(-1, d, d)
    halves = [corners, 1j * corners]
    if family.planar:  # Tilts of the plane: the X and the Z of the first two levels.
        halves.append(0.5j * gell_mann_matrices(d)[[1, 3]])
    generators = np.concatenate(halves)
    return np.concatenate([shifts, 1j * shifts]), generators - dagger(generators)
