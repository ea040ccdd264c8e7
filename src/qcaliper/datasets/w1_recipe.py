"""Pairs of states of qubits, labelled with their distance."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from qcaliper.datasets.families import in_turn
from qcaliper.datasets.pairs import draw_pairs, family_names
from qcaliper.quantum.matrices import trace_norm
from qcaliper.quantum.types import Array
from qcaliper.runtime.limits import TIGHTEST_TOL
from qcaliper.runtime.options import choice, real_number, whole_number
from qcaliper.wasserstein.batch import w1_batch

MAX_QUBITS = 8

_ENTRIES_PER_SHARD, _SHARD_ROWS = 2**17, (8, 2000)
_MIXING_ROUND_OFF = 1e-13


@dataclass
class W1Pairs:
    """A recipe for pairs of states of qubits, labelled with their distance.

    Attributes:
        families: They take turns. "combined" and "all" stand for several.
        label: "w1", as the middle of a proven bracket, or "trace-distance".
        uniform: Move each second state towards the first, so that the labels are spread evenly
            from 0 to as far as each shard's further half reaches.
    """

    qubits: int
    families: Sequence[str] = ("all",)
    label: str = "w1"
    uniform: bool = False
    tol: float = 1e-6
    seed: int = 0

    def __post_init__(self) -> None:
        self.qubits = whole_number(self.qubits, "qubits", 2, MAX_QUBITS)
        self.families = family_names(self.families, self.qubits)
        self.label = choice(self.label, "label", ["w1", "trace-distance"])
        self.uniform = bool(self.uniform)
        self.tol = real_number(self.tol, "tol", TIGHTEST_TOL, 1)
        self.seed = whole_number(self.seed, "seed", 0)

    @property
    def description(self) -> dict[str, Any]:
        return {"task": "w1", **asdict(self)}

    @property
    def shard_rows(self) -> int:
        return int(np.clip(_ENTRIES_PER_SHARD // 4**self.qubits, *_SHARD_ROWS))

    def shard(self, index: int) -> dict[str, Array]:
        rng, count = np.random.default_rng([self.seed, self.qubits, index]), self.shard_rows
        family = in_turn(self.families, index * count, count)
        rho, sigma = draw_pairs(family, self.qubits, rng)
        lower, upper = self._bracket(rho, sigma)
        if self.uniform:
            # Both distances are proportional to the share of sigma, so no search is needed.
            shares = _shares_for_uniform_labels(lower, rng)
            sigma = rho + shares[:, None, None] * (sigma - rho)
            lower = np.maximum(shares * lower - _MIXING_ROUND_OFF, 0)
            upper = shares * upper + _MIXING_ROUND_OFF
        bracket = {"label": (lower + upper) / 2, "lower": lower, "upper": upper}
        return {"rho": rho, "sigma": sigma, "family": family, **bracket}

    def _bracket(self, rho: Array, sigma: Array) -> tuple[Array, Array]:
        if self.label == "trace-distance":
            distances = trace_norm(rho - sigma) / 2
            return distances, distances
        batch = w1_batch(rho, sigma, tol=self.tol, workers=1, progress=False)
        return batch.lower, batch.upper


def _shares_for_uniform_labels(distances: Array, rng: np.random.Generator) -> Array:
    """The further a pair, the larger its target. The range is what the further half can all reach.

    A pair that is nearer than its target stays as it is.
    """
    ranks = distances.argsort().argsort()
    quantiles = (ranks + rng.random(len(ranks))) / len(ranks)
    further = quantiles >= 0.5
    targets = quantiles * (distances[further] / quantiles[further]).min()
    return targets / np.maximum(distances, np.maximum(targets, 1e-300))
