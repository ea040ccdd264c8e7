"""Runs the interior-point kernel in short slices, and translates to and from its rows."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from qcaliper.kernels.packed import pack, unpack
from qcaliper.quantum.matrices import add_identity
from qcaliper.quantum.types import Array
from qcaliper.runtime.limits import Limits
from qcaliper.steering.sdp.interior_point import iterate
from qcaliper.steering.sdp.memory import PRIMAL, Memory, new_memory
from qcaliper.steering.sdp.program import Program, visibility_program
from qcaliper.steering.strategies import least_norm_model, modelled_assemblage

_OPERATIONS_PER_SLICE = 4e7


class Visibilities(NamedTuple):
    """Brackets for a stack of signals, which were divided by `scales` for the solver."""

    lower: Array
    upper: Array
    signals: Array
    scales: Array
    memory: Memory

    @property
    def iterations(self) -> Array:
        return self.memory.problems["iterations"]

    def inequalities(self) -> Array:
        """F with Σ_x F[x, λ(x)] ⪰ 0, whose traces sum to the number of outcomes."""
        count, settings, outcomes, d, _ = self.signals.shape
        rows = -unpack(self.memory.duals.reshape(count, -1, d, d))
        table = np.zeros(self.signals.shape, complex)
        table[:, :, :-1] = rows[:, 1:].reshape(count, settings, outcomes - 1, d, d)
        table += rows[:, None, :1] / settings
        return table

    def hidden_states(self) -> Array:
        """For a stack of one, the model at the lower end, with its residuals taken out."""
        (signal,), (visibility,) = self.signals, self.lower
        settings, outcomes = signal.shape[:2]
        states = first_blocks(self.memory) * (visibility * self.scales[0])
        wanted = add_identity(visibility * signal, 1 / outcomes)
        return states + least_norm_model(wanted - modelled_assemblage(states, settings, outcomes))


def solve_visibilities(
    signals: Array, limits: Limits, after_slice: Callable[[], object], decisive: float = math.nan
) -> Visibilities:
    """For each no-signalling table Δ, the largest v at which v·Δ[x, a] + 1/outcomes has a model.

    A solve may stop as soon as its bracket excludes `decisive`.
    """
    count, settings, outcomes, d, _ = signals.shape
    packed = pack(signals)
    scales = np.sqrt(np.square(packed).sum(axis=(1, 2, 3, 4)) * outcomes / settings)
    scales[scales == 0] = 1
    kept = packed[:, :, :-1].reshape(count, settings * (outcomes - 1), d, d)
    rows = np.concatenate([packed[:, :1].sum(axis=2), kept], axis=1) / scales[:, None, None, None]
    memory = new_memory(visibility_program(settings, outcomes, d), rows, limits.tol, 1e-3)
    memory.problems["decisive"] = 1 / (decisive * scales)
    run(memory, limits, after_slice)
    with np.errstate(divide="ignore"):
        lower = 1 / (scales * memory.problems["primal_value"])
        upper = 1 / (scales * np.maximum(memory.problems["dual_value"], 0))
    return Visibilities(lower, upper, signals, scales, memory)


def run(memory: Memory, limits: Limits, after_slice: Callable[[], object]) -> None:
    iterations = math.ceil(
        _OPERATIONS_PER_SLICE / operations(memory.program, len(memory.scratch.levels))
    )
    while iterate(memory, limits.iterations_allowed(), iterations):
        after_slice()


def operations(program: Program, d: int) -> float:
    """About how many vector operations an iteration takes."""
    return 100 * d**3 * program.blocks + (len(program.noise) * d * d) ** 3 / 6


def first_blocks(memory: Memory) -> Array:
    """The primal blocks of the last group's first problem."""
    d = len(memory.scratch.levels)
    return unpack(memory.blocks[:, PRIMAL, :, 0].reshape(-1, d, d))
