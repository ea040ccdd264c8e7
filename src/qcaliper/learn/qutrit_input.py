"""Users' two-qutrit states, on their way to a model."""

import numpy as np

from qcaliper.datasets.qutrit_states import QUTRITS
from qcaliper.errors import InputError
from qcaliper.kernels.packed import pack
from qcaliper.kernels.stacks import spectra_of
from qcaliper.quantum.boundary import States, validate
from qcaliper.quantum.layout import Operands
from qcaliper.quantum.matrices import keep_sites
from qcaliper.quantum.precision import state_precision
from qcaliper.quantum.types import Array
from qcaliper.steering.parties import SUPPORT_FLOOR, measuring_party_first
from qcaliper.steering.states.filtered_state import Signals, state_signals

_BEYOND_ROUNDING = 0.01  # No eigenvalue this large comes from rounding to three decimals.


def qutrit_signals(
    given: Operands, direction: str = "A->B", *, repair: bool = False
) -> tuple[Signals, Array]:
    """The signals of a piece of a stack, and how far each state was moved to be one."""
    states, moved = qutrit_states(given, repair=repair)
    ordered = measuring_party_first(states, QUTRITS, direction)[0]
    return _supported_signals(ordered, given, moved), moved


def qutrit_states(given: Operands, *, repair: bool = False) -> States:
    """Always as a stack."""
    if given.size != 9:
        raise InputError(f"This is for two qutrits, but {given.name} has dimension {given.size}.")
    matrices, moved = validate(given, force=repair)
    return States(matrices.reshape(-1, 9, 9), moved.ravel())


def _supported_signals(states: Array, given: Operands, repair_distances: Array) -> Signals:
    """The signals, without the levels of Bob's that rounding alone may have filled.

    His filter would magnify those, and a rounded product state would look steerable.
    """
    populations = spectra_of(pack(keep_sites(states, QUTRITS, [1])))
    is_doubtful = (populations > SUPPORT_FLOOR) & (populations < _BEYOND_ROUNDING)
    floors = np.full((len(states), 1), SUPPORT_FLOOR)
    for row in np.flatnonzero(is_doubtful.any(axis=1)):
        moved = repair_distances[row]
        doubt = moved + state_precision(given.entry(int(row)), moved)
        floors[row] = np.clip(doubt, SUPPORT_FLOOR, _BEYOND_ROUNDING)
    return state_signals(states, QUTRITS, floors)
