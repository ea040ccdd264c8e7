"""Exact simulation of the RY feature map as a matrix product state, in time linear in the qubits.

An expectation is a product of one transfer matrix for each qubit. A sample enters only through the
first rotation, as a *weighting* of the bond that each qubit hands on. Products from the last qubit
are *tails*, and those from qubit 0 are *heads*.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from qcaliper.kernels.jit import kernel, step
from qcaliper.kernels.lane_arrays import lane_array, lanes
from qcaliper.kernels.lane_vectors import accumulate, clear, inner
from qcaliper.kernels.lanes import zero_like
from qcaliper.kernels.reference import by_reference
from qcaliper.quantum.types import Array
from qcaliper.vqc.circuit import Circuit
from qcaliper.vqc.lane_tables import Readings, group_count, put_rows
from qcaliper.vqc.transfers import IDLE, READ, bond_pairs, fill_transfers

# For each qubit. A *marked* product sums, over its qubits, a factor times the one with Z there.
_TAIL, _WEIGHTED_TAIL, _MARKED_TAIL, _WEIGHTED_MARKED_TAIL = range(4)
# For the qubit in hand: the heads before it, and those through it.
_HEAD, _MARKED_HEAD, _NEXT, _MARKED_NEXT, _SPARE = range(5)


class _Memory(NamedTuple):
    encoded: Array  # By group and qubit, the cosine and the sine of the sample's angle.
    first_turns: Array  # By qubit, the cosine and the sine of its first weight.
    kinds: Array  # By pair of bonds, how many of their first bits are set.
    transfers: Array
    weightings: Array  # By qubit and kind.
    tails: Array
    heads: Array
    readings: Array
    slopes: Array


class MatrixProduct:
    """A `Simulator` whose observables are Z on each of the lowest `heard` qubits."""

    def __init__(self, circuit: Circuit, angles: Array, heard: int) -> None:
        qubits, self._pairs = circuit.n_qubits, bond_pairs(circuit.reps)
        encoded, bonds = lane_array((group_count(len(angles)), qubits, 2), float), len(self._pairs)
        put_rows(encoded, np.stack([np.cos(angles), np.sin(angles)], axis=-1))
        self._readings = Readings(heard, len(angles))
        self._amplitudes = np.empty((2, 2**circuit.reps, 2**circuit.reps))
        self._memory = _Memory(
            encoded=encoded,
            first_turns=np.empty((qubits, 2)),
            kinds=(self._pairs % 2).sum(axis=1),
            transfers=np.empty((qubits, 2, bonds, bonds)),
            weightings=lane_array((qubits, 3), float),
            tails=lane_array((qubits, 4, bonds), float),
            heads=lane_array((5, bonds), float),
            readings=self._readings.lanes,
            slopes=lane_array(circuit.weight_shape, float),
        )

    def expectations(self, weights: Array) -> Array:
        self._fill(weights[1:].T, self._memory.transfers)
        _measure(self._memory, weights[0])
        return self._readings.table

    def gradient(self, weights: Array, factors: Array) -> Array:
        """A transfer matrix is sinusoidal in each angle, so two shifts give its derivative."""
        later, transfers = weights[1:].T, self._memory.transfers
        self._fill(later, transfers)
        shifts = math.pi / 2 * np.eye(later.shape[1])
        changes, behind = np.empty((2, *later.shape, *transfers.shape[1:]))
        self._fill(later[:, None] + shifts, changes)
        self._fill(later[:, None] - shifts, behind)
        changes -= behind
        changes /= 2
        self._readings.lanes[:], self._memory.slopes[:] = 0, 0
        self._readings.table[:] = factors
        _differentiate(self._memory, weights[0], changes)
        return self._memory.slopes.sum(axis=-1)

    def _fill(self, angles: Array, out: Array) -> None:
        count = math.prod(angles.shape[:-1])
        rows = np.ascontiguousarray(angles).reshape(count, angles.shape[-1])
        fill_transfers(rows, self._pairs, self._amplitudes, out.reshape(count, *out.shape[-3:]))


@kernel
def _measure(state: _Memory, first_weights: Array) -> None:
    memory, heads, bonds = by_reference(state), lanes(state.heads), len(state.kinds)
    _prepare_turns(memory, first_weights)
    for group in range(len(state.encoded)):
        _find_tails(memory, group)
        _start_heads(memory)
        for qubit in range(len(state.readings)):
            _times_matrix(heads[_NEXT], heads[_HEAD], state.transfers[qubit, READ])
            tail = lanes(state.tails)[qubit, _WEIGHTED_TAIL]
            lanes(state.readings)[qubit, group] = inner(heads[_NEXT], tail, bonds)
            _times_matrix(heads[_NEXT], heads[_HEAD], state.transfers[qubit, IDLE])
            _weigh(memory, qubit, heads[_NEXT], heads[_HEAD])


@kernel
def _differentiate(state: _Memory, first_weights: Array, changes: Array) -> None:
    memory, heads = by_reference(state), lanes(state.heads)
    _prepare_turns(memory, first_weights)
    for group in range(len(state.encoded)):
        _find_tails(memory, group)
        _find_marked_tails(memory, group)
        _start_heads(memory)
        for qubit in range(len(state.transfers)):
            factor, tails = _factor(memory, qubit, group), lanes(state.tails)[qubit]
            for layer in range(changes.shape[1]):
                _advance_heads(memory, changes[qubit, layer], factor)
                slope = _closed(memory, tails[_WEIGHTED_TAIL], tails[_WEIGHTED_MARKED_TAIL])
                lanes(state.slopes)[layer + 1, qubit] += slope
            _advance_heads(memory, state.transfers[qubit], factor)
            lanes(state.slopes)[0, qubit] += _first_slope(memory, qubit)
            _weigh(memory, qubit, heads[_NEXT], heads[_HEAD])
            _weigh(memory, qubit, heads[_MARKED_NEXT], heads[_MARKED_HEAD])


@step
def _prepare_turns(memory: _Memory, first_weights: Array) -> None:
    for qubit, angle in enumerate(first_weights):
        memory.first_turns[qubit, 0] = math.cos(angle)
        memory.first_turns[qubit, 1] = math.sin(angle)


@step
def _find_tails(memory: _Memory, group: int) -> None:
    tails, last = lanes(memory.tails), len(memory.transfers) - 1
    for p in range(len(memory.kinds)):
        tails[last, _TAIL, p] = 1.0
    for qubit in range(last, -1, -1):
        _find_weighting(memory, qubit, lanes(memory.encoded)[group, qubit])
        weighted = tails[qubit, _WEIGHTED_TAIL]
        _weigh(memory, qubit, tails[qubit, _TAIL], weighted)
        if qubit:
            _matrix_times(tails[qubit - 1, _TAIL], memory.transfers[qubit, IDLE], weighted)


@step
def _find_marked_tails(memory: _Memory, group: int) -> None:
    tails, spare, bonds = lanes(memory.tails), lanes(memory.heads)[_SPARE], len(memory.kinds)
    clear(tails[len(memory.transfers) - 1, _MARKED_TAIL], bonds)
    for qubit in range(len(memory.transfers) - 1, -1, -1):
        own = tails[qubit]
        _weigh(memory, qubit, own[_MARKED_TAIL], own[_WEIGHTED_MARKED_TAIL])
        if qubit:
            marked = tails[qubit - 1, _MARKED_TAIL]
            _matrix_times(marked, memory.transfers[qubit, IDLE], own[_WEIGHTED_MARKED_TAIL])
            _matrix_times(spare, memory.transfers[qubit, READ], own[_WEIGHTED_TAIL])
            accumulate(marked, _factor(memory, qubit, group), spare, bonds)


@step
def _find_weighting(memory: _Memory, qubit: int, sample: Any) -> None:
    """The entries of the qubit's density matrix after its first two rotations."""
    cosine, sine = memory.first_turns[qubit, 0], memory.first_turns[qubit, 1]
    along_z, weighting = cosine * sample[0] - sine * sample[1], lanes(memory.weightings)[qubit]
    weighting[0], weighting[2] = 0.5 + 0.5 * along_z, 0.5 - 0.5 * along_z
    weighting[1] = 0.5 * (sine * sample[0] + cosine * sample[1])


