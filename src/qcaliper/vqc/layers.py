"""A layer of the ansatz on real state vectors, one in each lane, four qubits to a pass.

A rotation is applied as (a − t·b, b + t·a) with t the tangent of half its angle, which takes one
fused operation for each amplitude. The cosines are put back together, in the layer's last pass.
"""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qcaliper.kernels.jit import step
from qcaliper.quantum.types import Array

QUBITS_PER_PASS = 4
TILE = 2**QUBITS_PER_PASS
_SCALE = QUBITS_PER_PASS  # Its place after a pass's tangents.
_LEAST_SCALE = 1e-100  # Any smaller product of cosines is put back at once, before it overflows.


class Passes(NamedTuple):
    """A pass reads and writes amplitudes in 4×4 tiles that differ only in its four qubits."""

    tiles: NDArray[np.uint32]  # For each pass, their places in that order.
    entangled: NDArray[np.uint32]  # Where the first pass's amplitudes are before the CX chain.
    qubits: NDArray[np.intp]  # For each pass, those that it turns; −1 where it need not.


@step
def place(state: Any) -> Any:
    """Where a basis state's amplitude is kept. Gaps of zeros keep a tile out of one cache set."""
    return state + (state >> 8 << 2)


@functools.lru_cache(maxsize=4)
def passes_for(n_qubits: int) -> Passes:
    """Fewer than four qubits are padded with idle ones."""
    width = max(n_qubits, QUBITS_PER_PASS)
    states, tiles, qubits = np.arange(2**width, dtype=np.uint32), [], []
    for first in range(0, n_qubits, QUBITS_PER_PASS):
        low = min(first, width - QUBITS_PER_PASS)
        tiles.append(states.reshape(-1, TILE, 2**low).swapaxes(1, 2).reshape(-1, 4, 4))
        own = low + np.arange(QUBITS_PER_PASS)
        qubits.append(np.where((first <= own) & (own < n_qubits), own, -1))
    # The chain adds to each bit what its lower neighbour held before.
    sources = np.argsort(states ^ (states << 1) % 2**n_qubits).astype(np.uint32)
    return Passes(
        place(np.array(tiles)), place(sources).reshape(-1, 4, 4), np.array(qubits, np.intp)
    )


@step
def prepare_turns(weights: Array, passes: Passes, counts: Array, turns: Array) -> None:
    """For each layer and each of its `counts` passes, four tangents and a scale."""
    for layer in range(len(weights)):
        owed = 1.0
        for index in range(counts[layer]):
            turn = turns[layer, index]
            for k in range(QUBITS_PER_PASS):
                qubit = passes.qubits[index, k]
                half = 0.5 * weights[layer, qubit] if qubit >= 0 else 0.0
                turn[k] = math.tan(half)
                owed *= math.cos(half)
            is_due = index == counts[layer] - 1 or abs(owed) < _LEAST_SCALE
            turn[_SCALE], owed = (owed, 1.0) if is_due else (1.0, owed)


@step
def turn_four(source: Any, reads: Any, target: Any, writes: Any, turn: Array, sign: float) -> None:
    """One pass, or with a sign of −1 its inverse."""
    first, second, third, fourth = sign * turn[0], sign * turn[1], sign * turn[2], sign * turn[3]
    scale = turn[_SCALE]
    for at in range(len(reads)):
        a = _turn_two(_load(source, reads, at, 0), first, second)
        b = _turn_two(_load(source, reads, at, 1), first, second)
        c = _turn_two(_load(source, reads, at, 2), first, second)
        d = _turn_two(_load(source, reads, at, 3), first, second)
        _store(target, writes, at, 0, _turn_two((a[0], b[0], c[0], d[0]), third, fourth), scale)
        _store(target, writes, at, 1, _turn_two((a[1], b[1], c[1], d[1]), third, fourth), scale)
        _store(target, writes, at, 2, _turn_two((a[2], b[2], c[2], d[2]), third, fourth), scale)
        _store(target, writes, at, 3, _turn_two((a[3], b[3], c[3], d[3]), third, fourth), scale)


@step
def _turn_two(amplitudes: Any, low: float, high: float) -> Any:
    a, b, c, d = amplitudes
    a, b, c, d = a - low * b, b + low * a, c - low * d, d + low * c
    return a - high * c, b - high * d, c + high * a, d + high * b


@step
def _load(source: Any, reads: Any, tile: int, row: int) -> Any:
    a, b = source[reads[tile, row, 0]], source[reads[tile, row, 1]]
    return a, b, source[reads[tile, row, 2]], source[reads[tile, row, 3]]


@step
def _store(target: Any, writes: Any, tile: int, column: int, values: Any, scale: float) -> None:
    for row in range(4):
        target[writes[tile, row, column]] = values[row] if scale == 1.0 else scale * values[row]
