"""What every study needs: its settings, and seeded trials on all cores."""

import contextlib
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from qcaliper.datasets.making import Recipe, make_dataset
from qcaliper.datasets.store import Dataset
from qcaliper.io.samples import Samples
from qcaliper.quantum.types import Array
from qcaliper.runtime.options import whole_number
from qcaliper.runtime.progress import Progress
from qcaliper.runtime.threads import map_in_order, worker_count

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


class Settings(NamedTuple):
    name: str
    quick: bool
    seed: int
    workers: int
    data: Path | None = None  # The folder that keeps datasets.
    samples: tuple[str, Samples] | None = None  # A user's, with the name of their file.

    @classmethod
    def checked(
        cls, name: str, quick: bool, seed: int, workers: int | None, data: Path | None
    ) -> Self:
        return cls(
            name, quick, whole_number(seed, "seed", 0, 2**32 - 1), worker_count(workers), data
        )

    def described(self) -> dict[str, Any]:
        return {"study": self.name, "size": "quick" if self.quick else "full", "seed": self.seed}

    @contextlib.contextmanager
    def dataset(self, name: str, recipe: Recipe, rows: int) -> Iterator[Dataset]:
        """Labelled rows, which are kept only if there is a folder for them."""
        with tempfile.TemporaryDirectory() as scratch:
            yield make_dataset(Path(self.data or scratch, name), recipe, rows, workers=self.workers)

    def each(self, work: Callable[[Job], Outcome], jobs: Sequence[Job]) -> list[Outcome]:
        with Progress(enabled=True) as status:
            counter = status.counter(self.name, "trials", len(jobs))
            answers = map_in_order(lambda job, _: [work(job)], jobs, self.workers, counter)
        return [outcome for (outcome,) in answers]

    def trials(
        self, trial: Callable[[np.random.Generator], dict[str, float]], count: int
    ) -> dict[str, Array]:
        """A column for each number that a trial returns. Each trial has a generator of its own."""
        rows = self.each(trial, np.random.default_rng(self.seed).spawn(count))
        return {name: np.array([row[name] for row in rows]) for name in rows[0]}
