"""Two-qutrit states, labelled by a search for a proof that the first party steers the second."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from qcaliper.datasets.families import in_turn
from qcaliper.datasets.qutrit_states import QUTRITS, Rng, draw_states, family_names
from qcaliper.errors import InputError
from qcaliper.quantum.matrices import transpose_second
from qcaliper.quantum.types import Array
from qcaliper.runtime.options import choice, whole_number
from qcaliper.steering.states import detection
from qcaliper.steering.states.filtered_state import state_signals
from qcaliper.steering.states.search import LIKELY_SPIN_SETS, SPIN_SETS

MAX_SETTINGS = 9

_SHARD_ROWS = 80
_DRAWN_AT_ONCE, _PROMISING_SHARE = 240, 1 / 3
_DRAWS_FOR_EACH_ROW = 500  # A class that is rarer than that cannot be balanced.


class _Row(NamedTuple):
    rho: Array
    family: str
    label: bool
    upper: float
    screen: str


@dataclass
class SteeringStates:
    """A recipe for two-qutrit states. A label is true if steering from A to B has been proven.

    A false label means "not detected", and not "unsteerable".

    Attributes:
        families: They take turns. "near-boundary" and "all" stand for several.
        label: "see-saw", for the better of twirling and the see-saw from 16 starts; or
            "random-spin", for 100 random sets of spin measurements.
        settings: The number of measurements in a set.
        balanced: Draw until the classes are equal. True and false labels then alternate.
    """

    families: Sequence[str] = ("all",)
    label: str = "see-saw"
    settings: int = 5
    balanced: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        self.families = family_names(self.families)
        self.label = choice(self.label, "label", ["see-saw", "random-spin"])
        self.settings = whole_number(self.settings, "settings", 2, MAX_SETTINGS)
        self.balanced = bool(self.balanced)
        self.seed = whole_number(self.seed, "seed", 0)

    @property
    def description(self) -> dict[str, Any]:
        return {"task": "steering", **asdict(self)}

    @property
    def shard_rows(self) -> int:
        return _SHARD_ROWS

    def shard(self, index: int) -> dict[str, Array]:
        rng = np.random.default_rng([self.seed, self.settings, index])
        if self.balanced:
            rows = self._balanced_rows(rng)
        else:
            family = in_turn(self.families, index * _SHARD_ROWS, _SHARD_ROWS)
            drawn = zip(draw_states(family, rng), family, strict=True)
            rows = [self._labelled(rho, name, rng) for rho, name in drawn]
        columns = dict(zip(_Row._fields, map(np.array, zip(*rows, strict=True)), strict=True))
        if not self._screens:
            del columns["screen"]
        return columns

    @property
    def _screens(self) -> bool:
        """Random spins detect so few states that most of the time would go on hopeless ones."""
        return self.balanced and self.label == "random-spin"

    def _balanced_rows(self, rng: Rng) -> list[_Row]:
        """The screen comes into use only when no more false labels are wanted."""
        half = _SHARD_ROWS // 2
        by_label: dict[bool, list[_Row]] = {True: [], False: []}
        for drawn, (rho, family, is_promising) in enumerate(self._candidates(rng)):
            is_screened = self._screens and len(by_label[False]) >= half
            if is_promising or not is_screened:
                row = self._labelled(
                    rho, family, rng, is_promising=is_promising, is_screened=is_screened
                )
                by_label[row.label].append(row)
            fewest = min(map(len, by_label.values()))
            if fewest == half:
                break
            if drawn > _DRAWS_FOR_EACH_ROW * (fewest + 4):
                raise InputError(
                    f"The classes cannot be balanced: {drawn:,} states gave only {fewest} that are "
                    f"{'steerable' if fewest == len(by_label[True]) else 'not detected'}."
                )
        return list(itertools.chain(*zip(*by_label.values(), strict=False)))

    def _candidates(self, rng: Rng) -> Iterator[tuple[Array, str, bool]]:
        """Promising states have the most negative partial transposes, after Bob's filter."""
        while True:
            family = rng.choice(self.families, _DRAWN_AT_ONCE)
            states = draw_states(family, rng)
            transposed = transpose_second(state_signals(states, QUTRITS).operators, QUTRITS)
            least = np.linalg.eigvalsh(transposed)[:, 0]
            yield from zip(
                states, family, least <= np.quantile(least, _PROMISING_SHARE), strict=True
            )

    def _labelled(
        self,
        rho: Array,
        family: str,
        rng: Rng,
        *,
        is_promising: bool = True,
        is_screened: bool = False,
    ) -> _Row:
        if self.label == "see-saw":
            found = detection.by_see_saw(rho, QUTRITS, self.settings, rng)
        else:
            most_sets = LIKELY_SPIN_SETS if is_screened else SPIN_SETS
            found = detection.by_random_spins(rho, QUTRITS, self.settings, rng, most_sets)
        would_keep = is_promising and found.sets_tried <= LIKELY_SPIN_SETS
        screen = "applied" if is_screened else "would keep" if would_keep else "would drop"
        return _Row(rho, family, found.is_steerable, found.upper, screen)
