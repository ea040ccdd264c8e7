"""The transfer matrices of the ansatz as a matrix product state.

In each CX chain a qubit hands one bit to the next: its value before it is flipped by the bit that
it was handed. So the bond between neighbours is `reps` bits. An expectation needs the ket's bond
and the bra's, and is symmetric in them, so the matrices act on unordered pairs of bonds.
"""

import math

import numpy as np

from qcaliper.kernels.jit import kernel, step
from qcaliper.quantum.types import Array

IDLE, READ = range(2)  # With the identity on the qubit, and with Z.


def bond_pairs(reps: int) -> Array:
    """The first is (0, 0), which is what qubit 0 is handed."""
    return np.column_stack(np.triu_indices(2**reps)).astype(np.uintp)


@kernel
def fill_transfers(angles: Array, pairs: Array, amplitudes: Array, out: Array) -> None:
    """For each row of a qubit's angles after the first layer: out[row, IDLE or READ, from, to]."""
    for row in range(len(angles)):
        _fill_amplitudes(angles[row], amplitudes)
        for p in range(len(pairs)):
            for q in range(len(pairs)):
                if_zero = _doubled(amplitudes[0], pairs[p], pairs[q])
                if_one = _doubled(amplitudes[1], pairs[p], pairs[q])
                out[row, IDLE, p, q], out[row, READ, p, q] = if_zero + if_one, if_zero - if_one


@step
def _fill_amplitudes(angles: Array, out: Array) -> None:
    """By the qubit's final value, the bits that it is handed, and those that it hands on."""
    out[:] = 1.0
    for layer in range(len(angles)):
        cosine, sine = math.cos(angles[layer] / 2), math.sin(angles[layer] / 2)
        for final in range(2):
            for handed in range(out.shape[1]):
                for passed in range(out.shape[2]):
                    before = (handed ^ passed) >> layer & 1
                    after = (passed | final << len(angles)) >> (layer + 1) & 1
                    out[final, handed, passed] *= (
                        cosine if before == after else sine * (after - before)
                    )


@step
def _doubled(amplitudes: Array, handed: Array, passed: Array) -> float:
    straight = amplitudes[handed[0], passed[0]] * amplitudes[handed[1], passed[1]]
    if passed[0] == passed[1]:
        return straight
    return straight + amplitudes[handed[0], passed[1]] * amplitudes[handed[1], passed[0]]
