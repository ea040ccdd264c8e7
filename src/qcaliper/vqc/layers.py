"""A layer of the ansatz on real state vectors, one in each lane, four qubits to a pass.

A rotation is applied as (a − t·b, b + t·a) with t the tangent of half its angle, which takes one
fused operation for each amplitude. The four cosines are put back together at the end of the pass.
"""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qcaliper.kernels.jit import step
from qcaliper.quantum.types import Array

QUBITS_PER_PASS = 4
_TILE = 2**QUBITS_PER_PASS
_SCALE = QUBITS_PER_PASS  # Its place after a pass's tangents.


class Passes(NamedTuple):
    """A pass reads and writes amplitudes in 4×4 tiles that differ only in its four qubits."""

    tiles: NDArray[np.uint32]  # For each pass, the basis states in that order.
    entangled: NDArray[np.uint32]  # Where the first pass's amplitudes are before the CX chain.
    qubits: NDArray[np.intp]  # For each pass, those that it turns; −1 where it need not.


@functools.lru_cache(maxsize=4)
def passes_for(n_qubits: int) -> Passes:
    """Fewer than four qubits are padded with idle ones."""
    width = max(n_qubits, QUBITS_PER_PASS)
    states, tiles, qubits = np.arange(2**width, dtype=np.uint32), [], []
    for first in range(0, n_qubits, QUBITS_PER_PASS):
        low = min(first, width - QUBITS_PER_PASS)
        tiles.append(states.reshape(-1, _TILE, 2**low).swapaxes(1, 2).reshape(-1, 4, 4))
        own = low + np.arange(QUBITS_PER_PASS)
        qubits.append(np.where((first <= own) & (own < n_qubits), own, -1))
    # The chain adds to each bit what its lower neighbour held before.
    sources = np.argsort(states ^ (states << 1) % 2**n_qubits).astype(np.uint32)
    return Passes(np.array(tiles), sources.reshape(-1, 4, 4), np.array(qubits, np.intp))


@step
def prepare_turns(weights: Array, passes: Passes, turns: Array) -> None:
    """For each layer and pass, four tangents and the product of the cosines."""
    for layer in range(len(weights)):
        for index in range(len(passes.qubits)):
            turn = turns[layer, index]
            turn[_SCALE] = 1.0
            for k in range(QUBITS_PER_PASS):
                qubit = passes.qubits[index, k]
                half = 0.5 * weights[layer, qubit] if qubit >= 0 else 0.0
                turn[k] = math.tan(half)
                turn[_SCALE] *= math.cos(half)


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
        target[writes[tile, row, column]] = scale * values[row]
