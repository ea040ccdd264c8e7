"""Finite-sample statements about a sum of means, which hold for any number of shots.

Each setting has a score for each outcome, and S is the sum of the settings' mean scores. Give each
shot the gain Y = (score − centre)/shots. For any stake λ that keeps 1 + λY positive,

    E Π (1 + λY) ≤ exp λ(S − Σ centres),

because 1 + x ≤ eˣ. Markov's inequality does the rest. The centres and the stake come from other
shots, and with good ones the bound is close to that of a normal distribution with the true
variance.
"""

import math
from typing import NamedTuple, Self

import numpy as np
from scipy.special import logsumexp

from qcaliper.quantum.types import Array

_BOLDEST = 0.9  # The share of the stake that one shot may lose.
_SIGMAS_EXPECTED = np.array([2.5, 4, 7, 12, 24, 50, 120, 400])
_PRIOR = 2.0 ** -np.array([2, 2, 2, 3, 4, 5, 6, 6])


class Bet(NamedTuple):
    """The cells of all settings are in one flat list."""

    gains: Array
    counts: Array
    centre: float
    variance: float  # Of the estimate of S, judging by the other shots.

    @classmethod
    def on(cls, scores: Array, earlier: Array, counts: Array) -> Self:
        """All are by setting and outcome. The scores may depend on `earlier`, not on `counts`."""
        smoothed = earlier + 1 / earlier.shape[1]
        expected = smoothed / smoothed.sum(axis=1, keepdims=True)
        shots = counts.sum(axis=1, keepdims=True)
        centres = (expected * scores).sum(axis=1, keepdims=True)
        gains = (scores - centres) / shots
        variance = float((shots * expected * gains**2).sum())
        return cls(gains.ravel(), counts.ravel(), float(centres.sum()), variance)

    def joined(self, other: "Bet") -> "Bet":
        """On the sum of both S."""
        gains, counts = np.append(self.gains, other.gains), np.append(self.counts, other.counts)
        return Bet(gains, counts, self.centre + other.centre, self.variance + other.variance)

    @property
    def estimate(self) -> float:
        """Of S. It is unbiased."""
        return self.centre + float(self.counts @ self.gains)

    def lower_bound(self, risk: float) -> float:
        """S is below this with a probability of `risk` at most."""
        stake = self._stake(math.sqrt(-2 * math.log(risk)))
        return self.centre + (self._log_wealth(stake) + math.log(risk)) / stake

    def log_p_value(self) -> float:
        """For the hypothesis S ≤ 0. Each of a few stakes suits another strength of evidence."""
        stakes = map(self._stake, _SIGMAS_EXPECTED)
        logs = [self._log_wealth(stake) + stake * self.centre for stake in stakes]
        return min(-float(logsumexp(logs, b=_PRIOR)), 0.0)

    def _stake(self, sigmas: float) -> float:
        return 1 / max(math.sqrt(self.variance) / sigmas, -self.gains.min() / _BOLDEST, 1e-12)

    def _log_wealth(self, stake: float) -> float:
        return float(self.counts @ np.log1p(stake * self.gains))
