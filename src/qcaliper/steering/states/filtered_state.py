"""A state in the frame where the searches work: the steered marginal is the identity."""

from typing import NamedTuple, Self

import numpy as np

from qcaliper.quantum.matrices import keep_sites
from qcaliper.quantum.types import Array, Dims
from qcaliper.steering.assemblages import PURE_NOISE
from qcaliper.steering.parties import Filter, filter_for, filtered, steering_noise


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
        signal = filtered(rho - steering_noise(rho, dims), dims, local.forward)
        is_faithful = not local.loses(rho.reshape(dims * 2).swapaxes(1, 2)).any()
        return cls(rho, dims, local, signal - steering_noise(signal, dims), is_faithful)
