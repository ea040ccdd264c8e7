"""The symmetries of a problem that make its matrices real, or block diagonal.

Take a partition of the basis states such that the target joins no two sectors, and a partial trace
adds up only entries that all lie within sectors or all between them. Zeroing the entries between
sectors then keeps a solution feasible, and cannot raise a trace norm or a spectral width. So the
solver need only hold the diagonal blocks. A parity or a number of excitations gives such a
partition. Likewise, a real target has a real solution.

Entries far below the tolerance, such as round-off, do not count against a symmetry. The most that
they could cost is added to the upper bound.
"""

import functools
import math
from typing import NamedTuple, Self

import numpy as np

from qcaliper.quantum.matrices import same_level_entries
from qcaliper.quantum.types import Array, Dims

# What the entries that are left out may cost. The cap keeps the norm of a target 1 to round-off,
# which the projection for a Lipschitz constant relies on.
_SHARE_OF_TOL, _MOST_NEGLECTED = 0.01, 1e-8
_SMALLEST_WORTH_REDUCING = 16


class Sectors(NamedTuple):
    """A partition of the basis states, such that no matrix of the problem joins two sectors."""

    dims: Dims
    labels: tuple[int, ...]  # For each basis state, the first one in its sector.
    is_real: bool

    @classmethod
    def whole(cls, dims: Dims) -> Self:
        return cls(dims, (0,) * math.prod(dims), False)

    @property
    def blocks(self) -> Array:
        """The basis states of each block, padded with −1. Small sectors share a block."""
        return _packed_into_blocks(self.labels)

    def reduced(self, packed: Array) -> Array:
        """A row of flattened blocks for each of a stack of packed matrices."""
        if self.is_real:
            packed = 0.5 * (packed + packed.swapaxes(1, 2))
        if any(self.labels):
            rows, columns, is_held = self.entries()
            packed = np.ascontiguousarray(packed[:, rows, columns] * is_held)
        return packed.reshape(len(packed), math.prod(packed.shape[1:]))

    def expanded(self, blocks: Array) -> Array:
        """The whole matrices, from a last axis of flattened blocks."""
        leading, size = blocks.shape[:-1], len(self.labels)
        if not any(self.labels):
            return blocks.reshape(*leading, size, size)
        rows, columns, is_held = self.entries()
        packed = np.zeros((*leading, size, size))
        packed[..., rows[is_held], columns[is_held]] = blocks[..., is_held.ravel()]
        return packed

    def neglected_costs(self, packed: Array) -> Array:
        """For each matrix, a bound on the W1 norm of what its blocks leave out: n·T ≤ n√D‖·‖₂/2."""
        if self == Sectors.whole(self.dims):
            return np.zeros(len(packed))
        kept = self.expanded(self.reduced(packed))
        norms = np.linalg.norm(packed - kept, axis=(1, 2))
        return len(self.dims) * math.sqrt(len(self.labels)) / 2 * norms

    def entries(self) -> tuple[Array, Array, Array]:
        """For each entry of the blocks, its row, its column, and whether they share a sector."""
        rows, columns = np.broadcast_arrays(self.blocks[:, :, None], self.blocks[:, None])
        labels = np.array(self.labels)
        return rows, columns, (labels[rows] == labels[columns]) & (rows >= 0) & (columns >= 0)


def common_sectors(targets: Array, dims: Dims, tol: float) -> Sectors:
    """The finest sectors that suit every one of a stack of normalised, packed targets."""
    if math.prod(dims) < _SMALLEST_WORTH_REDUCING:
        return Sectors.whole(dims)
    is_coupled, is_real = _patterns(targets, dims, tol)
    return _finest(is_coupled.any(axis=0).tobytes(), bool(is_real.all()), dims)


def rows_by_sectors(targets: Array, dims: Dims, tol: float) -> dict[Sectors, list[int]]:
    """The targets in groups, each with the sectors that it would have alone."""
    if math.prod(dims) < _SMALLEST_WORTH_REDUCING:
        return {Sectors.whole(dims): list(range(len(targets)))}
    groups: dict[Sectors, list[int]] = {}
    for row, (is_coupled, is_real) in enumerate(zip(*_patterns(targets, dims, tol), strict=True)):
        groups.setdefault(_finest(is_coupled.tobytes(), bool(is_real), dims), []).append(row)
    return groups


def _patterns(targets: Array, dims: Dims, tol: float) -> tuple[Array, Array]:
    """Which entries are too large to leave out, and which targets are as good as real."""
    # From the largest entry to the Frobenius norm is a factor D, and on to W1 at most n√D.
    negligible = min(_SHARE_OF_TOL * tol, _MOST_NEGLECTED) / (len(dims) * math.prod(dims) ** 1.5)
    imaginary = np.abs(targets - targets.swapaxes(1, 2)).max(axis=(1, 2), initial=0)
    return np.abs(targets) > negligible, imaginary <= negligible


@functools.lru_cache(maxsize=16)
def _finest(pattern: bytes, is_real: bool, dims: Dims) -> Sectors:
    """Join the coupled states, and then those that a partial trace would couple, until settled."""
    size = math.prod(dims)
    is_coupled, labels = np.frombuffer(pattern, bool).reshape(size, size), np.arange(size)
    is_joined = is_coupled | is_coupled.T | np.eye(size, dtype=bool)
    while True:
        for site in range(len(dims)):
            runs = same_level_entries(is_joined, dims, site)
            runs |= runs.any(axis=0)
        lowest = np.where(is_joined, labels, size).min(axis=1)
        if np.array_equal(lowest, labels) or not lowest.any():
            return Sectors(dims, tuple(lowest.tolist()), is_real)
        labels = lowest[lowest]
        is_joined |= labels[:, None] == labels


@functools.lru_cache(maxsize=64)
def _packed_into_blocks(labels: tuple[int, ...]) -> Array:
    """Largest first, each sector goes into the first block that has room for it."""
    sectors: dict[int, list[int]] = {}
    for state, label in enumerate(labels):
        sectors.setdefault(label, []).append(state)
    size = max(map(len, sectors.values()))
    blocks, filled = np.full((len(sectors), size), -1), np.zeros(len(sectors), int)
    for states in sorted(sectors.values(), key=len, reverse=True):
        block = np.argmax(filled + len(states) <= size)
        blocks[block, filled[block] : filled[block] + len(states)] = states
        filled[block] += len(states)
    return blocks[filled > 0]
