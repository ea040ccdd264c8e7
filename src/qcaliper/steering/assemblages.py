"""Assemblages: the states σ[x, a] that outcome a of setting x leaves with the steered party.

Each is weighted by its probability. The distance between two assemblages is the largest, over the
settings, of ½ Σ_a ‖σ[x, a] − σ'[x, a]‖₁, so it is at most the trace distance of their states.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from qcaliper.errors import InputError
from qcaliper.quantum.boundary import (
    REPAIR_LIMIT,
    ROUND_OFF,
    beyond_repair,
    distance_moved,
    validate,
)
from qcaliper.quantum.dims import resolve_dims
from qcaliper.quantum.layout import one_operand, operator_table
from qcaliper.quantum.matrices import (
    add_identity,
    hermitian_part,
    is_positive,
    positive_part,
    trace,
)
from qcaliper.quantum.measurements import as_measurements
from qcaliper.quantum.precision import entry_error, state_precision, trace_distance_bound
from qcaliper.quantum.types import Array, Dims, DimsLike, StateLike
from qcaliper.steering import parties
from qcaliper.steering.strategies import MAX_STRATEGIES
from qcaliper.steering.uncertain_array import UncertainArray, with_uncertainty

MAX_STEERED_DIMENSION = 5
MAX_ENTRIES = 2000
PURE_NOISE = 1e-15  # A signal this small is the round-off of none.

_PROJECTION_ROUNDS = 100


def assemblage(
    rho: StateLike, measurements: Any, dims: DimsLike | None = None, *, direction: str = "A->B"
) -> Array:
    """σ[x, a] = Tr_A[(M[x, a] ⊗ 1) ρ], with the axes (setting, outcome, d, d).

    Args:
        measurements: POVMs as `measurements[x][a]`. Short settings are padded with zero effects.
        dims: The two parties' dimensions. By default the measurements tell.
        direction: "B->A" if the second party measures.

    >>> from qcaliper import mub_measurements
    >>> assemblage("bell:3", mub_measurements(3, 2)).shape
    (2, 3, 3, 3)
    """
    given, effects = one_operand(rho, "rho"), as_measurements(measurements)
    direction, levels = parties.as_direction(direction), effects.shape[-1]

    def from_measurements(size: int) -> Dims:
        if size % levels or size == levels:
            raise InputError(f"Measurements of dimension {levels} do not fit a state of {size}.")
        return (levels, size // levels)[:: 1 if direction == "A->B" else -1]

    sites = resolve_dims(given.size, dims, [given.dims], from_measurements)
    parties.check_two_parties(sites)
    state, moved = validate(given)
    state, sites = parties.measuring_party_first(state, sites, direction)
    if sites[0] != levels:
        raise InputError(
            f"The measurements have dimension {levels}, but their party has {sites[0]}."
        )
    members = hermitian_part(parties.steered(state, sites, effects))
    return with_uncertainty(members, float(moved) + state_precision(given, float(moved)))


def check_size(settings: int, outcomes: int, d: int) -> None:
    """Refuse a problem past the solver's limits."""
    if not 2 <= d <= MAX_STEERED_DIMENSION:
        raise InputError(
            f"The steered party must have dimension 2 to {MAX_STEERED_DIMENSION}; got {d}."
        )
    if outcomes < 2:
        raise InputError("Measurements must have at least two outcomes.")
    if settings > MAX_STRATEGIES.bit_length() or outcomes**settings > MAX_STRATEGIES:
        raise InputError(
            f"{settings} settings with {outcomes} outcomes make {outcomes}^{settings} strategies; "
            f"the limit is {MAX_STRATEGIES:,}."
        )
    if settings * outcomes * d * d > MAX_ENTRIES:
        raise InputError(
            f"The assemblage has {settings * outcomes * d * d} entries; the limit is {MAX_ENTRIES}."
        )


def one_assemblage(value: Any) -> tuple[Array, float]:
    """A valid assemblage from a user's, and how far it was moved."""
    if isinstance(value, str):
        raise InputError(f"sigma must be an assemblage. Make one with qc.assemblage({value!r}, …).")
    table = operator_table(value, "sigma")
    check_size(*table.shape[:3])
    (members,), (moved,) = validate_assemblages(table[None], lambda _: "sigma")
    return members, float(moved)


