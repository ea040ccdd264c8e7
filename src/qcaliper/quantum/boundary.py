"""The input boundary: every state that a solver sees has been through `validate`.

Round-off is cleaned, a matrix close to a state is repaired, and anything else is refused.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from qcaliper.errors import InputError
from qcaliper.quantum.layout import Operands, check_same_size, has_unit_rows, operands, to_matrices
from qcaliper.quantum.matrices import (
    dagger,
    from_spectrum,
    hermitian_part,
    is_positive,
    trace,
    traceless_part,
)
from qcaliper.quantum.types import Array, StateLike

REPAIR_LIMIT = 0.1

# Smaller defects are left in place: cleaning them would blur the difference of two close states.
ROUND_OFF = 1e-13


class States(NamedTuple):
    """Density matrices, and the trace distance that each was moved to become one."""

    matrices: Array
    repair_distance: Array


def validate(given: Operands, *, force: bool = False) -> States:
    """Turn kets or matrices into states, or say what is wrong with the first that is too far.

    With `force`, none is too far.
    """
    if force:
        nearest = _forced(given)
        return States(nearest, distance_moved(to_matrices(given), nearest))
    moved = np.zeros(given.leading)
    if given.array.shape[-1] == 1:
        return States(hermitian_part(to_matrices(given)), moved)
    states, flawed = _screened(given)
    if np.count_nonzero(flawed):
        matrices = to_matrices(given)  # Refuses NaN and infinity, which count as flaws.
        states[flawed] = _nearest_states(states[flawed])
        moved[flawed] = distance_moved(matrices[flawed], states[flawed])
        # The allowance admits a matrix that is at the limit before rounding.
        too_far = np.flatnonzero(moved > REPAIR_LIMIT + ROUND_OFF)
        if len(too_far):
            position = int(too_far[0])
            matrix = matrices.reshape(-1, given.size, given.size)[position]
            raise InputError(_refusal(given.label(position), matrix, moved.flat[position]))
    return States(states, moved)


def as_states(value: StateLike, name: str = "rho") -> Array:
    """One density matrix or a stack of them, from anything."""
    return validate(operands(value, name)).matrices


def as_pairs(rho: StateLike, sigma: StateLike) -> tuple[Array, Array]:
    """Two states or stacks that broadcast against each other."""
    first, second = operands(rho, "rho"), operands(sigma, "sigma")
    check_same_size(first, second)
    try:
        np.broadcast_shapes(first.leading, second.leading)
    except ValueError:
        raise InputError(
            f"rho and sigma are stacks of different shapes: {first.leading} and {second.leading}."
        ) from None
    return validate(first).matrices, validate(second).matrices


def as_hermitian(given: Operands) -> Array:
    """Observables, perhaps not copied. An anti-Hermitian part beyond round-off is refused."""
    matrices = to_matrices(given)
    skew = matrices - dagger(matrices)
    if not skew.any():
        return matrices
    defect = np.abs(skew).max(axis=(-2, -1))
    flawed = defect > 8 * np.finfo(np.float32).eps * np.abs(traceless_part(matrices)).max((-2, -1))
    flawed &= defect > ROUND_OFF * np.abs(matrices).max(axis=(-2, -1))
    if flawed.any():
        position = int(flawed.argmax())
        raise InputError(
            f"{given.label(position)} is not Hermitian: it differs from its adjoint by up to "
            f"{defect.flat[position]:.3g}."
        )
    return hermitian_part(matrices)


def nearest_state(matrix: Any) -> Array:
    """The Hermitian part, divided by its trace, moved to the nearest state in Frobenius norm.

    Works on stacks, and however far the matrix is from a state.

    >>> nearest_state([[3, 0], [0, -1]]).real
    array([[1., 0.],
           [0., 0.]])
    """
    return _forced(operands(matrix, "matrix"))


def _forced(given: Operands) -> Array:
    hermitian = hermitian_part(to_matrices(given))
    traces = trace(hermitian)
    hopeless = traces <= ROUND_OFF * np.abs(hermitian).max(axis=(-2, -1))
    if hopeless.any():
        position = int(hopeless.argmax())
        raise InputError(
            f"{given.label(position)} has trace {traces.flat[position]:.3g}, so it cannot be "
            "scaled to a state."
        )
    return _nearest_states(hermitian)


def distance_moved(matrices: Array, states: Array) -> Array:
    """The trace distance, for matrices that need not be Hermitian."""
    return 0.5 * np.linalg.norm(matrices - states, "nuc", (-2, -1))


def beyond_repair(claim: str, defects: Mapping[str, Any], distance: float) -> str:
    """The message that refuses an input. Of the defects and their sizes, it names the notable."""
    notable = [text for text, size in defects.items() if size > REPAIR_LIMIT / 10]
    return (
        f"{claim}: {' and '.join(notable or [max(defects, key=defects.__getitem__)])}. Repair "
        f"would move it by {distance:.3g} in trace distance, and the limit is {REPAIR_LIMIT}."
    )


def _screened(given: Operands) -> tuple[Array, Array]:
    """The Hermitian parts, and which matrices are further than round-off from being states."""
    from qcaliper.kernels import screening  # Not at the top: checking a proof needs no Numba.

    states = np.array(given.array, complex, order="C")
    stack = states.reshape(-1, given.size, given.size)
    flawed = screening.screen_states(stack, ROUND_OFF)
    if given.size > screening.LARGEST_FACTORISED:
        flawed[~flawed] = [not is_positive(stack[k], ROUND_OFF) for k in np.flatnonzero(~flawed)]
    return states, flawed.reshape(given.leading)


def _nearest_states(hermitian: Array) -> Array:
    """Project the spectrum onto the probability simplex, after scaling it if it has a trace."""
    values, vectors = np.linalg.eigh(hermitian)
    totals = values.sum(axis=-1, keepdims=True)
    values = values / np.where(totals > 0, totals, 1)
    excess = np.cumsum(values[..., ::-1], axis=-1) - 1
    shift = (excess / np.arange(1, values.shape[-1] + 1)).max(axis=-1, keepdims=True)
    weights = np.maximum(values - shift, 0)
    totals = np.maximum(weights.sum(axis=-1, keepdims=True), ROUND_OFF)
    return from_spectrum(weights / totals, vectors)


def _refusal(label: str, matrix: Array, distance: float) -> str:
    hermitian = hermitian_part(matrix)
    values = np.linalg.eigvalsh(hermitian)
    skew = distance_moved(matrix, hermitian)
    negative = -values[values < 0].sum()
    defects = {
        f"it is not Hermitian (by {skew:.3g} in trace distance)": skew,
        f"its trace is {values.sum():.4g}": 0.5 * abs(values.sum() - 1),
        f"it has negative eigenvalues down to {values[0]:.3g}": negative,
    }
    as_kets = f" If its rows are kets, give them the shape {(*matrix.shape, 1)}."
    return (
        f"{beyond_repair(f'{label} is not a state', defects, distance)} To use the nearest state "
        "anyway, pass repair=True or --repair, or call "
        f"qc.nearest_state.{as_kets * has_unit_rows(matrix)}"
    )
