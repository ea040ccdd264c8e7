"""Local dimensions: checking them, and settling on them when several sources have a say."""

import itertools
import math
import operator
from collections.abc import Callable, Iterable

from qcaliper.errors import InputError
from qcaliper.quantum.types import Dims, DimsLike
from qcaliper.runtime.options import whole_number

MAX_DIMENSION = 4096


def check_dimension(size: int, name: str, limit: int = MAX_DIMENSION) -> None:
    """Refuse a total dimension past the limit."""
    if size > limit:
        shown = size if size.bit_length() < 40 else f"about 2^{size.bit_length() - 1}"
        raise InputError(f"{name} has dimension {shown}; the limit is {limit}.")


def as_dims(dims: DimsLike) -> Dims:
    """A user's local dimensions as a tuple. One number is a single site."""
    sites = dims if isinstance(dims, Iterable) else [dims]
    checked = tuple(whole_number(d, "Each entry of dims", 2) for d in sites)
    if not checked:
        raise InputError("dims must list at least one site.")
    check_dimension(math.prod(checked), f"dims {checked}")
    return checked


def as_qubits(size: int) -> Dims:
    """Read a power of two as qubits."""
    if size.bit_count() != 1:
        raise InputError(
            f"Dimension {size} is not a power of two, so the sites are unknown. Give the local "
            "dimensions, such as dims=(2, 3) or --dims 2,3."
        )
    return (2,) * (size.bit_length() - 1)


def resolve_dims(
    size: int,
    given: DimsLike | None,
    declared: Iterable[Dims | None],
    default: Callable[[int], Dims] = as_qubits,
) -> Dims:
    """The dims that were given, or else those that the inputs carry, or else the default.

    Given dims may split or group an input's own sites, but not cut across them.
    """
    known = sorted({dims for dims in declared if dims is not None})
    if given is None:
        if len(known) > 1:
            raise InputError(f"The inputs have different sites: {known[0]} and {known[1]}.")
        return known[0] if known else default(size)
    dims = as_dims(given)
    if math.prod(dims) != size:
        raise InputError(f"dims {dims} make dimension {math.prod(dims)}, but the input has {size}.")
    for own in known:
        cuts = sorted({*_cuts(dims), *_cuts(own)})
        if any(larger % smaller for smaller, larger in itertools.pairwise(cuts)):
            raise InputError(f"dims {dims} contradict the input's own dims {own}.")
    return dims


def _cuts(dims: Dims) -> Iterable[int]:
    return itertools.accumulate(dims, operator.mul)
