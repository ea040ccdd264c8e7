"""A state in the frame where the searches work: the steered marginal is the identity."""

from typing import NamedTuple, Self

from qcaliper.quantum.matrices import keep_sites
from qcaliper.quantum.types import Array, Dims
from qcaliper.steering.parties import Filter, filter_for, filtered, steering_noise


class FilteredState(NamedTuple):
    """At visibility v, the filtered state is 1/d + v·signal."""

    rho: Array
    dims: Dims
    frame: Filter
    signal: Array
    is_faithful: bool  # Whether the filter lost nothing, so that a model found here is one of rho.

    @classmethod
    def of(cls, rho: Array, dims: Dims) -> Self:
        frame = filter_for(keep_sites(rho, dims, [1]))
        signal = filtered(rho - steering_noise(rho, dims), dims, frame.forward)
        is_faithful = not frame.loses(rho.reshape(dims * 2).swapaxes(1, 2)).any()
        return cls(rho, dims, frame, signal - steering_noise(signal, dims), is_faithful)
