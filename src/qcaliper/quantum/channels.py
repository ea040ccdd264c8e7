"""The input boundary for gates and channels, with the same tolerances as for states."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from qcaliper.errors import InputError
from qcaliper.quantum.boundary import REPAIR_LIMIT, ROUND_OFF, beyond_repair, distance_moved
from qcaliper.quantum.choi import choi_from_kraus, kraus_from_choi, trace_output
from qcaliper.quantum.dims import as_dims, check_dimension, resolve_dims
from qcaliper.quantum.forms import FORMS
from qcaliper.quantum.matrices import (
    hermitian_part,
    inverse_square_root,
    nearest_unitary,
)
from qcaliper.quantum.noise import NOISE_NAMES, noise_in_turn
from qcaliper.quantum.operations import (
    MAX_GATE_DIMENSION,
    Operation,
    operation,
    unitarity_defect,
)
from qcaliper.quantum.types import Array, Dims, DimsLike

# Far below the limit on repairs, because a noisy gate given as the ideal one is a mistake.
_NOISE_IN_A_GATE = 1e-5


class Comparison(NamedTuple):
    """An exact unitary, an exact channel of the same size, and how far each was moved."""

    gate: Array
    kraus: Array
    dims: Dims
    repair_distance: tuple[float, float]


def as_comparison(
    ideal: Any,
    actual: Any,
    dims: DimsLike | None,
    form: str | None,
    names: tuple[str, str],
    *,
    before: bool = False,
) -> Comparison:
    """Named noise is added to the ideal gate, and a bare "identity" takes the other's size."""
    if isinstance(actual, str) and NOISE_NAMES.knows(actual) and form is None:
        return with_named_noise(ideal, [actual], dims, names[0], before=before)
    if before:
        raise InputError(f"Only named noise can come before the gate, and {names[1]} is not that.")
    first, second = _sized(ideal, dims, names[0]), operation(actual, names[1], form)
    if _is_any_identity(actual):
        second = _identity(first.size, second.name)
    elif _is_any_identity(ideal) and dims is None:
        first = _identity(second.size, first.name)
        if _resembles_superoperator(second):
            raise _form_is_needed(second, "a gate or a superoperator", ", or give dims")
    _check_sizes(first, second)
    sites = resolve_dims(first.size, dims, [first.dims, second.dims])
    (gate, moved_gate), (kraus, moved_channel) = as_gate(first), as_channel(second)
    return Comparison(gate, kraus, sites, (moved_gate, moved_channel))


def with_named_noise(
    ideal: Any, noise: Sequence[str], dims: DimsLike | None, name: str, *, before: bool
) -> Comparison:
    given = _sized(ideal, dims, name)
    check_dimension(given.size, name, MAX_GATE_DIMENSION)
    (gate, moved), sites = as_gate(given), resolve_dims(given.size, dims, [given.dims])
    errors = noise_in_turn(noise, sites)
    return Comparison(gate, gate @ errors if before else errors @ gate, sites, (moved, 0.0))


def noisy_gate(gate: Any, *noise: str, dims: DimsLike | None = None, before: bool = False) -> Array:
    """The Kraus operators of a gate with each named noise in turn, after it or `before` it.

    >>> noisy_gate("cnot", "bit-flip:0.01@0", "amplitude-damping:0.02").shape
    (8, 4, 4)
    """
    return with_named_noise(gate, noise, dims, "gate", before=before).kraus


def as_gate(given: Operation) -> tuple[Array, float]:
    """The nearest unitary, and its distance in operator norm."""
    matrix, moved = (given.array[0], 0.0) if given.is_one_operator else _only_operator(given)
    defect = unitarity_defect(matrix, given.name)
    gate = matrix if defect <= np.finfo(float).eps else nearest_unitary(matrix)
    return gate, max(defect if defect > ROUND_OFF else 0.0, moved)


