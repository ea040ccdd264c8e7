"""The spectra behind the cheap bounds on W1, for stacks of packed differences of states."""

import itertools
import math

import numpy as np

from qcaliper.kernels.jit import kernel
from qcaliper.kernels.reference import by_reference
from qcaliper.kernels.stacks import spectra_of
from qcaliper.kernels.vectors import set_multiple
from qcaliper.quantum.types import Array, Dims
from qcaliper.wasserstein.sites import Sites, remove_partial_trace, share_among_sites, site_tables


def marginal_spectra(targets: Array, qubits: int) -> dict[tuple[int, ...], Array]:
    """The unsorted eigenvalues on every non-empty set of qubits."""
    marginals = {tuple(range(qubits)): targets}
    spectra: dict[tuple[int, ...], Array] = {}
    for size in range(qubits, 0, -1):
        spectra |= zip(marginals, spectra_of(np.array(list(marginals.values()))), strict=True)
        subsets = itertools.combinations(range(qubits), size - 1) if size > 1 else []
        marginals = {subset: _from_a_superset(subset, marginals) for subset in subsets}
    return spectra


def equal_share_spectra(targets: Array, dims: Dims) -> Array:
    """Of the parts that share each Pauli term equally among its sites, as (count, n, D).

    That is the decomposition of least Frobenius norm, from which the solver starts.
    """
    count, size = len(targets), math.prod(dims)
    parts = np.empty((count, len(dims), size**2))
    _share_equally(targets.reshape(count, size**2), site_tables(dims), parts)
    return spectra_of(parts.reshape(count, len(dims), size, size))


def _from_a_superset(subset: tuple[int, ...], marginals: dict[tuple[int, ...], Array]) -> Array:
    """Trace out the lowest missing qubit, whose place in the superset is its own number."""
    site = next(site for site in itertools.count() if site not in subset)
    larger = marginals[tuple(sorted((*subset, site)))]
    count, size = len(larger), larger.shape[-1] // 2
    tensor = larger.reshape(count, *(2**site, 2, size >> site) * 2)
    return (tensor[:, :, 0, :, :, 0] + tensor[:, :, 1, :, :, 1]).reshape(count, size, size)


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
