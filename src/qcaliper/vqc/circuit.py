"""The classifier's circuit, in Qiskit's conventions: qubit 0 is the least significant bit."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol

from qcaliper.quantum.types import Array

FEATURE_MAPS = ("ry", "zz")

_ZZ_REPETITIONS = 2


class Gate(NamedTuple):
    name: str  # The same in OpenQASM and in Qiskit.
    angles: tuple[Any, ...]
    qubits: tuple[int, ...]


class Circuit(NamedTuple):
    """A feature map, then RealAmplitudes. Its weights are θ[layer, qubit], for reps + 1 layers."""

    n_qubits: int
    feature_map: str
    reps: int

    @property
    def weight_shape(self) -> tuple[int, int]:
        return self.reps + 1, self.n_qubits

    def gates(self, weights: Array, angle: Callable[..., Any]) -> Iterator[Gate]:
        """`angle(kind, *qubits)` gives x_i for "plain", 2x_i for "single", or a "pair" phase."""
        qubits = range(self.n_qubits)
        if self.feature_map == "ry":
            yield from (Gate("ry", (angle("plain", k),), (k,)) for k in qubits)
        for _ in range(_ZZ_REPETITIONS if self.feature_map == "zz" else 0):
            yield from (Gate("h", (), (k,)) for k in qubits)
            yield from (Gate("p", (angle("single", k),), (k,)) for k in qubits)
            for pair in itertools.combinations(qubits, 2):
                turn = Gate("p", (angle("pair", *pair),), pair[1:])
                yield from (Gate("cx", (), pair), turn, Gate("cx", (), pair))
        for layer, angles in enumerate(weights):
            if layer:
                yield from (Gate("cx", (), (k, k + 1)) for k in reversed(qubits[:-1]))
            yield from (Gate("ry", (float(angles[k]),), (k,)) for k in qubits)


class Simulator(Protocol):
    """A circuit with its samples encoded, and the observables that are read from it."""

    def expectations(self, weights: Array) -> Array:
        """By observable and sample. The next call may overwrite them."""

    def gradient(self, weights: Array, factors: Array) -> Array:
        """Of the sum of the expectations times their factors."""
