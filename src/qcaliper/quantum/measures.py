"""The standard quantities of one or two states. Each takes stacks too, which broadcast.

Eigenvalues at the level of round-off count as zero. Otherwise a square root would turn the 1e-16
of a pure state into an error of 1e-8.
"""

import math
from collections.abc import Iterable

import numpy as np

from qcaliper.errors import InputError
from qcaliper.quantum.boundary import as_pairs, as_states
from qcaliper.quantum.dims import resolve_dims
from qcaliper.quantum.layout import operands, to_matrices
from qcaliper.quantum.matrices import dagger, inner, keep_sites, trace_norm
from qcaliper.quantum.types import Array, Dims, DimsLike, StateLike
from qcaliper.runtime.options import real_number, whole_number

_WEIGHT_OUTSIDE_SUPPORT = 1e-12


def partial_trace(rho: StateLike, keep: Iterable[int] | int, dims: DimsLike | None = None) -> Array:
    """Trace out every site but those in `keep`, which come out in that order.

    Any square matrix will do: it need not be a state.

    >>> partial_trace("basis:011", keep=[2, 0]).diagonal().real
    array([0., 0., 1., 0.])
    """
    given = operands(rho, "rho")
    sites = resolve_dims(given.size, dims, [given.dims])
    listed = keep if isinstance(keep, Iterable) else [keep]
    kept = [whole_number(site, "Each site in keep", 0, len(sites) - 1) for site in listed]
    if len(set(kept)) < len(kept):
        raise InputError(f"keep names a site twice: {kept}.")
    return keep_sites(to_matrices(given), sites, kept).copy()


def trace_distance(rho: StateLike, sigma: StateLike) -> Array:
    """½‖ρ − σ‖₁.

    >>> print(f"{trace_distance('zero:1', 'plus:1'):.6f}")
    0.707107
    """
    first, second = as_pairs(rho, sigma)
    return np.minimum(0.5 * trace_norm(first - second), 1)


def marginal_distances(difference: Array, dims: Dims) -> Array:
    """The trace distance of each site's marginals, along a new last axis, given ρ − σ."""
    marginals = (keep_sites(difference, dims, [site]) for site in range(len(dims)))
    return np.stack([0.5 * trace_norm(marginal) for marginal in marginals], axis=-1)


def root_fidelity(rho: StateLike, sigma: StateLike) -> Array:
    """‖√ρ √σ‖₁, which QuTiP calls the fidelity."""
    first, second = (_square_root_factor(state) for state in as_pairs(rho, sigma))
    return np.minimum(np.linalg.norm(dagger(first) @ second, "nuc", (-2, -1)), 1)


def fidelity(rho: StateLike, sigma: StateLike) -> Array:
    """‖√ρ √σ‖₁², as in Qiskit: |⟨ψ|φ⟩|² for pure states."""
    return root_fidelity(rho, sigma) ** 2


def purity(rho: StateLike) -> Array:
    """Tr ρ²."""
    state = as_states(rho)
    return inner(state, state)


def von_neumann_entropy(rho: StateLike, *, base: float = 2) -> Array:
    """−Tr ρ log ρ, in bits by default."""
    return renyi_entropy(rho, 1, base=base)


def renyi_entropy(rho: StateLike, order: float, *, base: float = 2) -> Array:
    """log(Tr ρ^order) / (1 − order), with its limits at orders 0, 1 and infinity."""
    order = real_number(order, "order", 0)
    weights = _without_round_off(np.linalg.eigvalsh(as_states(rho)))
    largest = weights[..., -1]
    if order == 1:
        nats = -(weights * _log_on_support(weights)).sum(axis=-1)
    elif order == math.inf:
        nats = -np.log(largest)
    elif abs(order - 1) < 0.1:  # Tr ρ^order is so near 1 that only its excess has digits.
        excess = (weights * np.expm1((order - 1) * _log_on_support(weights))).sum(axis=-1)
        nats = np.log1p(excess) / (1 - order)
    else:
        powers = np.where(weights > 0, (weights / largest[..., None]) ** order, 0)
        nats = (np.log(powers.sum(axis=-1)) + order * np.log(largest)) / (1 - order)
    return _in_base(nats, base)


def relative_entropy(rho: StateLike, sigma: StateLike, *, base: float = 2) -> Array:
    """Tr ρ (log ρ − log σ), which is infinite unless ρ lies in the support of σ."""
    first, second = as_pairs(rho, sigma)
    own = _without_round_off(np.linalg.eigvalsh(first))
    values, vectors = np.linalg.eigh(second)
    values = _without_round_off(values)
    weights = (vectors.conj() * (first @ vectors)).sum(axis=-2).real
    nats = (own * _log_on_support(own) - weights * _log_on_support(values)).sum(axis=-1)
    outside = (weights * (values == 0)).sum(axis=-1) > _WEIGHT_OUTSIDE_SUPPORT
    return _in_base(np.where(outside, np.inf, nats), base)


def _without_round_off(values: Array) -> Array:
    floor = (values.shape[-1] + 4) * np.finfo(float).eps * values[..., -1:]
    return np.where(values > floor, values, 0)


def _square_root_factor(state: Array) -> Array:
    values, vectors = np.linalg.eigh(state)
    return vectors * np.sqrt(_without_round_off(values))[..., None, :]


def _log_on_support(values: Array) -> Array:
    return np.log(np.where(values > 0, values, 1))


def _in_base(nats: Array, base: float) -> Array:
    if real_number(base, "base", 1) == 1:
        raise InputError("base must be greater than 1.")
    return (np.maximum(nats, 0) + 0.0) / math.log(base)  # Adding zero turns −0 into 0.
