"""A confidence interval for W1 between a measured state and a target, or another measured state."""

import functools
import itertools
import math
from dataclasses import dataclass, field

import numpy as np

from qcaliper.errors import InputError
from qcaliper.lab.betting import Bet
from qcaliper.lab.counts import Counts
from qcaliper.lab.tomography import Design
from qcaliper.quantum.boundary import validate
from qcaliper.quantum.dims import resolve_dims
from qcaliper.quantum.layout import one_operand
from qcaliper.quantum.matrices import add_identity, inner, traceless_part
from qcaliper.quantum.types import Array, Dims, Seed, StateLike
from qcaliper.runtime.display import Displayed
from qcaliper.runtime.options import random_generator, real_number
from qcaliper.runtime.threads import serial_blas
from qcaliper.wasserstein.distance import W1Result, w1

_TOL = 1e-3  # Of the solves, whose brackets are allowed for.
_ROUGHLY_SETTLED = 1e-4


@dataclass(frozen=True, eq=False)
class W1Interval(Displayed, view="w1_counts"):
    """W1 between the true states is from `low` to `high`, with at least this confidence.

    Attributes:
        estimate: W1 between the states of maximum likelihood. It is biased upwards.
        repair_distance: How far a target was moved to make it a state.
        plug_in: That solve, with the states as `rho` and `sigma`.
        observable: Of Lipschitz constant at most 1. Half of the shots chose it, and the other half
            measured it to give `low`.
    """

    low: float
    high: float
    confidence: float
    estimate: float
    repair_distance: float = field(repr=False)
    plug_in: W1Result = field(repr=False)
    observable: Array = field(repr=False)


def w1_from_counts(
    counts: Counts | StateLike,
    other: Counts | StateLike,
    *,
    confidence: float = 0.95,
    repair: bool = False,
    seed: Seed = 0,
) -> W1Interval:
    """W1 between what the counts were measured on and a target state, or a second set of counts.

    The interval holds for any number of shots, if they are independent and the bases are as stated.
    With `repair`, a target is replaced by the nearest state however far away that is.

    >>> from qcaliper import simulate_counts
    >>> found = w1_from_counts(simulate_counts("ghz:3", 10_000, seed=0), "ghz:3")
    >>> found.low, found.high < 0.06
    (0.0, True)
    """
    risk = (1 - real_number(confidence, "confidence", 0.5, 1 - 1e-12)) / 2
    dims, rng = _common_dims(counts, other), random_generator(seed)
    with serial_blas:
        first, second = (
            _Measured(given, rng) if isinstance(given, Counts) else _Known(given, dims, repair)
            for given in (counts, other)
        )
        solve = functools.partial(w1, dims=dims, tol=_TOL)
        plug_in = solve(first.likeliest(), second.likeliest())
        observable = solve(first.from_first_half(), second.from_first_half()).observable
        low = first.bet(observable).joined(second.bet(-observable)).lower_bound(risk)
        allowance = math.sqrt(
            -2 * math.log(risk) * (first.most_variance() + second.most_variance())
        )
        high = min(_w1_norm(first.unbiased() - second.unbiased(), dims) + allowance, len(dims))
    low = min(max(low, 0.0), high)
    return W1Interval(
        low,
        float(high),
        float(confidence),
        plug_in.value,
        first.moved + second.moved,
        plug_in,
        observable,
    )


class _Measured:
    moved = 0.0

    def __init__(self, counts: Counts, rng: np.random.Generator) -> None:
        self._design, self._table = Design.of(counts), counts.table
        self._halves = [half.table for half in counts.halves(rng)]

    def likeliest(self) -> Array:
        return self._design.most_likely(self._table).state

    def from_first_half(self) -> Array:
        return self._design.most_likely(self._halves[0], _ROUGHLY_SETTLED).state

    def unbiased(self) -> Array:
        return self._design.linear_inversion(self._table)

    def bet(self, observable: Array) -> Bet:
        return Bet.on(self._design.scores(observable), *self._halves)

    def most_variance(self) -> float:
        return score_spread(self._design) / float(self._table.sum(axis=1).min())


class _Known:
    def __init__(self, state: StateLike, dims: Dims, repair: bool) -> None:
        given = one_operand(state, "The target")
        if given.size != math.prod(dims):
            raise InputError(
                f"{given.name} has dimension {given.size}, but the counts have dims {dims}."
            )
        resolve_dims(given.size, dims, [given.dims])
        self._state, moved = validate(given, force=repair)
        self.moved = float(moved)

    def likeliest(self) -> Array:
        return self._state

    from_first_half = unbiased = likeliest

    def bet(self, observable: Array) -> Bet:
        return Bet(np.zeros(1), np.zeros(1), float(inner(observable, self._state)), 0.0)

    def most_variance(self) -> float:
        return 0.0


def score_spread(design: Design) -> float:
    """For any H of Lipschitz constant 1, a bound on Σ (half the range of a setting's scores)².

    Split H into parts H_A that act on exactly the sites A. Then Σ |A|·‖H_A‖² ≤ nD/4 in Frobenius
    norm, the largest scores of H_A have squares that sum to w_A·‖H_A‖² at most, and the inequality
    of Cauchy and Schwarz joins the two.
    """
    factors = []  # Of w_A, for a site outside A and for one inside.
    for effects, d in zip(design.effects, design.dims, strict=True):
        least_coverage = np.linalg.svd(effects, compute_uv=False)[-1] ** 2
        factors.append((1 / len(effects), (1 - 1 / d) / least_coverage))
    subsets = list(itertools.product([0, 1], repeat=len(factors)))[1:]
    total = sum(math.prod(f[k] for f, k in zip(factors, A, strict=True)) / sum(A) for A in subsets)
    return float(len(factors) * math.prod(design.dims) / 4 * total)


def _w1_norm(difference: Array, dims: Dims) -> float:
    """A proven upper bound. A small multiple of any difference is one of two states."""
    traceless, size = traceless_part(difference), math.prod(dims)
    scale = size * max(float(np.linalg.norm(traceless, 2)), 1e-12) * 2
    shifted = add_identity(traceless / scale, 1 / size)
    return scale * w1(shifted, np.eye(size) / size, dims, tol=_TOL).upper


def _common_dims(*sides: Counts | StateLike) -> Dims:
    found = sorted({side.dims for side in sides if isinstance(side, Counts)})
    if not found:
        raise InputError("Neither argument is counts from read_counts. For two states, use w1.")
    if len(found) > 1:
        raise InputError(f"The counts have different sites: {found[0]} and {found[1]}.")
    return found[0]
