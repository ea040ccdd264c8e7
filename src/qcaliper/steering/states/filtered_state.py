"""A state in the frame where the searches work: the steered marginal is the identity."""

from typing import NamedTuple, Self

import numpy as np

from qcaliper.quantum.matrices import keep_sites
from qcaliper.quantum.types import Array, Dims
from qcaliper.steering.assemblages import PURE_NOISE
from qcaliper.steering.parties import SUPPORT_FLOOR, Filter, filter_for, filtered, steering_noise


class FilteredState(NamedTuple):
    """At visibility v, the filtered state is 1/d + v·signal."""

    rho: Array
    dims: Dims
    filter: Filter
    signal: Array
    is_faithful: bool  # Whether the filter lost nothing, so that a model found here is one of rho.

    @property
    def round_off(self) -> float:
        """Of the signal, in operator norm. The filter magnifies it."""
        return float(4 * PURE_NOISE * len(self.rho) * np.square(np.abs(self.filter.forward)).sum())

    @classmethod
    def of(cls, rho: Array, dims: Dims) -> Self:
        local = filter_for(keep_sites(rho, dims, [1]))
        is_faithful = not local.loses(rho.reshape(dims * 2).swapaxes(1, 2)).any()
        return cls(rho, dims, local, _signals(rho, dims, local), is_faithful)


class Signals(NamedTuple):
    """The signals of a stack of states, and the projectors onto the steered party's supports."""

    operators: Array
    supports: Array


def state_signals(states: Array, dims: Dims, floors: Array | float = SUPPORT_FLOOR) -> Signals:
    """A marginal's eigenvalues under `floors` are dropped."""
    local = filter_for(keep_sites(states, dims, [1]), floors)
    return Signals(_signals(states, dims, local), np.eye(dims[1]) - local.kernel)


def _signals(states: Array, dims: Dims, local: Filter) -> Array:
    signals = filtered(states - steering_noise(states, dims), dims, local.forward)
    return signals - steering_noise(signals, dims)
