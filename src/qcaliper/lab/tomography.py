"""States from counts in which every site is measured in a complete set of bases."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from qcaliper.errors import InputError
from qcaliper.lab.counts import Counts, check_is_counts, check_size, written
from qcaliper.lab.likelihood import most_likely
from qcaliper.quantum.bases import apply_to_each_site, entries_by_site, matrices_from_entries
from qcaliper.quantum.matrices import hermitian_part
from qcaliper.quantum.measurements import projectors
from qcaliper.quantum.types import Array, Dims
from qcaliper.runtime.threads import serial_blas

_SETTINGS_NAMED = 30
_LEAST_COVERAGE = 1e-6
_SETTLED = 1e-9


class Reconstruction(NamedTuple):
    """The likeliest state. No state's log-likelihood is higher by more than `shortfall`."""

    state: Array
    shortfall: float


class Design(NamedTuple):
    """Every choice of one basis for each site. All its maps act on one site at a time."""

    dims: Dims
    rows: Array  # Of the counts' table, in the order of the choices.
    effects: list[Array]  # For each site, the flattened effects by basis and outcome.
    duals: list[Array]  # Likewise, operators that weighted by the probabilities sum to the state.

    @classmethod
    def of(cls, counts: Counts) -> Self:
        names = [_names_for(counts, site) for site in range(len(counts.dims))]
        effects = [_effects(counts, site, own) for site, own in enumerate(names)]
        for site, own in enumerate(effects):
            if (rank := _rank(own)) < own.shape[1]:
                raise InputError(
                    f"{counts.name} is incomplete: the bases {', '.join(names[site])} tell only "
                    f"{rank} of the {own.shape[1]} numbers of site {site}. That takes "
                    f"{counts.dims[site] + 1} bases or more."
                )
        check_size(counts.dims, math.prod(map(len, names)), f"The tomography of {counts.name}")
        rows = {setting: k for k, setting in enumerate(counts.settings)}
        if missing := [written(each) for each in itertools.product(*names) if each not in rows]:
            more = f" and {len(missing) - _SETTINGS_NAMED:,} more" * (
                len(missing) > _SETTINGS_NAMED
            )
            raise InputError(
                f"{counts.name} is incomplete. It lacks the settings "
                f"{', '.join(missing[:_SETTINGS_NAMED])}{more}."
            )
        order = np.array([rows[each] for each in itertools.product(*names)])
        return cls(counts.dims, order, effects, [np.linalg.pinv(own).conj().T for own in effects])

    def probabilities(self, state: Array) -> Array:
        return self._overlaps(self.effects, state)

    def scores(self, observable: Array) -> Array:
        """By setting and outcome. The settings' mean scores sum to the observable's expectation."""
        return self._overlaps(self.duals, observable)

    def linear_inversion(self, table: Array) -> Array:
        """Unbiased, and not always positive."""
        return self._weighted_sum(self.duals, table / table.sum(axis=1, keepdims=True))

    def most_likely(self, table: Array, tol: float = _SETTLED) -> Reconstruction:
        def pull_back(weights: Array) -> Array:
            return self._weighted_sum(self.effects, weights)

        shape = (math.prod(self.dims),) * 2
        return Reconstruction(*most_likely(table, self.probabilities, pull_back, shape, tol))

    def _overlaps(self, operators: Sequence[Array], matrix: Array) -> Array:
        entries = entries_by_site(matrix, self.dims)
        overlaps = apply_to_each_site(entries, [own.conj() for own in operators]).real
        by_site = overlaps.reshape(self._shape())
        ordered = by_site.transpose(*range(0, by_site.ndim, 2), *range(1, by_site.ndim, 2))
        return ordered.reshape(len(self.rows), -1)[np.argsort(self.rows)]

    def _weighted_sum(self, operators: Sequence[Array], weights: Array) -> Array:
        n, shape = len(self.dims), self._shape()
        by_choice = weights[self.rows].reshape(*shape[::2], *shape[1::2])
        by_site = by_choice.transpose([k + half for k in range(n) for half in (0, n)])
        entries = apply_to_each_site(by_site.reshape(1, -1), [own.T for own in operators])
        return hermitian_part(matrices_from_entries(entries, self.dims)[0])

    def _shape(self) -> list[int]:
        """Each site's number of bases, and of outcomes."""
        return [
            k for own, d in zip(self.effects, self.dims, strict=True) for k in (len(own) // d, d)
        ]


def reconstruct_state(counts: Counts) -> Reconstruction:
    """The state of maximum likelihood. If settings are missing, the error names them.

    >>> from qcaliper import fidelity, simulate_counts
    >>> state, shortfall = reconstruct_state(simulate_counts("bell", 1000, seed=0))
    >>> bool(fidelity(state, "bell") > 0.999 and shortfall < 0.1)
    True
    """
    check_is_counts(counts)
    with serial_blas:
        return Design.of(counts).most_likely(counts.table)


def _names_for(counts: Counts, site: int) -> list[str]:
    """The bases that a site was measured in, and if those are too few, the other stated ones."""
    d, used = counts.dims[site], sorted({setting[site] for setting in counts.settings})
    stated = sorted(name for name, basis in counts.bases.items() if len(basis) == d)
    return used if _rank(_effects(counts, site, used)) == d * d else stated


def _effects(counts: Counts, site: int, names: Sequence[str]) -> Array:
    bases = np.array([counts.basis(name, site) for name in names])
    return projectors(bases).reshape(-1, counts.dims[site] ** 2)


def _rank(effects: Array) -> int:
    return int(np.linalg.matrix_rank(effects, _LEAST_COVERAGE))
