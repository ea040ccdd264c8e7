"""Closing in on the worst-case W1 of an error, with the cheapest proofs first."""

import contextlib
import itertools
import math
from collections.abc import Iterator

import numpy as np

from qcaliper.errors import ProofError
from qcaliper.quantum.choi import choi_from_kraus, identity_choi, restricted, tensor_product
from qcaliper.quantum.types import Array, Dims
from qcaliper.runtime.ascent import Candidates
from qcaliper.runtime.limits import Limits
from qcaliper.runtime.progress import Progress
from qcaliper.wasserstein.gates.covers import NEGLIGIBLE, Cover, NormBound, checked_bound
from qcaliper.wasserstein.gates.program import ITERATIONS_PER_SLICE, splittings
from qcaliper.wasserstein.gates.worst_input import InputSearch, varied_starts

LARGEST_PROGRAM = 9  # The dimension of a factor.

_UNRESOLVABLE = 1e-10  # A bracket this narrow is closed, whatever it holds.
_WORTH_SHRINKING = 0.05  # Of the bracket's width: a program this close to its optimum is done.


class Bracket:
    """The bounds and the best covers so far, for the error with these Kraus operators."""

    def __init__(self, error: Array, dims: Dims, limits: Limits, status: Progress) -> None:
        self._choi = choi_from_kraus(error)
        self._dims = dims
        self._limits = limits
        self._status = status
        self.lower, self.upper = 0.0, math.inf
        self.covers: tuple[Cover, ...] = ()
        self._offer(tuple(map(NormBound, _tensor_factors(self._choi, dims))))

    def find_worst_input(self, rng: np.random.Generator) -> Candidates:
        difference = identity_choi(math.prod(self._dims)) - self._choi
        inputs = InputSearch(difference, self._dims, self._is_open)
        worst = inputs.search(varied_starts(self._dims, rng), self._limits.tol)
        self.lower = max(float(worst.strengths[0]), 0)
        return worst

    @property
    def is_closed(self) -> bool:
        return self.upper - self.lower <= self._limits.tol * self.upper + _UNRESOLVABLE

    def tighten(self) -> None:
        """Solve a program for each small factor, and then for the whole."""
        if len(self.covers) > 1:
            for index in range(len(self.covers)):
                self._split(self.covers[:index], self.covers[index].sites, self.covers[index + 1 :])
        whole = tuple(range(len(self._dims)))
        if len(self.covers) > 1 and self._is_open():
            self._offer((NormBound(whole),))
        self._split((), whole, ())

    def _split(
        self, before: tuple[Cover, ...], sites: tuple[int, ...], after: tuple[Cover, ...]
    ) -> None:
        """Improve the cover of one group of sites, until it cannot narrow the bracket much more."""
        dims, is_whole = tuple(self._dims[site] for site in sites), not before + after
        if math.prod(dims) > LARGEST_PROGRAM or not self._is_open():
            return
        difference = identity_choi(math.prod(dims)) - restricted(self._choi, self._dims, sites)
        if np.linalg.norm(difference) < NEGLIGIBLE:
            return
        estimates = [math.inf]
        for done, iterate in enumerate(splittings(difference, dims, sites, transposes=is_whole), 1):
            self._offer((*before, iterate.splitting, *after))
            estimates.append(iterate.optimum)
            slack = np.ptp([iterate.splitting.cost, *estimates[-3:]])
            enough = _WORTH_SHRINKING * (self.upper - self.lower) if is_whole else 0
            settled = slack <= max(enough, self._limits.tol * iterate.optimum / 4)
            if (
                settled
                or done * ITERATIONS_PER_SLICE >= self._limits.max_iterations
                or not self._is_open()
            ):
                break

    def _offer(self, covers: tuple[Cover, ...]) -> None:
        with contextlib.suppress(ProofError):  # Round-off in one iterate need not end the search.
            if (upper := checked_bound(covers, self._choi, self._dims)) < self.upper:
                self.upper, self.covers = upper, covers

    def _is_open(self) -> bool:
        self._status.show(f"Worst-case W1: {self.lower:.6g} to {self.upper:.6g}")
        return not self.is_closed and self._limits.seconds_left() > 0


def _tensor_factors(choi: Array, dims: Dims) -> Iterator[tuple[int, ...]]:
    """The smallest groups of sites on which the channel acts independently."""
    left = tuple(range(len(dims)))
    while left:
        sizes = range(len(left) - 1)
        groups = ((left[0], *more) for k in sizes for more in itertools.combinations(left[1:], k))
        group = next((group for group in groups if _is_factor(choi, dims, group)), left)
        yield group
        left = tuple(site for site in left if site not in group)


def _is_factor(choi: Array, dims: Dims, group: tuple[int, ...]) -> bool:
    groups = [group, [site for site in range(len(dims)) if site not in group]]
    product = tensor_product([restricted(choi, dims, sites) for sites in groups], groups, dims)
    return bool(np.linalg.norm(choi - product) < NEGLIGIBLE)
