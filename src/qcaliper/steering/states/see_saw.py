"""The search for measurements: find the best inequality, then the best bases for it, and repeat.

A candidate's point is a set of bases, its evidence an inequality, and its strength the inverse of
the visibility that they prove.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from qcaliper.kernels.packed import pack
from qcaliper.kernels.stacks import spectra_of
from qcaliper.quantum.matrices import add_identity, inner, nearest_unitary
from qcaliper.quantum.measurements import projectors
from qcaliper.quantum.types import Array, Dims
from qcaliper.runtime.ascent import Candidates, Schedule, ascend
from qcaliper.runtime.limits import STEERING_ITERATIONS, Limits
from qcaliper.steering.parties import pulled_back, steered
from qcaliper.steering.sdp.solver import solve_visibilities
from qcaliper.steering.states.rotations import lower_expectations


@dataclass(frozen=True)
class SeeSaw:
    """Minimises the v at which 1/d + v·signal becomes steerable."""

    signal: Array
    dims: Dims
    keep_going: Callable[[], bool]
    deadline: float = math.inf

    def inequalities_for(self, bases: Array, tol: float, decisive: float = math.nan) -> Candidates:
        """The best inequality for each set of bases, or one that settles `decisive`."""
        signals = steered(self.signal, self.dims, projectors(bases))
        limits = Limits(tol, STEERING_ITERATIONS, self.deadline)
        inequalities = solve_visibilities(signals, limits, self.keep_going, decisive).inequalities()
        return Candidates(bases, inequalities, -inner(inequalities, signals).sum(axis=(1, 2)))

    def bases_for(self, found: Candidates) -> Candidates:
        """Better bases for the same inequalities."""
        operators = pulled_back(self.signal, self.dims, found.evidence)
        bases, d = found.points.copy(), self.dims[0]
        lower_expectations(bases.reshape(-1, d, d), operators.reshape(-1, d, d, d))
        strengths = -np.einsum("nxia,nxaij,nxja->n", bases.conj(), operators, bases).real
        return Candidates(bases, found.evidence, strengths)

    def by_promise(self, bases: Array) -> Array:
        """The sets of bases, with those first that leave the steered party the least entropy."""
        members = add_identity(steered(self.signal, self.dims, projectors(bases)), 1 / self.dims[0])
        values = np.maximum(spectra_of(pack(members)), 1e-300)
        negentropies = values * np.log(values / values.sum(axis=-1, keepdims=True))
        return bases[np.argsort(-negentropies.sum(axis=(1, 2, 3)))]

    def search(self, starts: Array, schedule: Schedule) -> Candidates:
        def improve(bases: Array, tol: float) -> Candidates:
            return self.bases_for(self.inequalities_for(bases, tol))

        return ascend(improve, nearest_unitary, starts, schedule, self.keep_going)
