"""The semidefinite program of the cheapest `Splitting`, solved by SCS.

SCS gets the dual: maximise Tr HJ, with Tr ω = 1 and ω⊗1/2 ± (H − 1_i⊗K_i) ⪰ 0 at each output
site i. If partial transposes are allowed, they must be positive too. The multipliers are the maps.
"""

import functools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp
import scs

from qcaliper.kernels.packed import pack, unpack
from qcaliper.quantum.matrices import add_split, nontrivial_part, positive_part, transpose_second
from qcaliper.quantum.types import Array, Dims
from qcaliper.wasserstein.gates.covers import Splitting

# SCS holds Ctrl-C, and looks for it every 25 iterations. So a slice ends just after a look.
ITERATIONS_PER_SLICE = 51
_INTERRUPTED = -5


class Iterate(NamedTuple):
    splitting: Splitting  # Exactly feasible.
    optimum: float  # An estimate of what the best splitting would prove.


def splittings(
    difference: Array, dims: Dims, sites: tuple[int, ...], *, transposes: bool
) -> Iterator[Iterate]:
    """Ever better splittings of the map with this Choi matrix, for as long as they are wanted."""
    size, scale = math.prod(dims), float(np.linalg.norm(difference)) / math.prod(dims)
    constraints, coordinates = _constraints(dims, transposes), _coordinates(size**2)
    cones = (constraints.shape[0] - 1) // size**4
    objective, bounds = np.zeros(constraints.shape[1]), np.zeros(constraints.shape[0])
    objective[: size**4], bounds[0] = -coordinates @ pack(difference / scale).ravel(), size
    solver = scs.SCS(
        {"A": constraints, "b": bounds, "c": objective},
        {"z": 1, "cs": [size**2] * cones},
        eps_abs=1e-12,
        eps_rel=1e-12,
        max_iters=ITERATIONS_PER_SLICE,
        verbose=False,
    )
    while True:
        answer = solver.solve()
        if answer["info"]["status_val"] == _INTERRUPTED:  # SCS has caught the signal.
            raise KeyboardInterrupt
        if not np.isfinite(answer["y"]).all():
            return
        multipliers = answer["y"][1:].reshape(cones, -1) @ coordinates * scale
        maps = unpack(multipliers.reshape(-1, len(dims), 2, size**2, size**2))
        splitting = Splitting(sites, maps[0], maps[1] if transposes else maps[0, :0])
        optimum = -answer["info"]["pobj"] * scale / size
        yield Iterate(_made_exact(splitting, difference, dims), optimum)


def _made_exact(splitting: Splitting, difference: Array, dims: Dims) -> Splitting:
    """Add the positive and the negative part of each residual to A_i and to B_i."""
    maps, n = splitting.maps, len(dims)
    parts = maps[:, 0] - maps[:, 1]
    exact = np.array([nontrivial_part(part, dims * 2, n + i) for i, part in enumerate(parts)])
    add_split(exact, difference - exact.sum(axis=0), dims * 2)
    raised = positive_part(residuals := exact - parts)
    positive = splitting.positive + np.stack([raised, raised - residuals], axis=1)
    return Splitting(splitting.sites, positive, splitting.transposed)


@functools.lru_cache(maxsize=8)
def _constraints(dims: Dims, transposes: bool) -> Any:
    """The variables are H, each K_i and ω. The rows are Tr ω, and then the cones."""
    size = math.prod(dims)
    order = np.arange(size**4).reshape(size**2, size**2)
    views = [order, transpose_second(order, (size, size))] if transposes else [order]
    embeddings = [
        _embedding(size * math.prod(dims[:i]), d, math.prod(dims[i + 1 :]))
        for i, d in enumerate(dims)
    ]
    trace = sp.csr_array(np.eye(size).reshape(1, -1)) @ _coordinates(size).T
    rows: list[list[Any]] = [[None] * (len(dims) + 1) + [trace]]
    for view in views:
        cone = _coordinates(size**2) @ sp.eye_array(size**4, format="csr")[view.ravel()]
        for site, embedding in enumerate(embeddings):
            for sign in (1, -1):
                terms = [-sign * cone @ embedding if i == site else None for i in range(len(dims))]
                own, state = sign * cone @ _coordinates(size**2).T, cone @ _embedding(size, size, 1)
                rows.append([own, *terms, -state / 2])
    matrix = sp.csc_matrix(sp.block_array(rows))
    matrix.data[np.abs(matrix.data) < 1e-12] = 0
    matrix.eliminate_zeros()
    return matrix


def _embedding(before: int, levels: int, after: int) -> Any:
    """From the coordinates of a matrix to the packed one with an identity in its middle."""
    kets = (
        sp.kron(sp.kron(sp.eye_array(before), ket[:, None]), sp.eye_array(after))
        for ket in np.eye(levels)
    )
    return sum(sp.kron(ket, ket) for ket in kets) @ _coordinates(before * after).T


@functools.lru_cache(maxsize=16)
def _coordinates(size: int) -> Any:
    """The orthogonal map from a packed matrix to the layout of SCS's complex cone."""
    entries, half = [], math.sqrt(0.5)
    for j in range(size):
        entries.append([(j * size + j, 1.0)])
        for i in range(j + 1, size):
            entries += [[(i * size + j, half), (j * size + i, sign * half)] for sign in (1, -1)]
    listed = [(row, *entry) for row, pairs in enumerate(entries) for entry in pairs]
    rows, columns, values = zip(*listed, strict=True)
    return sp.csr_array((values, (rows, columns)))
