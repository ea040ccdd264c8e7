"""The families of operators that are known to have local hidden state models.

A ket z, whose measured half lies in the first k levels, makes the term

    w·zz† + (1 − w)·1_k/k ⊗ Tr_A zz†.

That is an isotropic state of weight w, seen through a filter on the steered side. It keeps its
model under a unitary on the measured side, and under the transposition of the steered side.
`docs/steering.md` gives the source of each weight.
"""

import math
from typing import NamedTuple

import numpy as np

from qcaliper.quantum.matrices import dagger, keep_sites, kron, projector, transpose_second
from qcaliper.quantum.types import Array, Dims


class Family(NamedTuple):
    name: str
    levels: int  # k.
    weight: float  # w, at the threshold of steering.
    transposed: bool = False
    planar: bool = False  # Whether zz† is averaged with its transpose on the measured side.

    def oriented(self, operators: Array, dims: Dims) -> Array:
        return transpose_second(operators, dims) if self.transposed else operators

    def image(self, operators: Array, dims: Dims) -> Array:
        """The linear map from zz† to its term."""
        mixed = np.diag(np.arange(dims[0]) < self.levels) / self.levels
        noise = kron(mixed, keep_sites(operators, dims, [1]))
        if self.planar:
            operators = 0.5 * (operators + transpose_second(operators.swapaxes(-1, -2), dims))
        return self.oriented(self.weight * operators + (1 - self.weight) * noise, dims)


class Terms(NamedTuple):
    """Terms of one family, each turned by a unitary on the measured side."""

    family: Family
    frames: Array  # (n, d, d).
    amplitudes: Array  # Of each z, as (n, k, e).

    @property
    def dims(self) -> Dims:
        return self.frames.shape[-1], self.amplitudes.shape[-1]

    @property
    def kets(self) -> Array:
        """Each z, as (n, d·e)."""
        kets = np.zeros((len(self.frames), *self.dims), complex)
        kets[:, : self.family.levels] = self.amplitudes
        return kets.reshape(len(kets), math.prod(self.dims))

    def turned(self, operators: Array) -> Array:
        """Apply each frame to its own row of an (n, count, D, D) table."""
        unitaries = kron(self.frames, np.eye(self.dims[1]))[:, None]
        return unitaries @ operators @ dagger(unitaries)

    def total(self) -> Array:
        terms = self.family.image(projector(self.kets), self.dims)
        return self.turned(terms[:, None]).sum(axis=(0, 1))


PRODUCT = Family("product", 1, 1.0)


def symmetric_families(d: int) -> list[Family]:
    """Isotropic and Werner states, whose thresholds for projective measurements are exact."""
    isotropic = float((1 / np.arange(2, d + 1)).sum() / (d - 1))
    return [
        Family("isotropic", d, isotropic),
        Family("isotropic-transposed", d, isotropic, transposed=True),
        Family("werner", d, -1 / d, transposed=True),
        Family("werner-transposed", d, -1 / d),
    ]


def all_families(d: int) -> list[Family]:
    """On a qubit in a larger space, a projective measurement is a POVM. Its weights allow that."""
    qubits = [Family("qubit", 2, 0.5), Family("qubit-transposed", 2, 0.5, transposed=True)]
    planar = Family("planar", 2, 2 / math.pi, planar=True)
    return [PRODUCT, planar, *(qubits if d > 2 else []), *symmetric_families(d)]
