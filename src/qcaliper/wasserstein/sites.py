"""The linear constraints of the W1 problem, on flattened packed matrices.

Tracing out a site touches only the entries whose row and column agree on that site. They fall into
runs of d entries, one for each level of the site, and every map here acts on those runs.
"""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qcaliper.kernels.jit import step


class Sites(NamedTuple):
    """Index tables for one list of local dimensions."""

    dims: NDArray[np.intp]
    strides: NDArray[np.uint32]  # Between the entries of a run.
    run_starts: NDArray[np.uint32]  # Of all sites, one after another.
    site_starts: NDArray[np.intp]  # Where each site's runs begin in `run_starts`.
    shares: NDArray[np.float64]  # One over the number of sites that a basis operator acts on.


@functools.lru_cache(maxsize=8)
def site_tables(dims: tuple[int, ...]) -> Sites:
    """Build the tables. They are shared between threads, and never written to."""
    size = math.prod(dims)
    levels = np.indices(dims).reshape(len(dims), size)
    run_starts, support = [], np.zeros((size, size))
    for level in levels:
        identity_here = np.outer(level == 0, level == 0)
        run_starts.append(np.flatnonzero(identity_here).astype(np.uint32))
        support += ~identity_here
    support[0, 0] = np.inf
    return Sites(
        dims=np.array(dims, np.intp),
        strides=(size // np.cumprod(dims) * (size + 1)).astype(np.uint32),
        run_starts=np.concatenate(run_starts),
        site_starts=np.cumsum([0, *map(len, run_starts)], dtype=np.intp),
        shares=1 / support.ravel(),
    )


@step
def remove_partial_trace(matrix: NDArray[Any], sites: Sites, site: int) -> None:
    """Project onto the matrices whose trace over `site` is zero."""
    uniform = math.sqrt(1 / sites.dims[site])
    _subtract_component(matrix, sites, site, uniform, uniform)


@step
def share_among_sites(matrix: NDArray[Any], sites: Sites) -> None:
    """Divide each term in a product operator basis by the number of sites that it acts on."""
    _swap_basis(matrix, sites)
    for i in range(len(matrix)):
        matrix[i] *= sites.shares[i]
    _swap_basis(matrix, sites)


@step
def _swap_basis(matrix: NDArray[Any], sites: Sites) -> None:
    """Reflect each site's identity onto |0><0|, and so back again if applied twice."""
    for site in range(len(sites.dims)):
        uniform = math.sqrt(1 / sites.dims[site])
        length = math.sqrt(1 - uniform)
        _subtract_component(matrix, sites, site, -length, uniform / length)


@step
def _subtract_component(
    matrix: NDArray[Any], sites: Sites, site: int, first: float, rest: float
) -> None:
    """Replace each run x by x - (u . x) u, where u = (first, rest, ..., rest)."""
    starts = sites.run_starts[sites.site_starts[site] : sites.site_starts[site + 1]]
    levels, stride = sites.dims[site], sites.strides[site]
    if levels == 2:  # Loops over two levels would cost more than their arithmetic.
        for start in starts:
            overlap = first * matrix[start] + rest * matrix[start + stride]
            matrix[start] -= first * overlap
            matrix[start + stride] -= rest * overlap
        return
    for start in starts:
        overlap = first * matrix[start]
        for level in range(1, levels):
            overlap += rest * matrix[start + level * stride]
        matrix[start] -= first * overlap
        for level in range(1, levels):
            matrix[start + level * stride] -= rest * overlap
