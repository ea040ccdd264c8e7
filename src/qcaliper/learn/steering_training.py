"""Training a `SteeringSurrogate`, and calibrating it on rows that it has not seen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from qcaliper.datasets.qutrit_states import QUTRITS
from qcaliper.datasets.store import Dataset
from qcaliper.errors import InputError
from qcaliper.learn.networks import Network, epochs_for
from qcaliper.learn.steering_invariants import Invariants, steering_invariants
from qcaliper.learn.steering_surrogate import (
    SteeringEstimates,
    SteeringSurrogate,
    bounded_strength,
    evidence,
)
from qcaliper.learn.training_data import common_setting, training_shards
from qcaliper.quantum.types import Array
from qcaliper.runtime.options import whole_number
from qcaliper.runtime.progress import Progress
from qcaliper.runtime.threads import serial_blas
from qcaliper.steering.states.filtered_state import state_signals

LEAST_ROWS, LEAST_OF_A_CLASS = 400, 50

_WIDTHS, _LOGIT_WIDTHS = (96, 64), (16,)
_SCORED_SHARE, _MOST_SCORED = 0.1, 1000
_CALIBRATION_SHARE, _MOST_FOR_CALIBRATION = 0.2, 5000
_CALIBRATION_ROWS_SEEN = 2_000_000


class Scores(NamedTuple):
    accuracy: float
    brier_score: float  # The mean squared error of the probabilities.
    median_relative_error: float  # Of the visibility.
    rows: int

    @classmethod
    def of(cls, estimates: SteeringEstimates, labels: Array, upper: Array) -> "Scores":
        return cls(
            float(np.mean((estimates.probability > 0.5) == labels)),
            float(np.mean((estimates.probability - labels) ** 2)),
            float(np.median(np.abs(estimates.visibility / upper - 1))),
            len(labels),
        )


class Training(NamedTuple):
    """A model, and its scores on rows that had no part in it."""

    model: SteeringSurrogate
    held_out: Scores


class Examples(NamedTuple):
    known: Invariants
    labels: Array
    upper: Array

    def rows(self, chosen: Array) -> "Examples":
        known = Invariants(*(column[chosen] for column in self.known))
        return Examples(known, self.labels[chosen], self.upper[chosen])


def train_steering_surrogate(*datasets: Dataset, seed: int = 0, progress: bool = True) -> Training:
    """Fit a model to datasets with see-saw labels. Only the features are held in memory."""
    seed = whole_number(seed, "seed", 0, 2**32 - 1)
    with Progress(enabled=progress) as status, serial_blas:
        return fit_examples(examples_of(datasets, status), seed, status)


def examples_of(datasets: Sequence[Dataset], status: Progress) -> Examples:
    common_setting(datasets, "see-saw", "settings")
    pieces = []
    for shard in training_shards(datasets, status):
        known = steering_invariants(state_signals(shard["rho"], QUTRITS))
        pieces.append([*known, shard["label"], shard["upper"]])
    *columns, labels, upper = map(np.concatenate, zip(*pieces, strict=True))
    return Examples(Invariants(*columns), labels, upper)


def fit_examples(examples: Examples, seed: int, status: Progress) -> Training:
    scored, held, seen = _split(examples, seed)

    def fit(inputs: Array, targets: Array, widths: tuple[int, ...], epochs: int) -> Network:
        return Network.fitted(
            inputs, targets, widths, epochs, seed, lambda: status.show("Training")
        )

    targets = -np.log(seen.upper * seen.known.norm)
    log_strength = fit(seen.known.features, targets, _WIDTHS, epochs_for(len(targets)))
    inputs = evidence(bounded_strength(log_strength, held.known), held.known)
    logit = fit(
        inputs, held.labels, _LOGIT_WIDTHS, _CALIBRATION_ROWS_SEEN // max(len(inputs), 1000)
    )
    model = SteeringSurrogate(log_strength, logit)
    return Training(model, Scores.of(model.from_invariants(scored.known), *scored[1:]))


def _split(examples: Examples, seed: int) -> list[Examples]:
    """The rows that score the model, those that calibrate it, and those that teach it."""
    usable = np.flatnonzero(np.isfinite(examples.upper))
    count, steerable = len(usable), int(examples.labels[usable].sum())
    if count < LEAST_ROWS or min(steerable, count - steerable) < LEAST_OF_A_CLASS:
        raise InputError(
            f"Training needs {LEAST_ROWS} states, with {LEAST_OF_A_CLASS} of each label; got "
            f"{steerable} that are steerable and {count - steerable} that were not detected."
        )
    sizes = [
        min(int(_SCORED_SHARE * count), _MOST_SCORED),
        min(int(_CALIBRATION_SHARE * count), _MOST_FOR_CALIBRATION),
    ]
    parts = np.split(np.random.default_rng(seed).permutation(usable), np.cumsum(sizes))
    return [examples.rows(part) for part in parts]
