"""Simulation by state vector, for any feature map and any diagonal observables.

The samples are encoded once. The ansatz is real, so the real and the imaginary part of a state go
through it separately, and their expectations add.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from qcaliper.kernels.jit import kernel, step
from qcaliper.kernels.lane_arrays import lane_array, lanes, prefetch
from qcaliper.kernels.lanes import zero_like
from qcaliper.kernels.reference import by_reference
from qcaliper.quantum.types import Array
from qcaliper.vqc.circuit import Circuit
from qcaliper.vqc.encodings import ry_states, zz_states
from qcaliper.vqc.lane_tables import LANES, Readings, group_count, put_rows
from qcaliper.vqc.layers import (
    QUBITS_PER_PASS,
    TILE,
    Passes,
    passes_for,
    place,
    prepare_turns,
    turn_four,
)

_AMPLITUDES_ENCODED_AT_ONCE = 2**15
_TILES_PER_BLOCK = 16


class _Memory(NamedTuple):
    passes: Passes
    pass_counts: Array  # By layer. In the last, only the qubits that are read need turning.
    reads_qubit_zero: bool  # Whether its Z is the only observable.
    encoded: Array  # By group, part and basis state.
    diagonals: Array
    turns: Array
    vectors: Array  # The state and the costate, each in two buffers that the layers alternate.
    readings: Array
    slopes: Array


def bytes_per_sample(circuit: Circuit) -> int:
    return 8 * _parts(circuit) * 2 ** max(circuit.n_qubits, QUBITS_PER_PASS)


class Statevector:
    """A `Simulator` of the observables `diagonals`, which are on the lowest `heard` qubits."""

    def __init__(self, circuit: Circuit, angles: Array, diagonals: Array, heard: int) -> None:
        passes = passes_for(circuit.n_qubits)
        places = place(np.arange(passes.entangled.size))
        size, self._readings = places[-1] + 1, Readings(len(diagonals), len(angles))
        spaced = np.zeros((len(diagonals), size))
        spaced[:, places] = np.tile(diagonals, len(places) // diagonals.shape[1])
        self._memory = _Memory(
            passes=passes,
            pass_counts=np.array(
                [len(passes.tiles)] * circuit.reps + [-(-heard // QUBITS_PER_PASS)]
            ),
            reads_qubit_zero=np.array_equal(diagonals, [[1, -1]]),
            encoded=_encoded(circuit, angles, size),
            diagonals=spaced,
            turns=np.zeros((circuit.reps + 1, len(passes.tiles), QUBITS_PER_PASS + 1)),
            vectors=lane_array((2, 2, size + 1), np.float64),
            readings=self._readings.lanes,
            slopes=lane_array(circuit.weight_shape, np.float64),
        )

    def expectations(self, weights: Array) -> Array:
        _measure(self._memory, weights)
        return self._readings.table

    def gradient(self, weights: Array, factors: Array) -> Array:
        self._readings.table[:], self._memory.slopes[:] = factors, 0
        _differentiate(self._memory, weights)
        return self._memory.slopes.sum(axis=-1)


def _parts(circuit: Circuit) -> int:
    return 2 if circuit.feature_map == "zz" else 1


def _encoded(circuit: Circuit, angles: Array, size: int) -> Array:
    encoded = lane_array((group_count(len(angles)), _parts(circuit), size), np.float64)
    encode = zz_states if circuit.feature_map == "zz" else ry_states
    groups = max(_AMPLITUDES_ENCODED_AT_ONCE // (size * LANES), 1)
    for first in range(0, len(encoded), groups):
        states = encode(angles[first * LANES : (first + groups) * LANES])
        parts = states.view(float).reshape(*states.shape, -1).swapaxes(1, 2)
        spaced = np.zeros((*parts.shape[:2], size))
        spaced[..., place(np.arange(states.shape[1]))] = parts
        put_rows(encoded[first : first + groups], spaced)
    return encoded


@kernel
def _measure(state: _Memory, weights: Array) -> None:
    memory, readings = by_reference(state), lanes(state.readings)
    layers = len(weights) - state.reads_qubit_zero
    prepare_turns(weights, state.passes, state.pass_counts, state.turns)
    for group in range(len(state.encoded)):
        for part in range(state.encoded.shape[1]):
            vector = _run_layers(memory, lanes(state.encoded)[group, part], layers)
            for k in range(len(state.diagonals)):
                if state.reads_qubit_zero:
                    share = _z_after_last_layer(vector, state.passes.entangled, weights[-1, 0])
                else:
                    share = _expectation(vector, state.diagonals[k])
                readings[k, group] = readings[k, group] + share if part else share


@kernel
def _differentiate(state: _Memory, weights: Array) -> None:
    """The adjoint method: the state and the observable's image of it go back through the layers."""
    memory, vectors, last = by_reference(state), lanes(state.vectors), len(weights) - 1
    prepare_turns(weights, state.passes, state.pass_counts, state.turns)
    for group in range(len(state.encoded)):
        for part in range(state.encoded.shape[1]):
            vector = _run_layers(memory, lanes(state.encoded)[group, part], len(weights))
            _apply_observables(memory, group, vector, vectors[1, last % 2])
            for layer in range(last, -1, -1):
                _add_slopes(memory, layer, vectors[0, layer % 2], vectors[1, layer % 2])
                if layer:
                    _undo_layer(memory, layer, vectors[0])
                    _undo_layer(memory, layer, vectors[1])


