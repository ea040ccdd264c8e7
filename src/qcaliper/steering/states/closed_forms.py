"""The bounds that take only a few eigenvalue problems."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from qcaliper.quantum.boundary import ROUND_OFF
from qcaliper.quantum.matrices import keep_sites, projector
from qcaliper.quantum.types import Array, Dims
from qcaliper.steering.parties import filter_for, pulled_back, steered, steering_noise
from qcaliper.steering.states.families import PRODUCT, Family, Terms, symmetric_families
from qcaliper.steering.states.filtered_state import FilteredState
from qcaliper.steering.states.models import (
    Decomposition,
    LocalModel,
    QubitCriterion,
    filtered_correlations,
    qubit_visibilities,
)
from qcaliper.steering.states.witnesses import Twirling

_BALANCE_GRID, _GRID_REFINEMENTS = 33, 6


class Bound(NamedTuple):
    lower: float
    model: LocalModel | None


def twirlings(state: FilteredState) -> Iterator[Twirling]:
    """The best witness of each family is made of an extreme eigenvector."""
    for family in symmetric_families(state.dims[0]):
        values, vectors = np.linalg.eigh(family.oriented(family.weight * state.signal, state.dims))
        local = state.filter.forward if family.transposed else state.filter.forward.T
        ket = (vectors[:, -1].reshape(state.dims) @ local).ravel()
        if values[-1] > 0 and ket.any():
            yield Twirling(family.name, ket / np.linalg.norm(ket))


def cheap_bounds(state: FilteredState) -> Iterator[Bound]:
    if state.is_faithful:
        yield completed(state, [])
        if state.dims == (2, 2) and not state.filter.kernel.any():
            yield _qubit_bound(state)
    else:
        yield _bound_for_any_state(state.rho, state.dims)


def classical_model(rho: Array, dims: Dims) -> Decomposition | None:
    """For a state that is classical on one side after a filter, such as a mixture of few products.

    Its visibility is often exactly 1, which no iteration would reach.
    """
    models = _dephased(rho, dims)
    return next(
        (each for each in models if np.abs(each.total(dims) - rho).max() <= ROUND_OFF), None
    )


def completed(state: FilteredState, groups: Sequence[Terms]) -> Bound:
    """The model made of these terms and of what they leave of the signal."""
    remainder = state.signal - sum(terms.total() for terms in groups)
    noise, family, preimage = completion(remainder, state.dims)
    noise += state.round_off
    rest = _spectral_terms(family, preimage + noise * np.eye(len(preimage)), state.dims)
    visibility = 1 / (state.dims[0] * noise)
    return Bound(
        visibility, Decomposition.of([*groups, rest], state.filter.backward * visibility**0.5)
    )


def completion(remainder: Array, dims: Dims) -> tuple[float, Family, Array]:
    """The least c for which remainder + c·1 is in a symmetric family, and the remainder's preimage.

    A family's map is invertible and keeps the identity, so c is an eigenvalue of that preimage.
    """
    families, noise = symmetric_families(dims[0]), steering_noise(remainder, dims)
    preimages = [
        each.oriented(noise + (remainder - noise) / each.weight, dims) for each in families
    ]
    needed = -np.linalg.eigvalsh(np.array(preimages))[:, 0]
    best = int(needed.argmin())
    return max(float(needed[best]), 1e-15), families[best], preimages[best]


def _spectral_terms(family: Family, positive: Array, dims: Dims) -> Terms:
    values, vectors = np.linalg.eigh(positive)
    amplitudes = (vectors * np.sqrt(np.maximum(values, 0))).T.reshape(-1, *dims)
    return Terms(family, np.tile(np.eye(dims[0], dtype=complex), (len(values), 1, 1)), amplitudes)


def _bound_for_any_state(rho: Array, dims: Dims) -> Bound:
    """No state is more steerable than a maximally entangled one. This needs no filter."""
    isotropic = symmetric_families(dims[0])[0]
    terms = _spectral_terms(isotropic, rho, dims)
    return Bound(isotropic.weight, Decomposition.of([terms], np.eye(dims[1])))


def _qubit_bound(state: FilteredState) -> Bound:
    correlations, least, most = filtered_correlations(state.rho), 1e-9, 1 - 1e-9
    for _ in range(_GRID_REFINEMENTS):
        balances = np.linspace(least, most, _BALANCE_GRID)
        proven = qubit_visibilities(correlations, balances)
        best = int(proven.argmax())
        least, most = balances[max(best - 1, 0)], balances[min(best + 1, _BALANCE_GRID - 1)]
    return Bound(
        1 / (1 / float(proven[best]) + state.round_off), QubitCriterion(float(balances[best]))
    )


def _dephased(rho: Array, dims: Dims) -> Iterator[Decomposition]:
    """For each side, what is left of the state after a measurement there that should keep it."""
    for side, conditional, other_side in [(0, pulled_back, steered), (1, steered, pulled_back)]:
        local = filter_for(keep_sites(rho, dims, [side]))
        probe = projector(np.exp((0.3 + 1j) * np.sqrt(np.arange(dims[1 - side]) + 1)))
        basis = np.linalg.eigh(local.forward @ conditional(rho, dims, probe) @ local.forward)[1]
        values, vectors = np.linalg.eigh(
            other_side(rho, dims, projector((local.forward @ basis).T))
        )
        others = (vectors * np.sqrt(np.maximum(values, 0))[:, None]).swapaxes(1, 2)
        own = np.broadcast_to((local.backward @ basis).T[:, None], (*others.shape[:2], dims[side]))
        first, second = (own, others) if side == 0 else (others, own)
        yield _products(first.reshape(-1, dims[0]), second.reshape(-1, dims[1]))


def _products(first: Array, second: Array) -> Decomposition:
    frames, lengths = np.linalg.qr(first[..., None], "complete")
    terms = Terms(PRODUCT, frames, lengths[:, :1] * second[:, None])
    return Decomposition.of([terms], np.eye(second.shape[1]))