@step
def _first_slope(memory: _Memory, qubit: int) -> Any:
    """With the derivative of the weighting in its place."""
    heads, tails = lanes(memory.heads), lanes(memory.tails)[qubit]
    weighting = lanes(memory.weightings)[qubit]
    changes = (-weighting[1], weighting[0] - 0.5, weighting[1])
    slope = zero_like(weighting[0])
    for p, kind in enumerate(memory.kinds):
        both = heads[_MARKED_NEXT, p] * tails[_TAIL, p] + heads[_NEXT, p] * tails[_MARKED_TAIL, p]
        slope += changes[kind] * both
    return slope


@step
def _start_heads(memory: _Memory) -> None:
    heads = lanes(memory.heads)
    clear(heads[_HEAD], len(memory.kinds))
    clear(heads[_MARKED_HEAD], len(memory.kinds))
    heads[_HEAD, 0] = 1.0


@step
def _advance_heads(memory: _Memory, transfers: Array, factor: Any) -> None:
    heads = lanes(memory.heads)
    _times_matrix(heads[_NEXT], heads[_HEAD], transfers[IDLE])
    _times_matrix(heads[_MARKED_NEXT], heads[_MARKED_HEAD], transfers[IDLE])
    _times_matrix(heads[_SPARE], heads[_HEAD], transfers[READ])
    accumulate(heads[_MARKED_NEXT], factor, heads[_SPARE], len(memory.kinds))


@step
def _closed(memory: _Memory, tail: Any, marked_tail: Any) -> Any:
    """The whole product, with the mark on either side."""
    heads, bonds = lanes(memory.heads), len(memory.kinds)
    return inner(heads[_MARKED_NEXT], tail, bonds) + inner(heads[_NEXT], marked_tail, bonds)


@step
def _factor(memory: _Memory, qubit: int, group: int) -> Any:
    readings = lanes(memory.readings)
    return readings[qubit, group] if qubit < len(memory.readings) else zero_like(readings[0, 0])


@step
def _weigh(memory: _Memory, qubit: int, vector: Any, out: Any) -> None:
    weighting = lanes(memory.weightings)[qubit]
    for p in range(len(memory.kinds)):
        out[p] = weighting[memory.kinds[p]] * vector[p]


@step
def _times_matrix(out: Any, vector: Any, matrix: Array) -> None:
    _matrix_times(out, matrix.T, vector)


@step
def _matrix_times(out: Any, matrix: Array, vector: Any) -> None:
    """Five rows at a time, which share the loads of the vector and hide each other's latency."""
    last = len(matrix) - 1
    for i in range(0, len(matrix), 5):
        j, k, m, n = min(i + 1, last), min(i + 2, last), min(i + 3, last), min(i + 4, last)
        a = b = c = d = e = zero_like(vector[0])
        for q in range(len(matrix)):
            entry = vector[q]
            a, b = a + matrix[i, q] * entry, b + matrix[j, q] * entry
            c, d = c + matrix[k, q] * entry, d + matrix[m, q] * entry
            e += matrix[n, q] * entry
        out[i], out[j], out[k], out[m], out[n] = a, b, c, d, e
