"""Whether a state is steerable, with proofs in both directions."""

import math
from dataclasses import dataclass, fields

from qcaliper.errors import InputError
from qcaliper.quantum.boundary import validate
from qcaliper.quantum.dims import resolve_dims
from qcaliper.quantum.layout import Operands, one_operand
from qcaliper.quantum.precision import state_precision
from qcaliper.quantum.types import Dims, DimsLike, Seed, StateLike
from qcaliper.runtime.display import Displayed
from qcaliper.runtime.limits import STEERING_ITERATIONS, Limits
from qcaliper.runtime.options import choice, random_generator, whole_number
from qcaliper.runtime.progress import Progress
from qcaliper.runtime.threads import serial_blas
from qcaliper.steering import parties
from qcaliper.steering.assemblages import check_size
from qcaliper.steering.states import plans
from qcaliper.steering.states.certificate import SteeringCertificate
from qcaliper.steering.states.search import Search
from qcaliper.steering.verdicts import total_uncertainty

MAX_LOCAL_DIMENSION = 4

_CLOSED = 1e-6
_SPIN_SETTINGS = 3


@dataclass(frozen=True, eq=False)
class Steerability(SteeringCertificate, Displayed, view="steering"):
    """A certificate, and the trace distance by which the input was moved to make `rho`."""

    repair_distance: float

    def __repr__(self) -> str:
        numbers = ("lower", "upper", "margin", "uncertainty")
        shown = ", ".join(f"{name}={getattr(self, name):.7g}" for name in numbers)
        return f"Steerability(verdict='{self.verdict}', direction={self.direction!r}, {shown})"


def steerability(
    rho: StateLike,
    dims: DimsLike | None = None,
    *,
    direction: str = "A->B",
    settings: int | None = None,
    effort: str = "decide",
    method: str = "auto",
    uncertainty: float | None = None,
    repair: bool = False,
    time_limit: float | None = None,
    seed: Seed = 0,
    progress: bool = True,
) -> Steerability:
    """A verdict on steering, and a bracket on the critical visibility. Both proofs are checked.

    That is the largest v at which v·ρ + (1 − v)·1/d⊗ρ_B is unsteerable for all projective
    measurements. The verdict is "steerable" only if its margin exceeds the input's uncertainty.

    Args:
        dims: Two local dimensions, 2 to 4 each. By default the input's own, or two equal ones.
        direction: "A->B" if the first party measures and the second is steered, or "B->A".
        settings: Search for the best inequality with exactly this many measurements.
        effort: "decide" stops at a verdict. "medium" and "high" go on to tighten the bracket.
        method: "auto"; "see-saw" to accept only proofs of steering that a lab can measure; or
            "random-spin" for 100 random sets of spin measurements, of 3 settings by default.
        uncertainty: How far `rho` may be off, in trace distance. By default it is judged by its
            digits and its dtype.
        repair: Use the nearest state however far away it is. The move counts as uncertainty.
        time_limit: Seconds after which to return what has been proven.

    >>> result = steerability("isotropic:3:0.45")
    >>> print(result.verdict, f"{result.lower:.4f} {result.upper:.4f}")
    steerable 0.9259 0.9259
    """
    limits = Limits.starting_now(_CLOSED, STEERING_ITERATIONS, time_limit)
    given, direction = one_operand(rho, "rho"), parties.as_direction(direction)
    sites = steering_dims(given, dims)
    plan = plans.EFFORTS[choice(effort, "effort", plans.EFFORTS)]
    method = choice(method, "method", ["auto", "see-saw", "random-spin"])
    if settings is not None:
        settings = whole_number(settings, "settings", 1)
        check_size(settings, *(sites if direction == "A->B" else sites[::-1]))
    state, distance = validate(given, force=repair)
    moved = float(distance)
    total = total_uncertainty(moved, uncertainty, lambda: state_precision(given, moved))
    blank = SteeringCertificate(0.0, math.inf, sites, direction, total, total, state, None, None)

    with Progress(enabled=progress) as status, serial_blas:
        search = Search(blank, random_generator(seed), limits, status)
        search.try_cheap_models(moved + (uncertainty or 0))
        if method == "random-spin":
            search.try_random_spins(settings or _SPIN_SETTINGS)
        elif settings is not None:
            plans.converge(search, settings, plan)
        else:
            if method == "auto":
                search.try_twirling()
            plans.climb(search, plan)
    found = {field.name: getattr(search.best, field.name) for field in fields(search.best)}
    result = Steerability(**found, repair_distance=moved)
    result.verify()
    return result


def steering_dims(given: Operands, dims: DimsLike | None) -> Dims:
    """The two parties of a state, if its steerability can be sought."""
    sites = resolve_dims(given.size, dims, [given.dims], parties.as_equal_parties)
    parties.check_two_parties(sites)
    if max(sites) > MAX_LOCAL_DIMENSION:
        raise InputError(f"Local dimensions are limited to {MAX_LOCAL_DIMENSION}; got {sites}.")
    return sites
