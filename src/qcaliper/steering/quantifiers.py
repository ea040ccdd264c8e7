"""The steering weight and the steering robustness of an assemblage, with both proofs."""

import functools
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from qcaliper.kernels.packed import pack, unpack
from qcaliper.quantum.matrices import (
    add_identity,
    dagger,
    from_spectrum,
    inner,
    positive_part,
    sandwich,
    trace,
)
from qcaliper.quantum.types import Array
from qcaliper.runtime.display import Displayed
from qcaliper.runtime.limits import STEERING_ITERATIONS, Limits
from qcaliper.runtime.progress import Progress
from qcaliper.steering.assemblages import marginal_of, one_assemblage
from qcaliper.steering.certificate import (
    RobustnessCertificate,
    WeightCertificate,
)
from qcaliper.steering.inequalities import FINDING, doubt, raised_to
from qcaliper.steering.parties import Filter, filter_for
from qcaliper.steering.sdp import solver
from qcaliper.steering.sdp.memory import Memory, new_memory, with_faces
from qcaliper.steering.sdp.program import bounding_program
from qcaliper.steering.strategies import modelled_assemblage, strategy_sums

# Tiny eigenvalues may stall the solver. Taking them for zero costs less, and both ends still hold.
_NEGLIGIBLE_EIGENVALUES = (0.0, 1e-9, 1e-6)
_ROUND_OFF = 2e-15  # Of an eigenvalue, before the filter.
_SHARED_DIRECTION = 1e-14  # The squared sine of an angle within which supports meet.
_PENALTIES = 10.0 ** np.arange(3, 10, 0.5)


@dataclass(frozen=True, eq=False)
class WeightResult(WeightCertificate, Displayed, view="bracket"):
    """A certificate, whether upper − lower ≤ tol, and how far the input was repaired."""

    converged: bool
    iterations: int
    repair_distance: float


@dataclass(frozen=True, eq=False)
class RobustnessResult(RobustnessCertificate, Displayed, view="bracket"):
    """A certificate, whether upper − lower ≤ tol, and how far the input was repaired."""

    converged: bool
    iterations: int
    repair_distance: float


class _Filtered(NamedTuple):
    """An assemblage's marginal, the filter for it, and the spectra of the filtered members."""

    marginal: Array
    frame: Filter
    values: Array
    vectors: Array

    @classmethod
    def of(cls, members: Array) -> Self:
        marginal = marginal_of(members)
        frame = filter_for(marginal)
        return cls(marginal, frame, *np.linalg.eigh(sandwich(frame.forward, members)))


def steering_weight(
    sigma: Any,
    *,
    tol: float = 1e-6,
    max_iterations: int = STEERING_ITERATIONS,
    time_limit: float | None = None,
    progress: bool = True,
) -> WeightResult:
    """The least share of the assemblage that has no local hidden state model.

    That is 1 − max Σ Tr σ_λ over the models L ⪯ σ. The options are those of `critical_visibility`,
    but `tol` is absolute.
    """
    limits = Limits.starting_now(tol, max_iterations, time_limit)
    members, moved = one_assemblage(sigma)
    states, inequality = _empty_model(members), _trivial_inequality(members)
    filtered, iterations = _Filtered.of(members), 0
    for floor in _distinct_floors(filtered):
        model, terms, taken = _heaviest_below(members, filtered, floor, limits, progress)
        states = max(states, model, key=lambda option: trace(option).sum())
        inequality = min(inequality, terms, key=lambda option: _cost(option, members))
        iterations += taken
        if _cost(inequality, members) - trace(states).sum() <= limits.tol:
            break
    lower, upper = 1 - _cost(inequality, members), 1 - trace(states).sum()
    bracket = _clamped(lower, upper)
    converged = upper - lower <= limits.tol
    result = WeightResult(*bracket, members, inequality, states, bool(converged), iterations, moved)
    result.verify()
    return result


def steering_robustness(
    sigma: Any,
    *,
    tol: float = 1e-6,
    max_iterations: int = STEERING_ITERATIONS,
    time_limit: float | None = None,
    progress: bool = True,
) -> RobustnessResult:
    """The least weight of another assemblage that, mixed in, gives a local hidden state model.

    That is min Σ Tr σ_λ − 1 over the models L ⪰ σ. The options are those of `critical_visibility`,
    but `tol` is absolute.
    """
    limits = Limits.starting_now(tol, max_iterations, time_limit)
    members, moved = one_assemblage(sigma)
    states, inequality, iterations = _solve(_memory(members, 1, limits), limits, progress)
    states, inequality = _fitted_above(states, members), inequality.reshape(members.shape)
    if inner(inequality, members).sum() < 1:
        inequality = _trivial_inequality(members)
    lower, upper = _cost(inequality, members, -1) - 1, trace(states).sum() - 1
    converged = bool(upper - lower <= limits.tol)
    result = RobustnessResult(
        *_clamped(lower, upper), members, inequality, states, converged, iterations, moved
    )
    result.verify()
    return result


