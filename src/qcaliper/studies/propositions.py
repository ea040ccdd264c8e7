"""What the two studies of inequalities share."""

from typing import NamedTuple

import numpy as np

from qcaliper.learn.w1_surrogate import W1Surrogate
from qcaliper.quantum.ensembles import random_unitary
from qcaliper.quantum.measures import trace_distance
from qcaliper.quantum.types import Array, Seed
from qcaliper.report.content import Table

_STRENGTHS = (0.01, 0.5)
_ROUND_OFF = 1e-9

SMALL_ROTATION = (
    "A small rotation has Haar-random eigenvectors and eigenphases uniform in ±ε, with ε uniform "
    f"from {_STRENGTHS[0]} to {_STRENGTHS[1]}; the paper does not give its own."
)
PREDICTION = (
    "The predicted distance is the pretrained model's estimate of W1 between the Choi states, "
    "which is neither D nor a proof."
)


class Inequality(NamedTuple):
    """An inequality on every trial. Each side is a bracket, as a lower and an upper row."""

    name: str
    quantity: tuple[Array, Array]
    bound: tuple[Array, Array]

    @property
    def ratios(self) -> Array:
        """Of the lower ends, which are attained."""
        return self.quantity[0] / self.bound[0]

    def tally(self) -> dict[str, float]:
        holds = int((self.quantity[1] <= self.bound[0] + _ROUND_OFF).sum())
        fails = int((self.quantity[0] > self.bound[1] + _ROUND_OFF).sum())
        return {
            "holds": holds,
            "fails": fails,
            "undecided": len(self.ratios) - holds - fails,
            "median_ratio": float(np.median(self.ratios)),
            "largest_ratio": float(self.ratios.max()),
            "least_slack": float((self.bound[0] - self.quantity[0]).min()),
        }

    def finding(self) -> str:
        tally = self.tally()
        return (
            f"{self.name}: holds in {tally['holds']} of {len(self.ratios)} trials and fails in "
            f"{tally['fails']}; the largest ratio to the bound is {tally['largest_ratio']:.3f}."
        )


def tally_table(inequalities: list[Inequality]) -> Table:
    header = [
        "Inequality",
        *(name.replace("_", " ").capitalize() for name in inequalities[0].tally()),
    ]
    return Table(header, [[each.name, *each.tally().values()] for each in inequalities])


def small_rotation(size: int, *, seed: Seed) -> Array:
    rng = np.random.default_rng(seed)
    basis, phases = random_unitary(size, seed=rng), rng.uniform(-1, 1, size)
    return (basis * np.exp(1j * rng.uniform(*_STRENGTHS) * phases)) @ basis.conj().T


def choi_trace_distance(first: Array, second: Array) -> float:
    """What the paper uses for D. A unitary's entries are the amplitudes of its Choi state."""
    return float(trace_distance(first.ravel(), second.ravel()))


def predicted_distance(first: Array, second: Array) -> float:
    """The pretrained model's estimate of W1 between the Choi states of two gates."""
    model = W1Surrogate.pretrained(2 * (len(first).bit_length() - 1))
    return float(model.predict(first.ravel(), second.ravel(), workers=1)[0])
