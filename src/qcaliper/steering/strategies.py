"""Sums over deterministic strategies, in plain NumPy.

A strategy λ gives an outcome λ(x) for each setting x. They are numbered like
`itertools.product(range(outcomes), repeat=settings)`.
"""

import numpy as np

from qcaliper.quantum.types import Array

MAX_STRATEGIES = 2**18


def strategy_sums(table: Array) -> Array:
    """Σ_x table[x, λ(x)] for each strategy."""
    sums = table[0]
    for setting in table[1:]:
        sums = (sums[:, None] + setting).reshape(-1, *table.shape[2:])
    return sums


def modelled_assemblage(hidden_states: Array, settings: int, outcomes: int) -> Array:
    """For each x and a, the sum of the hidden states of the strategies with λ(x) = a."""
    table = []
    for _ in range(settings):
        by_outcome = hidden_states.reshape(outcomes, -1, *hidden_states.shape[1:])
        table.append(by_outcome.sum(axis=1))
        hidden_states = by_outcome.sum(axis=0)
    return np.array(table)


def least_norm_model(assemblage: Array) -> Array:
    """Hermitian hidden states, not always positive, that give a no-signalling assemblage."""
    settings, outcomes = assemblage.shape[:2]
    marginal = assemblage.sum(axis=(0, 1)) / settings
    return (outcomes * strategy_sums(assemblage) - (settings - 1) * marginal) / outcomes**settings


def guessing_model(assemblage: Array) -> Array:
    """Hidden states for visibility 1/settings: guess the setting, and measure it in advance."""
    return strategy_sums(assemblage) / (
        len(assemblage) * assemblage.shape[1] ** (len(assemblage) - 1)
    )
