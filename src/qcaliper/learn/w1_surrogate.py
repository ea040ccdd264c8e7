"""Instant estimates of W1 between states of qubits. They are not proofs."""

import functools
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from qcaliper.datasets.w1_recipe import MAX_QUBITS
from qcaliper.errors import InputError
from qcaliper.io.archive import Format, read_archive, write_archive
from qcaliper.io.files import PathLike, reading
from qcaliper.learn.networks import PRETRAINED, Network
from qcaliper.learn.w1_invariants import Invariants, w1_invariants
from qcaliper.quantum.boundary import validate
from qcaliper.quantum.layout import Operands
from qcaliper.quantum.streams import StateStream, paired_pieces
from qcaliper.quantum.types import Array, StateLike
from qcaliper.runtime.options import whole_number
from qcaliper.runtime.threads import Checkpoint, map_in_order, worker_count
from qcaliper.wasserstein.certificate import state_difference
from qcaliper.wasserstein.distance import w1_dims

FORMAT = Format("qcaliper W1 model", 1)
PRETRAINED_QUBITS = range(2, 7)

_ENTRIES_PER_PIECE, _PAIRS_PER_PIECE = 2**16, (8, 1024)


class W1Estimates(NamedTuple):
    """An estimate for each pair, and an interval that held W1 for 95% of the calibration pairs."""

    estimate: Array
    low: Array
    high: Array
    repair_distance: Array  # The larger of the moves that made the two inputs states.


@dataclass(frozen=True, eq=False)
class W1Surrogate:
    """A model of W1 that is symmetric, scales with ρ − σ, and stays within cheap proven bounds.

    One network predicts log(W1 / lower bound), and another the log of the interval's half-width.

    >>> print(W1Surrogate.pretrained(3).predict("basis:011", "zero:3").round(2))
    [2.]
    """

    n_qubits: int
    log_ratio: Network = field(repr=False)
    log_half_width: Network = field(repr=False)

    @classmethod
    @functools.cache
    def pretrained(cls, n_qubits: int) -> Self:
        """The model that comes with qcaliper, for 2 to 6 qubits."""
        if n_qubits not in PRETRAINED_QUBITS:
            raise InputError(
                f"Pretrained models are for 2 to 6 qubits, not {n_qubits!r}. Train one, or use w1."
            )
        return cls.load(PRETRAINED / f"w1-{int(n_qubits)}.npz")

    def predict(
        self,
        rhos: StateLike,
        sigmas: StateLike,
        *,
        repair: bool = False,
        workers: int | None = None,
    ) -> Array:
        """An estimate for each pair. The states and `repair` are as for `w1_batch`."""
        return self.predict_interval(rhos, sigmas, repair=repair, workers=workers).estimate

    def predict_interval(
        self,
        rhos: StateLike,
        sigmas: StateLike,
        *,
        repair: bool = False,
        workers: int | None = None,
    ) -> W1Estimates:
        """The estimates with their 95% intervals, which may cover less on unfamiliar states."""
        size = 2**self.n_qubits

        def estimate(pair: tuple[Operands, Operands], _: Checkpoint) -> Array:
            self._check_qubits(*pair)
            (first, moved_first), (second, moved_second) = (
                validate(given, force=repair) for given in pair
            )
            known = w1_invariants(state_difference(first, second).reshape(-1, size, size))
            moved = np.maximum(moved_first, moved_second).reshape(-1)
            return np.column_stack(self.from_invariants(known)._replace(repair_distance=moved))

        streams = StateStream(rhos, "rhos"), StateStream(sigmas, "sigmas")
        length = int(np.clip(_ENTRIES_PER_PIECE // size**2, *_PAIRS_PER_PIECE))
        pieces = paired_pieces(*streams, lambda _: length)
        rows = map_in_order(estimate, pieces, worker_count(workers))
        return W1Estimates(*np.concatenate(rows or [np.zeros((0, 4))]).T)

    def from_invariants(self, known: Invariants) -> W1Estimates:
        centre = self.log_ratio(known.features)
        half_width = np.exp(np.minimum(self.log_half_width(known.features), 2))
        most = np.log(np.maximum(known.upper, 1e-300) / np.maximum(known.lower, 1e-300))
        centre = np.clip(centre, 0, most)
        ratios = np.exp([centre, centre - half_width, centre + half_width])
        estimate, low, high = np.clip(known.lower * ratios, known.lower, known.upper)
        return W1Estimates(estimate, low, high, np.zeros(len(centre)))

    def save(self, path: PathLike) -> None:
        """Write plain arrays, atomically. Only an earlier model is replaced."""
        arrays = self.log_ratio.arrays("log_ratio") | self.log_half_width.arrays("log_half_width")
        write_archive(Path(path), FORMAT, {"n_qubits": self.n_qubits}, arrays)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """The model that `save` or `qcaliper train` wrote."""
        archive = read_archive(Path(path), FORMAT)
        with reading(Path(path), f"a {FORMAT.name}"):
            networks = (
                Network.from_arrays(archive.arrays, name)
                for name in ("log_ratio", "log_half_width")
            )
            model = cls(
                whole_number(archive.content["n_qubits"], "n_qubits", 2, MAX_QUBITS), *networks
            )
            probe = np.diag((-1.0) ** np.arange(2**model.n_qubits))[None]
            model.from_invariants(w1_invariants(probe))  # Misshapen layers fail here.
        return model

    def _check_qubits(self, first: Operands, second: Operands) -> None:
        if first.size != 2**self.n_qubits or w1_dims(first, second, None) != (2,) * self.n_qubits:
            sites = first.dims or second.dims or f"dimension {first.size}"
            raise InputError(
                f"This model is for {self.n_qubits} qubits, but the states have {sites}."
            )
