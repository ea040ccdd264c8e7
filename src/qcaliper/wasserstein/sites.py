"""The linear constraints of the W1 problem, on the flattened blocks of packed matrices.

Tracing out a site touches only the entries whose row and column agree on that site. They fall into
runs of d entries, one for each level of the site, and every map here acts on those runs.
"""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qcaliper.kernels.jit import step
from qcaliper.wasserstein.sectors import Sectors


class Sites(NamedTuple):
    """Index tables for one choice of sectors."""

    dims: NDArray[np.intp]
    runs: NDArray[np.uint32]  # The places of each run's entries, for one site after another.
    site_starts: NDArray[np.intp]  # Where each site's runs begin.
    shares: NDArray[np.float64]  # One over the number of sites that a basis operator acts on.


@functools.lru_cache(maxsize=16)
def site_tables(sectors: Sectors) -> Sites:
    """Build the tables. They are shared between threads, and never written to."""
    dims, blocks = sectors.dims, sectors.blocks
    rows, columns, is_held = sectors.entries()
    place, size = np.empty(math.prod(dims), np.uint32), blocks.shape[1]
    place[blocks[blocks >= 0]] = np.flatnonzero(blocks >= 0)
    runs, support = [], np.zeros(is_held.shape)
    for site, d in enumerate(dims):
        stride = math.prod(dims[site + 1 :])
        is_ground = blocks // stride % d == 0
        starts_run = is_held & is_ground[:, :, None] & is_ground[:, None]
        row, column = (
            place[first[starts_run, None] + stride * np.arange(d)] for first in (rows, columns)
        )
        runs.append((row * size + column % size).ravel())
        support += is_held & ~starts_run
    return Sites(
        dims=np.array(dims, np.intp),
        runs=np.concatenate(runs),
        site_starts=np.cumsum([0, *map(len, runs)], dtype=np.intp),
        shares=np.divide(1, support, out=support, where=support > 0).ravel(),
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
    runs = sites.runs[sites.site_starts[site] : sites.site_starts[site + 1]]
    levels = sites.dims[site]
    if levels == 2:  # Loops over two levels would cost more than their arithmetic.
        for run in range(len(runs) // 2):
            zero, one = runs[2 * run], runs[2 * run + 1]
            overlap = first * matrix[zero] + rest * matrix[one]
            matrix[zero] -= first * overlap
            matrix[one] -= rest * overlap
        return
    for start in range(0, len(runs), levels):
        zero, others = runs[start], runs[start + 1 : start + levels]
        overlap = first * matrix[zero]
        for place in others:
            overlap += rest * matrix[place]
        matrix[zero] -= first * overlap
        for place in others:
            matrix[place] -= rest * overlap
