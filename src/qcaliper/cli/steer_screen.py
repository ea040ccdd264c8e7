"""`qcaliper steer --screen`: a model says which states are worth a search."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from qcaliper import learn
from qcaliper.cli.claims import steering_record
from qcaliper.errors import InputError
from qcaliper.quantum.layout import Operands
from qcaliper.quantum.types import Array
from qcaliper.runtime.options import real_number
from qcaliper.steering.states.steerability import Steerability


class Screen(NamedTuple):
    least_probability: float
    model: Path | None


class Ranking(NamedTuple):
    probabilities: Array  # By index.
    order: list[int]  # The indices, likeliest first.
    promising: list[int]  # The first few of those.

    def records(self, results: Sequence[Steerability]) -> Iterator[dict[str, Any]]:
        for index, result in itertools.zip_longest(self.order, results):
            estimate = {"index": index, "probability": self.probabilities[index]}
            yield (
                estimate
                | {"examined": result is not None}
                | (steering_record(result) if result else {})
            )


def rank(given: Operands, options: dict[str, Any], screen: Screen, workers: int | None) -> Ranking:
    least, path = real_number(screen.least_probability, "--least-probability", 0, 1), screen.model
    if not given.leading:
        raise InputError(f"--screen is for a stack of states, and {given.name} is only one.")
    model = learn.SteeringSurrogate.load(path) if path else learn.SteeringSurrogate.pretrained()
    probabilities, visibilities, _ = model.estimate(
        given, direction=options["direction"], repair=options["repair"], workers=workers
    )
    order = np.lexsort([visibilities, -probabilities]).tolist()
    return Ranking(probabilities, order, order[: np.count_nonzero(probabilities >= least)])
