"""What W1 can depend on: numbers that keep all its symmetries.

They do not change under local unitaries, permutations of the qubits, or any multiple of ρ − σ.
Stored models rely on their order.
"""

import math
from typing import NamedTuple

import numpy as np

from qcaliper.kernels.jit import kernel, step
from qcaliper.kernels.vectors import dot, extremes, sort, sum_of_moduli
from qcaliper.quantum.types import Array
from qcaliper.wasserstein.first_step import equal_share_spectra, marginal_spectra, subsets_by_size
from qcaliper.wasserstein.solver import normalise

_FLOOR = 1e-100  # Keeps a zero from dividing.
_SHAPE_NORMS, _STATISTICS = 7, 4
_DISTANCE, _NORM, _BEST_PARTITION = range(3)  # What is kept for each set of qubits.


class Invariants(NamedTuple):
    """Features, and the proven bounds on W1 that they include."""

    features: Array
    lower: Array
    upper: Array


class _Groups(NamedTuple):
    """The features before they are scaled. Each has a first axis for the pairs."""

    bounds: Array  # By partitions, by duality, and from above.
    parts: Array  # Their costs, norms and spectral widths, each sorted.
    part_shapes: Array  # By statistic and norm.
    shape: Array  # Of the whole difference, and then its trace distance.
    marginals: Array  # By number of qubits, statistic and measure.


def w1_invariants(differences: Array) -> Invariants:
    """For a stack of differences of states of qubits."""
    count, size, _ = differences.shape
    n, (targets, norms) = size.bit_length() - 1, normalise(differences)
    _standardise_signs(targets.reshape(count, size**2))
    shapes = (3,), (3, n), (_STATISTICS, _SHAPE_NORMS), (_SHAPE_NORMS + 1,), (n - 1, _STATISTICS, 3)
    groups = _Groups(*(np.empty((count, *shape)) for shape in shapes))
    spectra = marginal_spectra(targets, n), equal_share_spectra(targets, (2,) * n)
    scratch = np.zeros((3, size)), np.empty((size, _SHAPE_NORMS))
    _fill_groups(*spectra, np.concatenate(subsets_by_size(n)), *scratch, groups)
    lower, upper = np.maximum(groups.bounds[:, 0], groups.bounds[:, 1]), groups.bounds[:, 2]
    features = np.hstack([each.reshape(count, math.prod(each.shape[1:])) for each in groups])
    features /= lower[:, None] + _FLOOR
    return Invariants(features, lower * norms, upper * norms)


def _standardise_signs(flat: Array) -> None:
    """So that swapping the two states changes no bit."""
    flat *= np.sign(flat[np.arange(len(flat)), np.abs(flat).argmax(axis=1), None])
    flat += 0.0


@kernel
def _fill_groups(
    marginals: Array, parts: Array, subsets: Array, by_subset: Array, table: Array, out: _Groups
) -> None:
    count, n, size = parts.shape
    for row in range(count):
        _measure_marginals(marginals[row], subsets, by_subset)
        distance = by_subset[_DISTANCE, size - 1]
        by_partition = _best_partition(by_subset[_DISTANCE], by_subset[_BEST_PARTITION])
        by_duality, by_sharing = _measure_parts(parts[row], out.parts[row])
        upper = max(min(by_sharing, n * distance), by_partition, by_duality)
        out.bounds[row, 0], out.bounds[row, 1], out.bounds[row, 2] = by_partition, by_duality, upper
        for site in range(n):
            _describe_shape(parts[row, site], table[site])
        _summarise(table[:n], out.part_shapes[row])
        _describe_shape(marginals[row, :size], out.shape[row])
        out.shape[row, _SHAPE_NORMS] = distance
        _summarise_subsets(by_subset, table, out.marginals[row])


@step
def _measure_marginals(spectra: Array, subsets: Array, by_subset: Array) -> None:
    start = 0
    for subset in subsets:
        own = spectra[start : start + (1 << _members(subset))]
        by_subset[_DISTANCE, subset] = sum_of_moduli(own) / 2
        by_subset[_NORM, subset] = math.sqrt(dot(own, own))
        start += len(own)


@step
def _best_partition(distances: Array, best: Array) -> float:
    """W1 is at least the sum of the trace distances on the blocks of any partition."""
    for subset in range(1, len(best)):
        best[subset] = distances[subset]
        block = others = subset & (subset - 1)  # All but its lowest qubit.
        while block:
            best[subset] = max(best[subset], distances[block] + best[subset ^ block])
            block = (block - 1) & others
    return best[-1]


@step
def _measure_parts(spectra: Array, out: Array) -> tuple[float, float]:
    """Write the sorted costs, norms and widths. Return the bounds that the parts prove."""
    n, overlap = len(spectra), 0.0  # Of the difference with the parts' multiplier.
    costs, norms, widths = out[0], out[1], out[2]
    for site in range(n):
        own = spectra[site]
        (lowest, highest), square = extremes(own), dot(own, own)
        costs[site], norms[site] = sum_of_moduli(own) / 2, math.sqrt(square)
        widths[site] = highest - lowest
        overlap += square
    sort(costs)
    sort(norms)
    sort(widths)
    return overlap / (widths[-1] + _FLOOR), sum_of_moduli(costs)


@step
def _describe_shape(values: Array, out: Array) -> None:
    """Write a few norms of a spectrum, which is replaced by its sorted moduli."""
    total, cubes, signed_cubes = dot(values, values) + _FLOOR, 0.0, 0.0
    for k, value in enumerate(values):
        cubes, signed_cubes = cubes + abs(value) ** 3, signed_cubes + value**3
        values[k] = abs(value)
    sort(values)
    out[0], out[1], out[2] = math.sqrt(total), values[-1], values[-2]
    out[3], out[4] = sum_of_moduli(values[: len(values) // 2]), sum_of_moduli(values[:-2])
    out[5], out[6] = cubes / total, abs(signed_cubes) / total


@step
def _summarise_subsets(by_subset: Array, table: Array, out: Array) -> None:
    """For each size of subset: its distance, that plus its complement's, and its norm."""
    distances, whole = by_subset[_DISTANCE], by_subset.shape[1] - 1
    for members in range(1, len(out) + 1):
        count = 0
        for subset in range(whole):
            if _members(subset) == members:
                row, count = table[count], count + 1
                row[0], row[1] = distances[subset], distances[subset] + distances[whole ^ subset]
                row[2] = by_subset[_NORM, subset]
        _summarise(table[:count], out[members - 1])


@step
def _summarise(table: Array, out: Array) -> None:
    """Write the minimum, the mean, the maximum and the spread of each of the first columns."""
    for k in range(out.shape[1]):
        values, squares = table[:, k], 0.0
        mean = values.sum() / len(values)
        for value in values:
            squares += (value - mean) ** 2
        out[0, k], out[2, k] = extremes(values)
        out[1, k], out[3, k] = mean, math.sqrt(squares / len(values))


@step
def _members(subset: int) -> int:
    count = 0
    while subset:
        subset, count = subset & (subset - 1), count + 1
    return count
