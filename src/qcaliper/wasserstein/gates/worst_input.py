"""The search for the worst input: find the W1 observable, then the best input for it, and repeat.

A candidate's point is a ket, and its evidence the observable followed by its site terms.
"""

import functools
import math
from collections.abc import Callable

import numpy as np

from qcaliper.quantum.ensembles import random_ket
from qcaliper.quantum.matrices import dagger, hermitian_part, traceless_part
from qcaliper.quantum.types import Array, Dims
from qcaliper.runtime.ascent import Candidates, Schedule, ascend
from qcaliper.runtime.limits import Limits
from qcaliper.wasserstein import solver
from qcaliper.wasserstein.sectors import Sectors

_STARTS_OF_EACH_KIND = 24
_ITERATIONS_PER_STEP = 300  # An observable that has not converged still proves a bound.
_MOST_ROUNDS = 100


class InputSearch:
    """Maximises W1(ψ, N(ψ)), given the Choi matrix of id − N."""

    def __init__(self, difference: Array, dims: Dims, keep_going: Callable[[], bool]) -> None:
        size = math.prod(dims)
        self._action = difference.reshape((size,) * 4).swapaxes(1, 2).reshape(difference.shape)
        self._sectors, self._keep_going = Sectors.whole(dims), keep_going

    def search(self, starts: Array, tol: float) -> Candidates:
        schedule = Schedule(2, _MOST_ROUNDS, tol / 30)
        return ascend(self._improve, _normalised, starts, schedule, self._keep_going).best(1)

    def _improve(self, kets: Array, tol: float) -> Candidates:
        count, size = kets.shape
        inputs = (kets[:, :, None] * kets[:, None].conj()).reshape(count, -1)
        outputs = hermitian_part((inputs @ self._action).reshape(count, size, size))
        evidence = self._observables(traceless_part(outputs), tol)
        pulled_back = evidence[:, 0].reshape(count, -1) @ dagger(self._action)
        values, vectors = np.linalg.eigh(pulled_back.reshape(count, size, size))
        return Candidates(_in_phase(vectors[..., -1], kets), evidence, values[:, -1])

    def _observables(self, differences: Array, tol: float) -> Array:
        targets, norms = solver.normalise(differences)
        moved, size = np.flatnonzero(norms), targets.shape[-1]
        evidence = np.zeros((len(targets), len(self._sectors.dims) + 1, size, size), complex)
        pool = solver.solve(
            targets[moved],
            self._sectors,
            Limits(tol, _ITERATIONS_PER_STEP),
            slots=len(moved),
            workers=1,
            after_slice=lambda _: self._keep_going(),
        )
        _, duals, observables = solver.kept_proofs(pool, self._sectors)
        evidence[moved, 0], evidence[moved, 1:] = observables, observables[:, None] - duals
        return evidence


def varied_starts(dims: Dims, rng: np.random.Generator) -> Array:
    """Basis states, products and entangled states, because each kind is worst for some errors."""
    size, count = math.prod(dims), _STARTS_OF_EACH_KIND
    factors = [random_ket(d, count=count, seed=rng) for d in dims]
    products = functools.reduce(
        lambda a, b: (a[..., None] * b[:, None]).reshape(count, -1), factors
    )
    classical = np.eye(size)[[0, -1, *rng.permutation(size - 2)[:5] + 1]]
    uniform = np.full((1, size), size**-0.5)
    return np.concatenate([classical, uniform, products, random_ket(size, count=count, seed=rng)])


def _in_phase(top: Array, kets: Array) -> Array:
    """With the phase of the ket that it replaces, so that the two can be subtracted."""
    return top * np.exp(1j * np.angle((top.conj() * kets).sum(axis=1, keepdims=True)))


def _normalised(kets: Array) -> Array:
    return kets / np.linalg.norm(kets, axis=1, keepdims=True)
