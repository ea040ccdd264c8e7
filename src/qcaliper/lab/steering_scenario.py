"""A steering experiment, in which one party's settings and outcomes are mere labels."""

import math
from typing import NamedTuple, Self

import numpy as np

from qcaliper.errors import InputError
from qcaliper.lab.counts import Counts
from qcaliper.lab.likelihood import most_likely
from qcaliper.quantum.bases import gell_mann_matrices
from qcaliper.quantum.dims import as_dims
from qcaliper.quantum.measurements import projectors
from qcaliper.quantum.types import Array, DimsLike
from qcaliper.steering.strategies import modelled_assemblage, strategy_sums

MAX_HIDDEN_ENTRIES = 2**16

_SETTLED = 1e-4


class Scenario(NamedTuple):
    """Tables are by row of the counts, and then by the outcomes in the order of the sites."""

    untrusted: Array  # By row, the number x of the measuring party's setting.
    effects: Array  # By row and outcome, the steered party's projector.
    outcomes: int
    steered_first: bool

    @classmethod
    def of(cls, counts: Counts, dims: DimsLike | None, direction: str) -> Self:
        cut, sites = _cut(counts, dims), range(len(counts.dims))
        measuring, steered = (sites[:cut], sites[cut:])[:: 1 if direction == "A->B" else -1]
        labels = [" ".join(setting[site] for site in measuring) for setting in counts.settings]
        names, untrusted = np.unique(labels, return_inverse=True)
        outcomes = math.prod(counts.dims[site] for site in measuring)
        effects = projectors(
            np.array([counts.joint_basis(each, steered) for each in counts.settings])
        )
        if len(names) < 2:
            raise InputError(
                "Steering needs the measuring party to have used two settings or more."
            )
        if outcomes ** len(names) * effects.shape[-1] ** 2 > MAX_HIDDEN_ENTRIES:
            raise InputError(
                f"{len(names)} settings with {outcomes} outcomes are too many: the strategies "
                f"times the square of the steered dimension are limited to {MAX_HIDDEN_ENTRIES:,}."
            )
        return cls(untrusted, effects, outcomes, direction != "A->B")

    @property
    def settings(self) -> int:
        return int(self.untrusted.max()) + 1

    def probabilities(self, assemblage: Array) -> Array:
        """Leading axes of the assemblage are kept."""
        order = "ba" if self.steered_first else "ab"
        members = assemblage[..., self.untrusted, :, :, :]
        table = np.einsum(f"...raij,rbji->...r{order}", members, self.effects).real
        return table.reshape(*table.shape[:-2], -1)

    def operators(self, scores: Array) -> Array:
        """F[x, a], such that the mean scores sum to Σ Tr Fσ."""
        d = self.effects.shape[-1]
        table = (
            scores.reshape(-1, d, self.outcomes).swapaxes(1, 2) if self.steered_first else scores
        )
        by_row = np.einsum("rab,rbij->raij", table.reshape(-1, self.outcomes, d), self.effects)
        return np.tensordot(np.arange(self.settings)[:, None] == self.untrusted, by_row, 1)

    def local_bound(self, scores: Array) -> float:
        """The most that the mean scores can sum to without steering, over every strategy."""
        spectra = np.linalg.eigvalsh(strategy_sums(self.operators(scores)))
        return float(spectra.max() + 1e-12 * np.abs(scores).sum())

    def likeliest_local(self, table: Array) -> Array:
        """The probabilities of the model with hidden states that explains the counts best."""

        def predict(hidden: Array) -> Array:
            return self.probabilities(modelled_assemblage(hidden, self.settings, self.outcomes))

        def pull_back(weights: Array) -> Array:
            return strategy_sums(self.operators(weights))

        shape = (self.outcomes**self.settings, *self.effects.shape[-2:])
        return predict(most_likely(table, predict, pull_back, shape, _SETTLED)[0])

    def without_signalling(self) -> Array:
        """Tables that span those of all assemblages whose marginal does not depend on x."""
        m, o = self.settings, self.outcomes
        moves = np.einsum("xy,ka->xkya", np.eye(m), np.eye(o)[1:] - np.eye(o)[0]).reshape(-1, m, o)
        patterns = np.concatenate([np.ones((1, m, o)), moves])
        basis = gell_mann_matrices(self.effects.shape[-1])
        tables = self.probabilities(np.einsum("pxa,gij->pgxaij", patterns, basis))
        return tables.reshape(-1, *tables.shape[2:])


def _cut(counts: Counts, dims: DimsLike | None) -> int:
    """How many of the sites are the first party's."""
    parties = counts.dims if dims is None else as_dims(dims)
    for cut in range(1, len(counts.dims)):
        if parties == (math.prod(counts.dims[:cut]), math.prod(counts.dims[cut:])):
            return cut
    raise InputError(
        f"Steering needs two parties, but the sites of {counts.name} are {counts.dims}. Give dims "
        "that group them into two."
    )
