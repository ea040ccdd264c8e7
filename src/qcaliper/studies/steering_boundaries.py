"""Where the models put the boundary of steering, against where it can be proven to lie.

A *line* is a family of states that become more steerable as their weight p grows from 0 to 1.
"""

import bisect
import functools
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from qcaliper.datasets.qutrit_states import WHITE_NOISE, partially_entangled_states
from qcaliper.quantum.matrices import mixture
from qcaliper.quantum.measurements import mub_measurements
from qcaliper.quantum.states import isotropic_state
from qcaliper.quantum.types import Array
from qcaliper.report import figures
from qcaliper.report.content import Section, Table
from qcaliper.steering.assemblages import assemblage
from qcaliper.steering.quantifiers import steering_weight
from qcaliper.steering.states.steerability import steerability
from qcaliper.steering.verdicts import Verdict

WEIGHTS = np.arange(0.0025, 1, 0.005)  # At which the states of a line are taken.

_OUTCOMES = ["confirmed", "refuted", "undecided"]


class Boundary(NamedTuple):
    """Counts of the states of a line, from its start."""

    proven_unsteerable: int
    not_proven_steerable: int
    without_steering_weight: int  # With four mutually unbiased bases.


class Angles(NamedTuple):
    """Partially entangled lines, one for each θ and φ."""

    thetas: Array
    phis: Array

    def lines(self) -> list[Array]:
        ones = np.ones(len(WEIGHTS))
        return [
            partially_entangled_states(WEIGHTS, theta * ones, phi * ones)
            for theta in self.thetas
            for phi in self.phis
        ]


def isotropic_line() -> Array:
    return mixture(WEIGHTS, isotropic_state(3, 1), WHITE_NOISE)


def proven_boundary(line: Array, seed: int) -> Boundary:
    """By bisection. The unsteerable states are convex, so each proof covers one whole side."""

    @functools.cache
    def verdict(k: int) -> Verdict:
        return steerability(line[k], uncertainty=0, seed=seed, progress=False).verdict

    def has_weight(k: int) -> bool:
        return steering_weight(assemblage(line[k], mub_measurements(3))).lower > 0

    def first(holds: Callable[[int], bool], end: int) -> int:
        return bisect.bisect_left(range(end), True, key=holds)

    weighted = first(has_weight, len(line))
    steerable = first(lambda k: verdict(k) == Verdict.STEERABLE, weighted)
    return Boundary(
        first(lambda k: verdict(k) != Verdict.UNSTEERABLE, steerable), steerable, weighted
    )


def new_states(predicted: Array, boundary: Boundary, known_from: int) -> dict[str, int]:
    """What becomes of the states before `known_from` that a model calls steerable."""
    places = np.flatnonzero(predicted[:known_from])
    confirmed = int((places >= boundary.not_proven_steerable).sum())
    refuted = int((places < boundary.proven_unsteerable).sum())
    return dict(
        zip(_OUTCOMES, [confirmed, refuted, len(places) - confirmed - refuted], strict=True)
    )


def isotropic_section(
    predicted: Mapping[str, Mapping[int, Array]], boundary: Boundary, seed: int
) -> tuple[Section, dict[str, dict[str, int]]]:
    """`predicted` has the labels on the line for each model and number of settings."""
    numbers = list(next(iter(predicted.values())))
    by_spins = [_spin_threshold(m, seed) for m in numbers]
    figure, (panel,) = figures.panels(1, 1)
    for name, by_settings in predicted.items():
        panel.plot(numbers, [_threshold(row) for row in by_settings.values()], "o:", label=name)
    panel.plot(numbers, by_spins, "s:", label="100 random spin sets")
    _draw_proofs(panel, numbers, [boundary] * len(numbers))
    panel.set(xlabel="settings m", ylabel="steerable above η", xticks=numbers)
    figures.shared_legend(figure)
    known_from = np.searchsorted(WEIGHTS, by_spins)
    counts = {
        name: _totals(list(by_settings.values()), [boundary] * len(numbers), known_from.tolist())
        for name, by_settings in predicted.items()
    }
    text = (
        "After the paper's Figure 9, with F2. A model's curve is the weight above which it calls "
        f"every state steerable. The exact threshold is 5/12. A new state is one of {len(WEIGHTS)} "
        "on the line that a model calls steerable although the random spins of its own m miss it; "
        "the counts are over all m."
    )
    return Section("The boundary of isotropic states", [text], _table(counts), figure), counts


def partially_entangled_section(
    predicted: Mapping[str, Array], angles: Angles, boundaries: Sequence[Boundary]
) -> tuple[Section, dict[str, dict[str, int]]]:
    """`predicted` has the labels on each line for each model."""
    figure, axes = figures.panels(1, len(angles.thetas))
    for k, (panel, theta) in enumerate(zip(axes, angles.thetas, strict=True)):
        own = slice(k * len(angles.phis), (k + 1) * len(angles.phis))
        for name, rows in predicted.items():
            panel.plot(angles.phis, list(map(_threshold, rows[own])), ".:", label=name)
        _draw_proofs(panel, angles.phis.tolist(), boundaries[own])
        panel.set(title=f"θ = {theta:.2f}", xlabel="φ", ylabel="steerable above p", ylim=(0, 1))
    figures.shared_legend(figure)
    known_from = [boundary.without_steering_weight for boundary in boundaries]
    counts = {name: _totals(list(rows), boundaries, known_from) for name, rows in predicted.items()}
    text = (
        "After the paper's Figure 10, with F1 and the accurate labels. The true boundary lies in "
        "the shaded band. A new state is one of the "
        f"{len(WEIGHTS) * len(boundaries):,} on these lines that a model calls steerable although "
        "its steering weight is zero."
    )
    heading = "The boundary of partially entangled states"
    return Section(heading, [text], _table(counts), figure), counts


def _spin_threshold(settings: int, seed: int) -> float:
    options = {"method": "random-spin", "settings": settings, "seed": seed, "progress": False}
    return steerability(isotropic_state(3, 1), **options).upper  # type: ignore[arg-type]


def _threshold(predicted: Array) -> float:
    """Above which every state is called steerable."""
    return _edge(int(np.flatnonzero(~predicted).max(initial=-1)) + 1)


def _edge(count: int) -> float:
    return count / len(WEIGHTS)


def _draw_proofs(panel: Axes, x: Sequence[float], boundaries: Sequence[Boundary]) -> None:
    padded = np.concatenate([[0], WEIGHTS, [1]])
    low, high, weighted = np.transpose(boundaries)
    band = {"color": "gray", "alpha": 0.4, "label": "proven bracket"}
    panel.fill_between(x, padded[low], padded[high + 1], **band)  # type: ignore[arg-type]
    panel.plot(x, padded[weighted + 1], "k-", linewidth=1, label="steering weight > 0, four MUBs")


def _totals(
    rows: Sequence[Array], boundaries: Sequence[Boundary], known_from: Sequence[int]
) -> dict[str, int]:
    counts = list(map(new_states, rows, boundaries, known_from))
    return {outcome: sum(each[outcome] for each in counts) for outcome in _OUTCOMES}


def _table(counts: Mapping[str, Mapping[str, int]]) -> Table:
    header = ["Model", "New steerable states", *map(str.capitalize, _OUTCOMES)]
    return Table(header, [[name, sum(c.values()), *c.values()] for name, c in counts.items()])
