"""The spectra behind the cheap bounds on W1, for stacks of packed differences of states."""

import functools
import itertools
import math

import numpy as np

from qcaliper.kernels.jit import kernel, step
from qcaliper.kernels.reference import by_reference
from qcaliper.kernels.stacks import spectra_of
from qcaliper.kernels.vectors import set_multiple
from qcaliper.quantum.types import Array, Dims
from qcaliper.wasserstein.sectors import Sectors
from qcaliper.wasserstein.sites import Sites, remove_partial_trace, share_among_sites, site_tables


@functools.cache
def subsets_by_size(qubits: int) -> list[list[int]]:
    """The non-empty sets of qubits as bit masks, from the whole down to the single ones."""
    bits = [1 << site for site in range(qubits)]
    return [list(map(sum, itertools.combinations(bits, k))) for k in range(qubits, 0, -1)]


def marginal_spectra(targets: Array, qubits: int) -> Array:
    """For each target, the unsorted eigenvalues on each of `subsets_by_size` in turn."""
    count, marginals = len(targets), targets[:, None]
    spectra = [spectra_of(targets)]
    for sources in _sources(qubits):
        larger, size = marginals, marginals.shape[-1] // 2
        marginals = np.empty((count, len(sources), size, size))
        _trace_out(larger, sources, marginals)
        spectra.append(spectra_of(marginals).reshape(count, len(sources) * size))
    return np.hstack(spectra)


def equal_share_spectra(targets: Array, dims: Dims) -> Array:
    """Of the parts that share each Pauli term equally among its sites, as (count, n, D).

    That is the decomposition of least Frobenius norm, from which the solver starts.
    """
    count, size = len(targets), math.prod(dims)
    parts = np.empty((count, len(dims), size**2))
    _share_equally(targets.reshape(count, size**2), site_tables(Sectors.whole(dims)), parts)
    return spectra_of(parts.reshape(count, len(dims), size, size))


@functools.cache
def _sources(qubits: int) -> list[Array]:
    """For each subset, a set with one more qubit, and the place value of that qubit in it.

    It is the lowest missing qubit, so its position in the larger set is its own number.
    """
    tables = []
    for larger, subsets in itertools.pairwise(subsets_by_size(qubits)):
        missing, half = [~mask & (mask + 1) for mask in subsets], 2 ** subsets[0].bit_count()
        pairs = zip(subsets, missing, strict=True)
        tables.append(np.array([(larger.index(mask | bit), half // bit) for mask, bit in pairs]))
    return tables


@kernel
def _trace_out(larger: Array, sources: Array, marginals: Array) -> None:
    for row in range(len(larger)):
        for k in range(len(sources)):
            _trace_out_qubit(larger[row, sources[k, 0]], sources[k, 1], marginals[row, k])


@step
def _trace_out_qubit(matrix: Array, bit: int, out: Array) -> None:
    for i in range(len(out)):
        row = i + (i & -bit)  # With a zero put in at the qubit's place.
        for j in range(len(out)):
            column = j + (j & -bit)
            out[i, j] = matrix[row, column] + matrix[row + bit, column + bit]


@kernel
def _share_equally(targets: Array, tables: Sites, parts: Array) -> None:
    sites = by_reference(tables)
    for row in range(len(targets)):
        shared = parts[row, 0]
        set_multiple(shared, 1.0, targets[row])
        share_among_sites(shared, sites)
        for site in range(parts.shape[1] - 1, -1, -1):
            set_multiple(parts[row, site], 1.0, shared)
            remove_partial_trace(parts[row, site], sites, site)
