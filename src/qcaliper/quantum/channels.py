"""The input boundary for gates and channels, with the same tolerances as for states."""

from typing import Any, NamedTuple

import numpy as np

from qcaliper.errors import InputError
from qcaliper.quantum.boundary import REPAIR_LIMIT, ROUND_OFF, distance_moved
from qcaliper.quantum.choi import choi_from_kraus, kraus_from_choi, trace_output
from qcaliper.quantum.dims import check_dimension, resolve_dims
from qcaliper.quantum.matrices import (
    hermitian_part,
    inverse_square_root,
    nearest_unitary,
    trace,
)
from qcaliper.quantum.noise import NOISE_NAMES, named_noise
from qcaliper.quantum.operations import FORMS, MAX_GATE_DIMENSION, Operation, operation
from qcaliper.quantum.types import Array, Dims, DimsLike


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
        gate, sites, moved = _sized_gate(operation(ideal, names[0]), dims)
        noise = named_noise(actual, sites)
        return Comparison(gate, gate @ noise if before else noise @ gate, sites, (moved, 0.0))
    if before:
        raise InputError(f"Only named noise can come before the gate, and {names[1]} is not that.")
    first, second = operation(ideal, names[0]), operation(actual, names[1], form)
    if _is_any_identity(ideal):
        first = Operation(np.eye(second.size, dtype=complex)[None], None, first.name)
    elif _is_any_identity(actual):
        second = Operation(np.eye(first.size, dtype=complex)[None], None, second.name)
    _check_sizes(first, second)
    sites = resolve_dims(first.size, dims, [first.dims, second.dims])
    (gate, moved_gate), (kraus, moved_channel) = as_gate(first), as_channel(second)
    return Comparison(gate, kraus, sites, (moved_gate, moved_channel))


def noisy_gate(gate: Any, *noise: str, dims: DimsLike | None = None, before: bool = False) -> Array:
    """The Kraus operators of a gate with each named noise in turn, after it or `before` it.

    >>> noisy_gate("cnot", "bit-flip:0.01@0", "amplitude-damping:0.02").shape
    (8, 4, 4)
    """
    unitary, sites, _ = _sized_gate(operation(gate, "gate"), dims)
    kraus = np.eye(len(unitary), dtype=complex)[None]
    for text in noise:
        kraus = _followed_by(kraus, named_noise(str(text), sites))
    return unitary @ kraus if before else kraus @ unitary


def as_gate(given: Operation) -> tuple[Array, float]:
    """The nearest unitary, and its distance in operator norm."""
    kraus, moved = as_channel(given) if given.array.shape[:-2] != (1,) else (given.array, 0.0)
    if len(kraus) > 1:
        kraus = kraus_from_choi(choi_from_kraus(kraus))
    if len(kraus) > 1:
        raise InputError(f"{given.name} must be a unitary gate, but it is a noisy channel.")
    singular = np.linalg.svd(kraus[0], compute_uv=False)
    defect = float(np.abs(singular - 1).max())
    if defect > REPAIR_LIMIT + ROUND_OFF:
        raise InputError(
            f"{given.name} is not unitary: its singular values run from {singular[-1]:.4g} to "
            f"{singular[0]:.4g}. Repair would move it by {defect:.3g}, and the limit is "
            f"{REPAIR_LIMIT}."
        )
    if defect <= ROUND_OFF:
        return kraus[0], moved
    return nearest_unitary(kraus[0]), max(defect, moved)


def as_channel(given: Operation) -> tuple[Array, float]:
    """Kraus operators that preserve the trace, and how far the map was moved to get them.

    That is the trace distance of the Choi states, or else the most that an output's trace moved
    in that norm, whichever is larger.
    """
    if given.array.shape[:-2] == (1,):
        gate, moved = as_gate(given)
        return gate[None], moved
    if given.array.ndim == 3:
        choi, kraus = choi_from_kraus(given.array), given.array
    else:
        is_state = abs(trace(given.array) - 1) <= 2 * REPAIR_LIMIT
        choi = given.array * (given.size if is_state else 1)
        kraus = kraus_from_choi(hermitian_part(choi))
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


def _followed_by(first: Array, second: Array) -> Array:
    """Long lists are composed as superoperators, so that they stay within D² operators."""
    size = first.shape[-1]
    if len(first) * len(second) <= size**2:
        return (second[:, None] @ first).reshape(-1, size, size)
    early, late = (choi_from_kraus(kraus).reshape((size,) * 4) for kraus in (first, second))
    composed = np.einsum("iajb,acbd->icjd", early, late, optimize=True)
    return kraus_from_choi(composed.reshape(size**2, size**2))


def _sized_gate(given: Operation, dims: DimsLike | None) -> tuple[Array, Dims, float]:
    check_dimension(given.size, given.name, MAX_GATE_DIMENSION)
    gate, moved = as_gate(given)
    return gate, resolve_dims(given.size, dims, [given.dims]), moved


def _is_any_identity(value: Any) -> bool:
    return isinstance(value, str) and value.strip().lower() in {"i", "identity"}


def _check_sizes(gate: Operation, channel: Operation) -> None:
    if channel.array.shape == (1, gate.size**2, gate.size**2):
        raise InputError(
            f"{channel.name} is {channel.size}×{channel.size}, so it could be a Choi matrix or a "
            f'superoperator. State its form, as in form="choi" or --form choi: {", ".join(FORMS)}.'
        )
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
    named = [text for text, size in defects.items() if size > max(defects.values()) / 10]
    return (
        f"{name} is not a channel: {' and '.join(named)}. Repair would move it by {moved:.3g}, "
        f"and the limit is {REPAIR_LIMIT}."
    )
