"""Searches of fixed effort for a proof of steering, by which datasets are labelled.

They seek no model beyond the closed forms, so a state that they miss is only "not detected".
"""

import math
from typing import NamedTuple

import numpy as np

from qcaliper.quantum.types import Array, Dims
from qcaliper.runtime.ascent import Schedule
from qcaliper.runtime.limits import STEERING_ITERATIONS, Limits
from qcaliper.runtime.progress import Progress
from qcaliper.steering.states.certificate import SteeringCertificate
from qcaliper.steering.states.search import Search
from qcaliper.steering.verdicts import Verdict

_STARTS, _SCHEDULE = 16, Schedule(3, 30, 1e-3)
_LIMITS = Limits(1e-6, STEERING_ITERATIONS)


class Detection(NamedTuple):
    """The outcome of a search whose proof has been checked."""

    is_steerable: bool
    upper: float  # On the critical visibility.
    sets_tried: int = 0  # Of random spin measurements.


def by_see_saw(rho: Array, dims: Dims, settings: int, rng: np.random.Generator) -> Detection:
    """The better of twirling and the see-saw."""
    search = _new_search(rho, dims, rng)
    search.try_cheap_models(0.0)
    search.try_twirling()
    if not search.is_over:
        search.try_see_saw(settings, _STARTS, _SCHEDULE)
    return _checked(search.best)


def by_random_spins(
    rho: Array, dims: Dims, settings: int, rng: np.random.Generator, most_sets: int
) -> Detection:
    """Each SDP stops once its sign is known, and the search at its first detection."""
    search = _new_search(rho, dims, rng)
    tried = search.try_spins_until_detected(settings, most_sets)
    return _checked(search.best)._replace(sets_tried=tried)


def _new_search(rho: Array, dims: Dims, rng: np.random.Generator) -> Search:
    blank = SteeringCertificate(0.0, math.inf, dims, "A->B", 0.0, 0.0, rho, None, None)
    return Search(blank, rng, _LIMITS, Progress(enabled=False))


def _checked(found: SteeringCertificate) -> Detection:
    if found.proof is not None:
        found.proof.check(found.dims)
    return Detection(found.verdict == Verdict.STEERABLE, found.upper)
