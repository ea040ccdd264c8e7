"""From a circuit's expectations to the probabilities of the classes, and their cross-entropy."""

from typing import NamedTuple, Protocol

import numpy as np
from scipy.special import softmax

from qcaliper.quantum.types import Array

_LEAST_PROBABILITY = 1e-12
_PENALTY = 0.01  # On the head's squared weights, against the loss summed over the samples.


class Targets(NamedTuple):
    classes: Array  # By sample, as indices.
    shares: Array  # Of the loss. They sum to 1.


class Slopes(NamedTuple):
    """Of the loss."""

    by_expectation: Array
    by_head: Array


class Readout(Protocol):
    """A *head* is the readout's own weights."""

    @property
    def heard(self) -> int:
        """It depends on only so many of the lowest qubits."""

    @property
    def reads_each_z(self) -> bool:
        """Whether its observables are Z on each of those."""

    @property
    def head_shape(self) -> tuple[int, int]: ...

    def diagonals(self) -> Array:
        """Its observables, on the basis states of those qubits."""

    def probabilities(self, expectations: Array, head: Array) -> Array:
        """By class and sample."""

    def loss(self, expectations: Array, head: Array, targets: Targets) -> float: ...

    def slopes(self, expectations: Array, head: Array, targets: Targets) -> Slopes: ...


class Outcome(NamedTuple):
    """The class is the measured number modulo the classes, as in Qiskit: for two, qubit 0."""

    n_qubits: int
    n_classes: int

    @property
    def reads_each_z(self) -> bool:
        return self.n_classes == 2

    @property
    def heard(self) -> int:
        return 1 if self.reads_each_z else self.n_qubits

    @property
    def head_shape(self) -> tuple[int, int]:
        return self.n_classes, 0

    def diagonals(self) -> Array:
        if self.reads_each_z:
            return _z_diagonals(1)
        return np.arange(2**self.heard) % self.n_classes == np.arange(self.n_classes)[:, None]

    def probabilities(self, expectations: Array, head: Array) -> Array:
        if self.reads_each_z:
            expectations = 0.5 + np.outer([0.5, -0.5], expectations)
        return np.clip(expectations, 0, 1)

    def loss(self, expectations: Array, head: Array, targets: Targets) -> float:
        return -float(targets.shares @ np.log(self._likelihoods(expectations, targets)))

    def slopes(self, expectations: Array, head: Array, targets: Targets) -> Slopes:
        slopes = -targets.shares / self._likelihoods(expectations, targets)
        if self.reads_each_z:
            return Slopes((0.5 - targets.classes)[None] * slopes, head)
        return Slopes(_one_hot(targets, self.n_classes) * slopes, head)

    def _likelihoods(self, expectations: Array, targets: Targets) -> Array:
        if self.reads_each_z:
            own = 0.5 + (0.5 - targets.classes) * expectations[0]
        else:
            own = _of_own_class(expectations, targets)
        return np.maximum(own, _LEAST_PROBABILITY)


class AllQubits(NamedTuple):
    """A softmax of trained sums of every qubit's ⟨Z⟩. The head's last column is the bias."""

    heard: int
    n_classes: int
    reads_each_z: bool = True

    @property
    def head_shape(self) -> tuple[int, int]:
        return self.n_classes, self.heard + 1

    def diagonals(self) -> Array:
        return _z_diagonals(self.heard)

    def probabilities(self, expectations: Array, head: Array) -> Array:
        return softmax(head[:, :-1] @ expectations + head[:, -1:], axis=0)

    def loss(self, expectations: Array, head: Array, targets: Targets) -> float:
        own = _of_own_class(self.probabilities(expectations, head), targets)
        penalty = _PENALTY / 2 * np.square(head[:, :-1]).sum() / len(own)
        return float(penalty - targets.shares @ np.log(np.maximum(own, 1e-300)))

    def slopes(self, expectations: Array, head: Array, targets: Targets) -> Slopes:
        errors = self.probabilities(expectations, head) - _one_hot(targets, self.n_classes)
        errors *= targets.shares
        by_weight = errors @ expectations.T + _PENALTY * head[:, :-1] / len(targets.shares)
        return Slopes(head[:, :-1].T @ errors, np.column_stack([by_weight, errors.sum(axis=1)]))


def _z_diagonals(qubits: int) -> Array:
    return 1 - 2 * (np.arange(2**qubits) >> np.arange(qubits)[:, None] & 1)


def _one_hot(targets: Targets, n_classes: int) -> Array:
    return targets.classes == np.arange(n_classes)[:, None]


def _of_own_class(table: Array, targets: Targets) -> Array:
    return table[targets.classes, np.arange(table.shape[1])]