def _memory(members: Array, sign: int, limits: Limits) -> Memory:
    """The tolerance leaves room for what fitting the solution costs."""
    settings, outcomes, d, _ = members.shape
    targets = pack(members).reshape(1, -1, d, d)
    return new_memory(bounding_program(settings, outcomes, sign), targets, limits.tol / 100, 1)


def _solve(memory: Memory, limits: Limits, progress: bool) -> tuple[Array, Array, int]:
    """The hidden states and the inequality, as the solver leaves them."""
    with Progress(enabled=progress) as status:
        solver.run(memory, limits, lambda: status.show("Solving"))
    d, rows = len(memory.scratch.levels), len(memory.program.noise)
    inequality = memory.program.costs[0] * unpack(memory.duals.reshape(rows, d, d))
    return solver.first_blocks(memory)[:-rows], inequality, int(memory.problems["iterations"][0])


def _distinct_floors(filtered: _Filtered) -> list[float]:
    """Under which filtered eigenvalues count as zero. No two take the same ones for zero."""
    forward = filtered.frame.forward
    floors = np.add(_NEGLIGIBLE_EIGENVALUES, _ROUND_OFF * np.square(np.abs(forward)).sum())
    values = np.sort(filtered.values, axis=None)
    return floors[np.unique(values.searchsorted(floors, "right"), return_index=True)[1]].tolist()


def _heaviest_below(
    members: Array, filtered: _Filtered, floor: float, limits: Limits, progress: bool
) -> tuple[Array, Array, int]:
    """Solved after a filter, with each hidden state confined to the supports that must hold it."""
    marginal, frame, values, vectors = filtered
    is_zero = values <= floor
    kernels = from_spectrum(is_zero, vectors)
    memory = _memory(from_spectrum(np.where(is_zero, 1, values), vectors), -1, limits)
    memory.cost[:] = pack(marginal).ravel()
    if is_zero.any():
        outside, directions = np.linalg.eigh(strategy_sums(kernels))
        slacks = add_identity(0 * kernels.reshape(-1, *marginal.shape), 1)
        faces = np.concatenate([from_spectrum(outside < _SHARED_DIRECTION, directions), slacks])
        memory = with_faces(memory, pack(faces))
    states, inequality, iterations = _solve(memory, limits, progress)

    inequality = sandwich(frame.forward, inequality.reshape(members.shape))
    penalty = sandwich(frame.forward, kernels) + frame.kernel
    penalty /= max(np.abs(penalty).max(), 1)
    options = (
        raised_to(positive_part(inequality + t * penalty), 1)
        for t in (_PENALTIES if is_zero.any() else [0])
    )
    inequality = min(options, key=lambda option: _cost(option, members))
    if frame.loses(members).any():  # What the filter dropped could decide the weight.
        return _empty_model(members), inequality, iterations
    return _fitted_below(sandwich(frame.backward, states), members), inequality, iterations


def _cost(inequality: Array, members: Array, sign: int = 1) -> float:
    """Σ Tr Fσ, moved the way that weakens its bound by all that round-off could have added."""
    return float(inner(inequality, members).sum()) + sign * FINDING * doubt(inequality, members)


def _fitted_above(states: Array, members: Array) -> Array:
    settings, outcomes = members.shape[:2]
    slack = modelled_assemblage(states, settings, outcomes) - members
    deficit = max(0, -np.linalg.eigvalsh(slack).min())
    return add_identity(states, deficit * outcomes / len(states))


def _fitted_below(states: Array, members: Array) -> Array:
    """Scale each hidden state down by the largest excess of an entry that it goes into."""
    settings, outcomes = members.shape[:2]
    values, vectors = np.linalg.eigh(members)
    modelled = sandwich(dagger(vectors), modelled_assemblage(states, settings, outcomes))
    roots = np.sqrt(np.maximum(values, 0) + 1e-13)
    relative = modelled / roots[..., None] / roots[..., None, :]
    excess = np.maximum(np.linalg.eigvalsh(relative)[..., -1], 1)
    return states / functools.reduce(np.maximum.outer, excess).reshape(-1, 1, 1)


def _empty_model(members: Array) -> Array:
    settings, outcomes, d, _ = members.shape
    return np.zeros((outcomes**settings, d, d), complex)


def _trivial_inequality(members: Array) -> Array:
    """It proves that the quantity is at least zero."""
    return add_identity(np.zeros_like(members), 1 / len(members))


def _clamped(lower: float, upper: float) -> tuple[float, float]:
    """Round-off aside, both quantities are non-negative and the bounds are in order."""
    return max(0.0, float(lower)), max(0.0, float(lower), float(upper))