@step
def _run_layers(memory: _Memory, source: Any, count: int) -> Any:
    """The first two passes stay within blocks of 256 amplitudes, which fit the nearest cache."""
    tiles, buffers = memory.passes.tiles, lanes(memory.vectors)[0]
    for layer in range(count):
        target, turns, passes = buffers[layer % 2], memory.turns[layer], memory.pass_counts[layer]
        reads = memory.passes.entangled if layer else tiles[0]
        for start in range(0, len(reads), _TILES_PER_BLOCK):
            block = slice(start, start + _TILES_PER_BLOCK)
            _first_pass(source, reads[block], target, tiles[0][block], turns[0], layer == 0)
            if passes > 1:
                turn_four(target, tiles[1][block], target, tiles[1][block], turns[1], 1.0)
        for k in range(2, passes):
            turn_four(target, tiles[k], target, tiles[k], turns[k], 1.0)
        source = target
    return source


@step
def _first_pass(
    source: Any, reads: Array, target: Any, writes: Array, turn: Array, is_encoded: bool
) -> None:
    """Encoded states come from main memory, so the next block is fetched as this one is turned."""
    for tile in range(len(reads)):
        ahead = reads[tile, 0, 0] + place(_TILES_PER_BLOCK * TILE)
        for k in range(TILE if is_encoded else 0):
            prefetch(source, ahead + k)
        turn_four(source, reads[tile : tile + 1], target, writes[tile : tile + 1], turn, 1.0)


@step
def _undo_layer(memory: _Memory, layer: int, buffers: Any) -> None:
    tiles, own = memory.passes.tiles, buffers[layer % 2]
    for k in range(memory.pass_counts[layer] - 1, -1, -1):
        target, writes = (own, tiles[k]) if k else (buffers[1 - layer % 2], memory.passes.entangled)
        turn_four(own, tiles[k], target, writes, memory.turns[layer, k], -1.0)


@step
def _z_after_last_layer(vector: Any, sources: Any, angle: float) -> Any:
    """⟨Z⟩ of qubit 0 needs only its own last rotation, which is applied to the observable."""
    z0 = z1 = z2 = z3 = x0 = x1 = zero_like(vector[0])
    for tile in sources:
        for row in tile:
            a, b, c, d = vector[row[0]], vector[row[1]], vector[row[2]], vector[row[3]]
            z0, z1, z2, z3 = z0 + a * a, z1 + b * b, z2 + c * c, z3 + d * d
            x0, x1 = x0 + a * b, x1 + c * d
    return math.cos(angle) * (z0 - z1 + z2 - z3) - 2 * math.sin(angle) * (x0 + x1)


@step
def _expectation(vector: Any, diagonal: Array) -> Any:
    a = b = c = d = zero_like(vector[0])  # Four sums, to hide the latency of one.
    for i in range(0, len(diagonal), 4):
        a += diagonal[i] * vector[i] * vector[i]
        b += diagonal[i + 1] * vector[i + 1] * vector[i + 1]
        c += diagonal[i + 2] * vector[i + 2] * vector[i + 2]
        d += diagonal[i + 3] * vector[i + 3] * vector[i + 3]
    return (a + b) + (c + d)


@step
def _apply_observables(memory: _Memory, group: int, vector: Any, out: Any) -> None:
    factors, diagonals = lanes(memory.readings), memory.diagonals
    for i in range(diagonals.shape[1]):
        entry = zero_like(vector[i])
        for k in range(len(diagonals)):
            entry += diagonals[k, i] * factors[k, group]
        out[i] = entry * vector[i]


@step
def _add_slopes(memory: _Memory, layer: int, vector: Any, costate: Any) -> None:
    """A layer's rotations commute, so each one's generator can act after them all."""
    slopes = lanes(memory.slopes)
    for qubit in range(memory.slopes.shape[1]):
        bit, apart = 1 << qubit, place(1 << qubit)
        rising = falling = zero_like(vector[0])
        for pair in range(memory.passes.entangled.size // 2):
            zero = place(pair + (pair & -bit))
            rising += costate[zero + apart] * vector[zero]
            falling += costate[zero] * vector[zero + apart]
        slopes[layer, qubit] += rising - falling
