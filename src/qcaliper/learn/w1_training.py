"""Training a `W1Surrogate`, and calibrating its intervals on rows that it has not seen."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from qcaliper.datasets.store import Dataset
from qcaliper.errors import InputError
from qcaliper.learn.networks import Network, epochs_for
from qcaliper.learn.training_data import common_setting, training_shards
from qcaliper.learn.w1_invariants import Invariants, w1_invariants
from qcaliper.learn.w1_surrogate import W1Estimates, W1Surrogate
from qcaliper.quantum.types import Array
from qcaliper.runtime.options import whole_number
from qcaliper.runtime.progress import Progress
from qcaliper.runtime.threads import serial_blas
from qcaliper.wasserstein.certificate import state_difference

LEAST_ROWS = 400

_COVERAGE = 0.95
_CALIBRATION_SHARE = 0.1
_WIDTHS, _ERROR_WIDTHS = (128, 128, 64), (48, 24)
_DISTINCT = 1e-9  # Nearer states differ by little but round-off.
_WIDEST_LABEL = 5e-3
_LEAST_ERROR = 3e-4


class Scores(NamedTuple):
    r2: float
    median_relative_error: float
    coverage: float
    rows: int

    @classmethod
    def of(cls, estimates: W1Estimates, lower: Array, upper: Array) -> "Scores":
        """Against proven brackets. An interval covers if it meets the bracket."""
        truth = (lower + upper) / 2
        errors = estimates.estimate - truth
        return cls(
            float(1 - np.mean(errors**2) / max(truth.var(), 1e-300)),
            float(np.median(np.abs(errors) / np.maximum(truth, _DISTINCT))),
            float(np.mean((estimates.low <= upper + 1e-12) & (lower - 1e-12 <= estimates.high))),
            len(truth),
        )


class Training(NamedTuple):
    """A model, and its scores on the rows that only calibrated it and repeat no other."""

    model: W1Surrogate
    held_out: Scores


def train_w1_surrogate(*datasets: Dataset, seed: int = 0, progress: bool = True) -> Training:
    """Fit a model to datasets with W1 labels. Only the features are held in memory."""
    seed = whole_number(seed, "seed", 0, 2**32 - 1)
    qubits = common_setting(datasets, "w1", "qubits")
    if any(dataset.settings["tol"] > _WIDEST_LABEL for dataset in datasets):
        raise InputError(f"Labels must have a tol of {_WIDEST_LABEL} or less, to calibrate by.")
    with Progress(enabled=progress) as status, serial_blas:
        known, lower, upper = _rows(datasets, status)
        if len(lower) < LEAST_ROWS:
            raise InputError(
                f"Training needs {LEAST_ROWS} pairs of distinct states; got {len(lower)}."
            )
        order = np.random.default_rng(seed).permutation(len(lower))
        held, seen = np.split(order, [math.ceil(_CALIBRATION_SHARE * len(order))])
        features, targets = known.features, np.log((lower + upper) / 2 / known.lower)
        epochs = epochs_for(len(seen))

        def fit(wanted: Array, widths: tuple[int, ...], passes: int) -> Network:
            return Network.fitted(
                features[seen], wanted[seen], widths, passes, seed, lambda: status.show("Training")
            )

        log_ratio = fit(targets, _WIDTHS, epochs)
        fitted = np.clip(log_ratio(features), 0, np.log(known.upper / known.lower))
        log_errors = np.log(np.abs(fitted - targets) + _LEAST_ERROR)
        log_half_width = fit(log_errors, _ERROR_WIDTHS, epochs // 4)
    _calibrate(log_half_width, features[held], log_errors[held])
    model = W1Surrogate(qubits, log_ratio, log_half_width)
    if not (is_repeat := repeats(features[held], features[seen])).all():
        held = held[~is_repeat]
    estimates = model.from_invariants(Invariants(*(column[held] for column in known)))
    return Training(model, Scores.of(estimates, lower[held], upper[held]))


def repeats(rows: Array, earlier: Array) -> Array:
    """Which rows also occur among the earlier ones. Named states have only so many pairs."""
    own, others = ([row.tobytes() for row in table.round(9) + 0.0] for table in (rows, earlier))
    known = set(others)
    return np.array([row in known for row in own], bool)


def _rows(datasets: Sequence[Dataset], status: Progress) -> tuple[Invariants, Array, Array]:
    pieces = []
    for shard in training_shards(datasets, status):
        known = w1_invariants(state_difference(shard["rho"], shard["sigma"]))
        distinct = known.lower > _DISTINCT
        pieces.append([column[distinct] for column in (*known, shard["lower"], shard["upper"])])
    *columns, lower, upper = map(np.concatenate, zip(*pieces, strict=True))
    return Invariants(*columns), lower, upper


def _calibrate(log_half_width: Network, features: Array, log_errors: Array) -> None:
    """Split conformal prediction: shift the output until the intervals cover enough."""
    shortfalls = np.sort(log_errors - log_half_width(features))
    log_half_width.layers[-1][-1] += shortfalls[math.ceil(_COVERAGE * (len(shortfalls) + 1)) - 1]