def as_channel(given: Operation) -> tuple[Array, float]:
    """Kraus operators that preserve the trace, and how far the map was moved to get them.

    That is the trace distance of the Choi states, or else the most that an output's trace moved
    in that norm, whichever is larger.
    """
    if given.is_one_operator:
        gate, moved = as_gate(given)
        return gate[None], moved
    if given.is_choi:
        choi, kraus = given.array, kraus_from_choi(hermitian_part(given.array))
    else:
        choi, kraus = choi_from_kraus(given.array), given.array
    total = hermitian_part(np.tensordot(kraus.conj(), kraus, ([0, 1], [0, 1])))
    if np.linalg.eigvalsh(total)[0] > REPAIR_LIMIT:
        kraus = kraus @ inverse_square_root(total)
    repaired = choi_from_kraus(kraus)
    leak = 0.5 * np.linalg.norm(trace_output(choi) - np.eye(given.size), 2)
    is_valid = max(np.abs(choi - repaired).max(), leak) <= ROUND_OFF
    moved = 0.0 if is_valid else float(max(distance_moved(choi, repaired) / given.size, leak))
    if moved > REPAIR_LIMIT + ROUND_OFF:
        raise InputError(_refusal(given.name, choi / given.size, leak, moved))
    return (kraus if len(kraus) <= given.size**2 else kraus_from_choi(repaired)), moved


def _only_operator(given: Operation) -> tuple[Array, float]:
    """The main Kraus operator of a channel that should be a gate, and the weight of the others."""
    kraus, moved = as_channel(given)
    main = kraus_from_choi(choi_from_kraus(kraus))[-1]
    noise = 1 - float(np.linalg.norm(main)) ** 2 / given.size
    if noise > _NOISE_IN_A_GATE:
        raise InputError(
            f"{given.name} must be a unitary gate, but it is a channel with noise of weight "
            f"{noise:.3g}; the limit is {_NOISE_IN_A_GATE:g}."
        )
    return main, max(moved, noise if noise > ROUND_OFF else 0.0)


def _sized(ideal: Any, dims: DimsLike | None, name: str) -> Operation:
    if _is_any_identity(ideal) and dims is not None:
        return _identity(math.prod(as_dims(dims)), name)
    return operation(ideal, name)


def _identity(size: int, name: str) -> Operation:
    check_dimension(size, name, MAX_GATE_DIMENSION)
    return Operation(np.eye(size, dtype=complex)[None], None, name)


def _resembles_superoperator(given: Operation) -> bool:
    """Whether a bare matrix, other than the identity, is about as good a channel as a unitary."""
    matrix, is_bare = given.array[0], given.is_one_operator and given.dims is None
    if (
        not is_bare
        or math.isqrt(given.size) ** 2 != given.size
        or np.allclose(matrix, np.eye(given.size), 0, ROUND_OFF)
    ):
        return False
    try:
        _, as_superoperator = as_channel(operation(matrix, given.name, "superoperator"))
    except InputError:
        return False
    return as_superoperator <= 10 * np.abs(np.linalg.svd(matrix, compute_uv=False) - 1).max()


def _form_is_needed(given: Operation, readings: str, other_mend: str = "") -> InputError:
    return InputError(
        f"{given.name} is {given.size}×{given.size}, so it could be {readings}. State its form, "
        f'as in form="choi" or --form choi{other_mend}. The forms are {", ".join(FORMS)}.'
    )


def _is_any_identity(value: Any) -> bool:
    return isinstance(value, str) and value.strip().lower() in {"i", "identity"}


def _check_sizes(gate: Operation, channel: Operation) -> None:
    if channel.is_one_operator and channel.size == gate.size**2:
        raise _form_is_needed(channel, "a Choi matrix, a χ matrix or a superoperator")
    if gate.size != channel.size:
        raise InputError(
            f"{gate.name} has dimension {gate.size}, but {channel.name} has {channel.size}."
        )
    check_dimension(gate.size, gate.name, MAX_GATE_DIMENSION)


def _refusal(name: str, choi_state: Array, leak: float, moved: float) -> str:
    lowest = np.linalg.eigvalsh(hermitian_part(choi_state))[0]
    skew = distance_moved(choi_state, hermitian_part(choi_state))
    defects = {
        f"it changes the trace of some state by {2 * leak:.3g}": leak,
        f"its Choi state has negative eigenvalues down to {lowest:.3g}": -lowest,
        f"its Choi state is not Hermitian (by {skew:.3g})": skew,
    }
    return beyond_repair(f"{name} is not a channel", defects, moved)
