"""What W1 can depend on: numbers that keep all its symmetries.

They do not change under local unitaries, permutations of the qubits, or any multiple of ρ − σ.
"""

import itertools
from typing import NamedTuple

import numpy as np

from qcaliper.quantum.types import Array
from qcaliper.wasserstein.first_step import equal_share_spectra, marginal_spectra
from qcaliper.wasserstein.solver import normalise

_FLOOR = 1e-100  # Keeps a zero from dividing.


class Invariants(NamedTuple):
    """Features, and the proven bounds on W1 that they include."""

    features: Array
    lower: Array
    upper: Array


def w1_invariants(differences: Array) -> Invariants:
    """For a stack of differences of states of qubits."""
    qubits = differences.shape[-1].bit_length() - 1
    targets, norms = _with_standard_sign(*normalise(differences))
    # With the pairs adjacent in memory, sums over a short spectrum run across many pairs at once.
    marginals = {k: np.asfortranarray(v) for k, v in marginal_spectra(targets, qubits).items()}
    parts = np.asfortranarray(equal_share_spectra(targets, (2,) * qubits))

    distances = {subset: np.abs(values).sum(axis=1) / 2 for subset, values in marginals.items()}
    whole = tuple(range(qubits))
    costs, widths = np.abs(parts).sum(axis=2) / 2, np.ptp(parts, axis=2)
    overlap = np.square(parts).sum(axis=(1, 2))  # Of the difference with the parts' multiplier.
    by_partition, by_duality = _best_partition(distances), overlap / (widths.max(axis=1) + _FLOOR)
    lower = np.maximum(by_partition, by_duality)
    upper = np.maximum(np.minimum(costs.sum(axis=1), qubits * distances[whole]), lower)

    sizes = [by_partition[:, None], by_duality[:, None], upper[:, None], np.sort(costs, axis=1)]
    sizes += [np.sort(np.linalg.norm(parts, axis=2), axis=1), np.sort(widths, axis=1)]
    sizes += [
        _summary(_shape(parts).swapaxes(1, 2)),
        _shape(marginals[whole]),
        distances[whole][:, None],
    ]
    for count in range(1, qubits):
        subsets = list(itertools.combinations(whole, count))
        spectra = np.stack([marginals[subset] for subset in subsets], axis=1)
        own = np.stack([distances[subset] for subset in subsets], axis=1)
        rest = np.stack(
            [distances[tuple(k for k in whole if k not in subset)] for subset in subsets], axis=1
        )
        sizes += [_summary(np.stack([own, own + rest, np.linalg.norm(spectra, axis=2)], axis=1))]
    features = np.hstack(sizes) / (lower[:, None] + _FLOOR)
    return Invariants(features, lower * norms, upper * norms)


def _with_standard_sign(targets: Array, norms: Array) -> tuple[Array, Array]:
    """So that swapping the two states changes no bit."""
    flat = targets.reshape(len(targets), targets.shape[-1] ** 2)
    signs = np.sign(flat[np.arange(len(flat)), np.abs(flat).argmax(axis=1)])
    return targets * signs[:, None, None] + 0.0, norms


def _best_partition(distances: dict[tuple[int, ...], Array]) -> Array:
    """W1 is at least the sum of the trace distances on the blocks of any partition."""
    best: dict[tuple[int, ...], Array] = {}
    for subset in sorted(distances, key=len):
        best[subset] = distances[subset]
        for size in range(1, len(subset)):
            for block in itertools.combinations(subset[1:], size):
                rest = tuple(site for site in subset if site not in block)
                best[subset] = np.maximum(best[subset], distances[block] + best[rest])
    return best[subset]


def _shape(spectra: Array) -> Array:
    """A few norms of each spectrum, along a new last axis. None depends on its sign."""
    moduli = np.sort(np.abs(spectra), axis=-1)
    squares = moduli * moduli
    total = squares.sum(axis=-1) + _FLOOR
    norms = [
        np.sqrt(total),
        moduli[..., -1],
        moduli[..., -2],
        moduli[..., : moduli.shape[-1] // 2].sum(axis=-1),
        moduli[..., :-2].sum(axis=-1),
        (squares * moduli).sum(axis=-1) / total,
        np.abs((spectra * spectra * spectra).sum(axis=-1)) / total,
    ]
    return np.stack(norms, axis=-1)


def _summary(values: Array) -> Array:
    """The extremes, mean and spread over the last axis, with the other axes flattened."""
    statistics = [
        values.min(axis=-1),
        values.mean(axis=-1),
        values.max(axis=-1),
        values.std(axis=-1),
    ]
    return np.concatenate(statistics, axis=1)
