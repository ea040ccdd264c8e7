"""Simulation by state vector, for any feature map and any diagonal observables.

The samples are encoded once. The ansatz is real, so the real and the imaginary part of a state go
through it separately, and their expectations add.
"""

from typing import Any, NamedTuple

import numpy as np

from qcaliper.kernels.jit import kernel, step
from qcaliper.kernels.lane_arrays import lane_array, lanes
from qcaliper.kernels.lanes import zero_like
from qcaliper.kernels.reference import by_reference
from qcaliper.quantum.types import Array
from qcaliper.vqc.circuit import Circuit
from qcaliper.vqc.encodings import ry_states, zz_states
from qcaliper.vqc.lane_tables import LANES, Readings, group_count, put_rows
from qcaliper.vqc.layers import QUBITS_PER_PASS, Passes, passes_for, prepare_turns, turn_four

_AMPLITUDES_ENCODED_AT_ONCE = 2**15


class _Memory(NamedTuple):
    passes: Passes
    last_passes: int  # In the last layer, only the qubits that are read need turning.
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
        size, self._readings = passes.entangled.size, Readings(len(diagonals), len(angles))
        self._memory = _Memory(
            passes=passes,
            last_passes=-(-heard // QUBITS_PER_PASS),
            encoded=_encoded(circuit, angles, size),
            diagonals=np.tile(diagonals, size // diagonals.shape[1]).astype(float),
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
        put_rows(encoded[first : first + groups, :, : states.shape[1]], parts)
    return encoded


@kernel
def _measure(state: _Memory, weights: Array) -> None:
    memory, readings = by_reference(state), lanes(state.readings)
    prepare_turns(weights, state.passes, state.turns)
    for group in range(len(state.encoded)):
        for part in range(state.encoded.shape[1]):
            vector = _run_ansatz(memory, lanes(state.encoded)[group, part])
            for k in range(len(state.diagonals)):
                share = _expectation(vector, state.diagonals[k])
                readings[k, group] = readings[k, group] + share if part else share


@kernel
def _differentiate(state: _Memory, weights: Array) -> None:
    """The adjoint method: the state and the observable's image of it go back through the layers."""
    memory, vectors, last = by_reference(state), lanes(state.vectors), len(weights) - 1
    prepare_turns(weights, state.passes, state.turns)
    for group in range(len(state.encoded)):
        for part in range(state.encoded.shape[1]):
            vector = _run_ansatz(memory, lanes(state.encoded)[group, part])
            _apply_observables(memory, group, vector, vectors[1, last % 2])
            for layer in range(last, -1, -1):
                _add_slopes(memory, layer, vectors[0, layer % 2], vectors[1, layer % 2])
                if layer:
                    _undo_layer(memory, layer, vectors[0])
                    _undo_layer(memory, layer, vectors[1])


@step
def _run_ansatz(memory: _Memory, source: Any) -> Any:
    tiles, buffers = memory.passes.tiles, lanes(memory.vectors)[0]
    for layer in range(len(memory.turns)):
        target = buffers[layer % 2]
        for k in range(_pass_count(memory, layer)):
            reads = memory.passes.entangled if layer and not k else tiles[k]
            turn_four(source, reads, target, tiles[k], memory.turns[layer, k], 1.0)
            source = target
    return source


@step
def _undo_layer(memory: _Memory, layer: int, buffers: Any) -> None:
    tiles, own = memory.passes.tiles, buffers[layer % 2]
    for k in range(_pass_count(memory, layer) - 1, -1, -1):
        target, writes = (own, tiles[k]) if k else (buffers[1 - layer % 2], memory.passes.entangled)
        turn_four(own, tiles[k], target, writes, memory.turns[layer, k], -1.0)


@step
def _pass_count(memory: _Memory, layer: int) -> int:
    return memory.last_passes if layer == len(memory.turns) - 1 else len(memory.passes.tiles)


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
        bit = 1 << qubit
        rising = falling = zero_like(vector[0])
        for pair in range(memory.diagonals.shape[1] // 2):
            zero = pair + (pair & -bit)
            rising += costate[zero + bit] * vector[zero]
            falling += costate[zero] * vector[zero + bit]
        slopes[layer, qubit] += rising - falling