def assemblage_precision(value: Any, repair_distance: float) -> float:
    """The distance by which a user's assemblage may be off."""
    table = operator_table(value, "sigma")
    own = table.shape[1] * trace_distance_bound(entry_error(table, repair_distance), table.shape[2])
    if not isinstance(value, UncertainArray):
        return own
    # Short numbers came from the state, which was judged already. A repair shows later rounding.
    return value.uncertainty + (own if repair_distance else 0)


def validate_assemblages(stack: Array, label: Callable[[int], str]) -> tuple[Array, Array]:
    """Valid assemblages, and how far each was moved. One that is too far away is refused."""
    given = stack.astype(complex, copy=False)
    largest = np.abs(given).max(axis=(1, 2, 3, 4))
    if not (largest < 1e100).all():
        raise InputError(
            f"{label(int((largest < 1e100).argmin()))} has NaN, or entries above 1e100."
        )
    members, moved = hermitian_part(given), np.zeros(len(given))
    flawed = _flawed(given, members)
    if flawed.any():
        members[flawed] = _nearest_assemblages(members[flawed])
        moved[flawed] = _distance(given[flawed], members[flawed])
        if (too_far := moved > REPAIR_LIMIT).any():
            position = int(too_far.argmax())
            raise InputError(_refusal(label(position), given[position], moved[position]))
    return members, moved


def marginal_of(members: Array) -> Array:
    """The steered party's state, averaged over the settings."""
    return members.sum(axis=(-4, -3)) / members.shape[-4]


def without_signalling(members: Array) -> Array:
    """The nearest table whose sum over outcomes is the same for every setting."""
    excess = members.sum(axis=-3) - marginal_of(members)[..., None, :, :]
    return members - excess[..., None, :, :] / members.shape[-3]


def _flawed(given: Array, hermitian: Array) -> Array:
    defects = np.abs(given - without_signalling(hermitian)).max(axis=(1, 2, 3, 4))
    flawed = (defects > ROUND_OFF) | (np.abs(trace(marginal_of(hermitian)) - 1) > ROUND_OFF)
    if is_positive(hermitian, ROUND_OFF / 2):
        return flawed
    return flawed | (np.linalg.eigvalsh(hermitian).min(axis=(1, 2, 3)) < -ROUND_OFF)


def _nearest_assemblages(hermitian: Array) -> Array:
    """Project in turn onto no-signalling and positive tables; white noise covers what is left."""
    members = without_signalling(hermitian)
    unsettled = np.arange(len(members))
    for _ in range(_PROJECTION_ROUNDS):
        lowest = np.linalg.eigvalsh(members[unsettled]).min(axis=(1, 2, 3))
        unsettled = unsettled[lowest < -ROUND_OFF]
        if not len(unsettled):
            break
        members[unsettled] = without_signalling(positive_part(members[unsettled]))
    deficit = np.maximum(-np.linalg.eigvalsh(members).min(axis=(1, 2, 3)), 1e-300)
    members = add_identity(members, deficit[:, None, None])
    return members / trace(marginal_of(members))[:, None, None, None, None]


def _distance(first: Array, second: Array) -> Array:
    return distance_moved(first, second).sum(axis=-1).max(axis=-1)


def _refusal(label: str, given: Array, distance: float) -> str:
    hermitian = hermitian_part(given)
    signalling = _distance(hermitian, without_signalling(hermitian))
    total, lowest = trace(marginal_of(hermitian)), np.linalg.eigvalsh(hermitian).min()
    defects = {
        f"it signals (the marginal depends on the setting, by {signalling:.3g})": signalling,
        f"its probabilities sum to {total:.4g}": abs(total - 1) / 2,
        f"it has negative eigenvalues down to {lowest:.3g}": -lowest,
        "it is not Hermitian": _distance(given, hermitian),
    }
    return beyond_repair(f"{label} is not an assemblage", defects, distance)
