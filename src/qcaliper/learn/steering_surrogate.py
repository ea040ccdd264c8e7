"""Instant estimates of whether a two-qutrit state can be proven steerable. They are not proofs."""

import functools
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, NamedTuple, Self

import numpy as np

from qcaliper.io.archive import Format, read_archive, write_archive
from qcaliper.io.files import PathLike, reading
from qcaliper.learn.networks import PRETRAINED, Network
from qcaliper.learn.qutrit_input import qutrit_signals
from qcaliper.learn.steering_invariants import Invariants, steering_invariants
from qcaliper.quantum.layout import Operands
from qcaliper.quantum.streams import StateStream
from qcaliper.quantum.types import Array, StateLike
from qcaliper.runtime.threads import Checkpoint, map_in_order, worker_count
from qcaliper.steering.parties import as_direction

FORMAT = Format("qcaliper steering model", 1)

_STATES_PER_PIECE = 512
_THRESHOLD = 1 + 1e-9  # A strength must pass 1 by more than round-off.
_NEAR, _TINY = 0.05, 1e-3


class SteeringEstimates(NamedTuple):
    """For each state, estimates of what a search for a proof of steering would find."""

    probability: Array  # That it finds one. Failing to is no sign of being unsteerable.
    visibility: Array  # The least that it proves. Not under 1, unless a proof is likely.
    repair_distance: Array


@dataclass(frozen=True, eq=False)
class SteeringSurrogate:
    """A model of "provably steerable" that neither local unitaries nor Bob's filters can sway.

    One network predicts the critical visibility, and another turns that into a probability.

    >>> SteeringSurrogate.pretrained().predict(["isotropic:3:0.4", "isotropic:3:0.45"])
    array([False,  True])
    """

    classes_: ClassVar[Array] = np.array([False, True])

    log_strength: Network = field(repr=False)
    logit: Network = field(repr=False)

    @classmethod
    @functools.cache
    def pretrained(cls) -> Self:
        """The model that comes with qcaliper. Its labels are from twirling and five settings."""
        return cls.load(PRETRAINED / "steering.npz")

    def predict(
        self,
        states: StateLike,
        *,
        direction: str = "A->B",
        repair: bool = False,
        workers: int | None = None,
    ) -> Array:
        """True where a proof of steering is more likely than not. False is "not detected"."""
        found = self.estimate(states, direction=direction, repair=repair, workers=workers)
        return found.probability > 0.5

    def predict_proba(
        self,
        states: StateLike,
        *,
        direction: str = "A->B",
        repair: bool = False,
        workers: int | None = None,
    ) -> Array:
        """A row for each state, with the probabilities of "not detected" and of a proof."""
        found = self.estimate(states, direction=direction, repair=repair, workers=workers)
        return np.column_stack([1 - found.probability, found.probability])

    def estimate(
        self,
        states: StateLike,
        *,
        direction: str = "A->B",
        repair: bool = False,
        workers: int | None = None,
    ) -> SteeringEstimates:
        """For one state, a stack or any iterable. The options are as for `steerability`."""
        direction = as_direction(direction)

        def estimate_piece(given: Operands, _: Checkpoint) -> Array:
            signals, moved = qutrit_signals(given, direction, repair=repair)
            found = self.from_invariants(steering_invariants(signals))
            return np.column_stack(found._replace(repair_distance=moved))

        pieces = StateStream(states, "states").pieces(_STATES_PER_PIECE)
        rows = map_in_order(estimate_piece, pieces, worker_count(workers))
        return SteeringEstimates(*np.concatenate(rows or [np.zeros((0, 3))]).T)

    def from_invariants(self, known: Invariants) -> SteeringEstimates:
        strength = bounded_strength(self.log_strength, known)
        probability = 0.5 + 0.5 * np.tanh(self.logit(evidence(strength, known)) / 2)
        probability[known.least_strength > _THRESHOLD] = 1
        probability[known.most_strength <= _THRESHOLD] = 0
        strength = np.where(probability > 0.5, np.maximum(strength, 1), np.minimum(strength, 1))
        with np.errstate(divide="ignore"):
            return SteeringEstimates(probability, 1 / strength, np.zeros(len(strength)))

    def save(self, path: PathLike) -> None:
        """Write plain arrays, atomically. Only an earlier model is replaced."""
        arrays = self.log_strength.arrays("log_strength") | self.logit.arrays("logit")
        write_archive(Path(path), FORMAT, {}, arrays)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """The model that `save` or `qcaliper train` wrote."""
        arrays = read_archive(Path(path), FORMAT).arrays
        with reading(Path(path), f"a {FORMAT.name}"):
            model = cls(*(Network.from_arrays(arrays, name) for name in ("log_strength", "logit")))
            model.estimate("mixed:2:3", workers=1)  # Layers of the wrong shape fail here.
        return model


def bounded_strength(log_strength: Network, known: Invariants) -> Array:
    strength = known.norm * np.exp(np.minimum(log_strength(known.features), 10))
    least = np.maximum(known.least_strength, known.bias_strength)
    return np.clip(strength, least, known.most_strength) + 0.0


def evidence(strength: Array, known: Invariants) -> Array:
    """What the probability depends on.

    Many states that cannot be shown steerable have a strength of exactly 1, because any more would
    not be a state. The last columns tell those from states that are truly near the threshold.
    """
    excess = strength - 1
    slack = [known.negativity, strength - known.bias_strength, 1 - known.bias_strength]
    return np.column_stack(
        [np.clip(excess, -0.3, 0.3), np.tanh(excess / _NEAR), *np.log(np.maximum(slack, 0) + _TINY)]
    )
