"""A test of steering on counts, and the shots that it needs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from qcaliper.errors import InputError
from qcaliper.lab.betting import Bet
from qcaliper.lab.counts import MAX_SHOTS, Counts, check_is_counts, probabilities_of
from qcaliper.lab.steering_scenario import Scenario
from qcaliper.quantum.types import Array, DimsLike, Seed, StateLike
from qcaliper.runtime.display import Displayed
from qcaliper.runtime.options import random_generator, real_number
from qcaliper.runtime.progress import Progress
from qcaliper.runtime.threads import serial_blas
from qcaliper.steering.parties import as_direction

_SMALLEST_P = 1e-300
_REHEARSALS, _GROWTH = 100, 1.2
_LEAST_DIVERGENCE, _IDEAL_SHOTS = 1e-7, 1e8


@dataclass(frozen=True, eq=False)
class SteeringEvidence(Displayed, view="steering_counts"):
    """A steering inequality that half of the shots chose, and the other half tested.

    Without steering, Σ coefficients[setting, outcome] · P(outcome | setting) ≤ 0.

    Attributes:
        p_value: Without steering, one this small has at most this probability. A large one is no
            sign that the state is unsteerable.
        violation, standard_error: That sum on the testing half, and its spread.
        coefficients: Laid out like the table of `counts`.
    """

    p_value: float
    violation: float
    standard_error: float
    direction: str
    coefficients: Array = field(repr=False)
    counts: Counts = field(repr=False)


def steering_from_counts(
    counts: Counts, dims: DimsLike | None = None, *, direction: str = "A->B", seed: Seed = 0
) -> SteeringEvidence:
    """Test for steering with the settings that were measured, whichever those are.

    Nothing is assumed of the measuring party's device, so its bases need not be stated. The steered
    party's are trusted. The p-value holds for any number of independent shots.

    Args:
        dims: Groups more than two sites into the two parties.
        seed: Of the split. Fix it before looking: the best of several seeds is no p-value.

    >>> from qcaliper import simulate_counts
    >>> counts = simulate_counts("werner:2:0.8", 1000, settings=["XX", "YY", "ZZ"], seed=0)
    >>> steering_from_counts(counts).p_value < 1e-9
    True
    """
    check_is_counts(counts)
    direction = as_direction(direction)
    with serial_blas:
        return _tested(counts, Scenario.of(counts, dims, direction), random_generator(seed))


def shots_for_steering(
    state: StateLike,
    dims: DimsLike | None = None,
    *,
    significance: float = 0.05,
    power: float = 0.9,
    bases: Any = None,
    settings: Sequence[Sequence[str]] | None = None,
    direction: str = "A->B",
    seed: Seed = 0,
    progress: bool = True,
) -> int:
    """The shots for each setting with which `steering_from_counts` would reach the significance.

    The whole test is rehearsed on 100 simulated experiments, at more and more shots, until the
    share `power` of them succeed. `bases` and `settings` are as for `simulate_counts`.
    """
    level = real_number(significance, "significance", 1e-100, 0.5)
    failures_allowed = int((1 - real_number(power, "power", 0.5, 0.99)) * _REHEARSALS + 1e-9)
    ideal, rng = probabilities_of(state, dims, bases, settings), random_generator(seed)
    scenario = Scenario.of(ideal, None, as_direction(direction))

    def is_enough(shots: int) -> bool:
        failures = 0
        for done in range(1, _REHEARSALS + 1):
            status.show(f"Rehearsing with {shots:,} shots for each setting")
            counts = replace(ideal, table=rng.multinomial(shots, ideal.table))
            failures += _tested(counts, scenario, rng).p_value > level
            if failures > min(failures_allowed, 3 + 2 * failures_allowed * done / _REHEARSALS):
                return False
        return True

    with Progress(enabled=progress) as status, serial_blas:
        shots = max(math.ceil(-2 * math.log(level) / _divergence(ideal.table, scenario)), 2)
        while shots <= MAX_SHOTS and not is_enough(shots):
            shots = math.ceil(_GROWTH * shots)
    if shots > MAX_SHOTS:
        raise InputError("These settings would need over 10⁹ shots each to show steering.")
    return shots


def _divergence(probabilities: Array, scenario: Scenario) -> float:
    """From the nearest model, for a shot of each setting: no test gains evidence any faster."""
    local, seen = scenario.likeliest_local(_IDEAL_SHOTS * probabilities), probabilities > 0
    divergence = float(probabilities[seen] @ np.log(probabilities[seen] / local[seen]))
    if divergence < _LEAST_DIVERGENCE:
        raise InputError("These settings do not show this state to be steerable, with any shots.")
    return divergence


def _tested(counts: Counts, scenario: Scenario, rng: np.random.Generator) -> SteeringEvidence:
    choosing, testing = (half.table for half in counts.halves(rng))
    coefficients = _best_inequality(choosing, scenario)
    bet = Bet.on(coefficients, choosing, testing)
    p_value = max(math.exp(bet.log_p_value()), _SMALLEST_P)
    direction = "B->A" if scenario.steered_first else "A->B"
    return SteeringEvidence(
        p_value, bet.estimate, bet.variance**0.5, direction, coefficients, counts
    )


def _best_inequality(table: Array, scenario: Scenario) -> Array:
    """The one that best tells the counts from the likeliest model, scaled to a largest entry of 1.

    Any signalling in the counts is noise, or a drift, and is taken out first.
    """
    smoothed = table + 1 / table.shape[1]
    local = scenario.likeliest_local(smoothed)
    expected = smoothed.sum(axis=1, keepdims=True) * local
    weights = np.sqrt(expected) / local
    directions = (scenario.without_signalling() * weights).reshape(-1, table.size).T
    residuals = ((smoothed - expected) / np.sqrt(expected)).ravel()
    scores = (directions @ np.linalg.lstsq(directions, residuals)[0]).reshape(table.shape) * weights
    scores /= np.abs(scores).max() + 1e-300
    return scores - scenario.local_bound(scores) / len(scores)
