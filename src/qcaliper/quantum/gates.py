"""Named gates on qubits. Controls come first, and site 0 is leftmost."""

import functools
import math
from collections.abc import Sequence

import numpy as np

from qcaliper.quantum.bases import gell_mann_matrices
from qcaliper.quantum.types import Array
from qcaliper.quantum.vocabulary import Entry, Vocabulary
from qcaliper.runtime.options import whole_number

PAULIS = gell_mann_matrices(2)

_MAX_QUBITS = 10
_SWAP = np.eye(4)[[0, 2, 1, 3]]


def named_gate(text: str) -> Array:
    """The unitary that a name such as "cnot" or "cphase:pi/2" stands for.

    >>> named_gate("cz").diagonal().real
    array([ 1.,  1.,  1., -1.])
    """
    return GATE_NAMES.build(str(text))[0].astype(complex)


def pauli_string(letters: Sequence[int]) -> Array:
    """The product of the Pauli matrices with these indices into I, X, Y, Z."""
    whole_number(len(letters), "The number of qubits", 1, _MAX_QUBITS)
    return functools.reduce(np.kron, PAULIS[list(letters)])


def pauli_rotation(letters: Sequence[int], angle: float) -> Array:
    """exp(−i·angle·P/2)."""
    string = pauli_string(letters)
    return math.cos(angle / 2) * np.eye(len(string)) - 1j * math.sin(angle / 2) * string


def _phase(angle: float) -> Array:
    return np.diag([1, np.exp(1j * angle)])


def _controlled(gate: Array) -> Array:
    return np.kron(np.diag([1, 0]), np.eye(len(gate))) + np.kron(np.diag([0, 1]), gate)


def _fixed(gate: Array) -> Entry:
    return Entry("", "", lambda: gate)


GATE_NAMES = Vocabulary(
    "gate",
    {
        "identity": Entry(
            "", "N", lambda n=1: pauli_string([0] * whole_number(n, "N", 1, _MAX_QUBITS))
        ),
        "x": _fixed(PAULIS[1]),
        "y": _fixed(PAULIS[2]),
        "z": _fixed(PAULIS[3]),
        "h": _fixed((PAULIS[1] + PAULIS[3]) / math.sqrt(2)),
        "s": _fixed(np.diag([1, 1j])),
        "t": _fixed(_phase(math.pi / 4)),
        "pauli": Entry("S", "", pauli_string),
        "rotation": Entry("SA", "", pauli_rotation),
        "cnot": _fixed(_controlled(PAULIS[1])),
        "cz": _fixed(_controlled(PAULIS[3])),
        "cs": _fixed(np.diag([1, 1, 1, 1j])),
        "cphase": Entry("A", "", lambda angle: _controlled(_phase(angle))),
        "swap": _fixed(_SWAP),
        "iswap": _fixed(_SWAP * [1, 1j, 1j, 1]),
        "toffoli": _fixed(_controlled(_controlled(PAULIS[1]))),
        "ccz": _fixed(_controlled(_controlled(PAULIS[3]))),
        "fredkin": _fixed(_controlled(_SWAP)),
    },
    {
        "i": "identity",
        "cx": "cnot",
        "cp": "cphase",
        "ccx": "toffoli",
        "ccnot": "toffoli",
        "cswap": "fredkin",
    },
)
