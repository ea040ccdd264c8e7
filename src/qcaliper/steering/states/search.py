"""Closing in on the critical visibility of a state, from both sides."""

import math
from dataclasses import replace

import numpy as np

from qcaliper.quantum.ensembles import random_unitary
from qcaliper.quantum.matrices import add_identity, nearest_unitary
from qcaliper.quantum.measurements import spin_bases
from qcaliper.quantum.types import Array
from qcaliper.runtime.ascent import Candidates, Schedule
from qcaliper.runtime.limits import Limits
from qcaliper.runtime.progress import Progress
from qcaliper.steering.assemblages import PURE_NOISE
from qcaliper.steering.inequalities import FINDING, unfiltered_inequality
from qcaliper.steering.parties import measuring_party_first, steering_noise
from qcaliper.steering.states import closed_forms
from qcaliper.steering.states.certificate import SteeringCertificate
from qcaliper.steering.states.filtered_state import FilteredState
from qcaliper.steering.states.see_saw import SeeSaw
from qcaliper.steering.states.term_search import search_terms
from qcaliper.steering.states.witnesses import Inequality, SteeringProof, violation
from qcaliper.steering.verdicts import Verdict

HOPEFUL_GAIN = 10  # A search goes on if this many of its latest gains would decide.
SPIN_SETS, LIKELY_SPIN_SETS = 100, 32

_SPIN_FINALISTS = 8
_SPIN_GROUP_ENDS = (8, LIKELY_SPIN_SETS)


class Search:
    """Each method tries one kind of proof. `best` keeps the strongest of all so far."""

    def __init__(
        self, blank: SteeringCertificate, rng: np.random.Generator, limits: Limits, status: Progress
    ) -> None:
        self.best, self._rng, self._limits, self._status = blank, rng, limits, status
        self.state = FilteredState.of(
            *measuring_party_first(blank.rho, blank.dims, blank.direction)
        )
        self._last_bases: Array | None = None

    @property
    def is_decided(self) -> bool:
        return self.best.verdict != Verdict.UNDECIDED

    @property
    def is_over(self) -> bool:
        """Whether the bracket has closed, or the time is up."""
        return self.best.lower >= (1 - self._limits.tol) * self.best.upper or not self._has_time()

    def try_cheap_models(self, known_error: float) -> None:
        """An exactly classical state is held only to the error that it is known to have."""
        rho, dims = self.state.rho, self.state.dims
        if (model := closed_forms.classical_model(rho, dims)) is not None:
            self.best = replace(self.best, lower=1.0, model=model, model_uncertainty=known_error)
        if np.abs(rho - steering_noise(rho, dims)).max() <= PURE_NOISE:
            self.best = replace(self.best, lower=math.inf, model=None)
            return
        for bound in closed_forms.cheap_bounds(self.state):
            self._offer_model(bound)

    def try_twirling(self) -> None:
        for proof in closed_forms.twirlings(self.state):
            self._offer_proof(proof)

    def try_terms(self, tol: float, *, until_decided: bool) -> None:
        def is_finished(lower: float, gain: float) -> bool:
            if until_decided and replace(self.best, lower=lower).verdict == Verdict.UNSTEERABLE:
                return True
            may_reach_one = lower < 1 < min(self.best.upper - tol, lower + HOPEFUL_GAIN * gain)
            return (gain <= tol * lower and not may_reach_one) or not self._has_time()

        if self.state.is_faithful:
            self._offer_model(search_terms(self.state, self._rng, is_finished))

    def try_see_saw(self, settings: int, starts: int, schedule: Schedule) -> None:
        """If the filter leaves too small a margin, search again for tolerance to white noise."""
        rho, dims, local, signal, _ = self.state
        found = self._see_saw(signal).search(self._starts(settings, starts), schedule)
        self._last_bases = found.points
        self._offer_inequality(found, local.forward)
        if self.best.upper < 1 and not self.is_decided:
            beyond_white_noise = add_identity(dims[1] * rho, -1 / dims[0])
            found = self._see_saw(beyond_white_noise).search(found.points, schedule)
            self._offer_inequality(found, np.eye(dims[1]))

    def try_random_spins(self, settings: int) -> None:
        """The best inequality that any of the sets gives."""
        solver = self._see_saw(self.state.signal)
        signs = solver.inequalities_for(self._spin_sets(settings), self._limits.tol, decisive=1)
        found = solver.inequalities_for(signs.best(_SPIN_FINALISTS).points, self._limits.tol)
        self._offer_inequality(found.best(1), self.state.filter.forward)

    def try_spins_until_detected(self, settings: int, most: int) -> int:
        """Try up to `most` sets, the likeliest first, and return how many it took."""
        solver, tried = self._see_saw(self.state.signal), 0
        ordered = solver.by_promise(self._spin_sets(settings))[:most]
        for group in np.split(ordered, [end for end in _SPIN_GROUP_ENDS if end < most]):
            found = solver.inequalities_for(group, self._limits.tol, decisive=1).best(1)
            tried += len(group)
            if found.strengths[0] > 1:
                self._offer_inequality(found, self.state.filter.forward)
            if self.is_decided:
                break
        return tried

    def _spin_sets(self, settings: int) -> Array:
        """Directions are uniform in their two angles, and are not optimised."""
        polar, azimuth = self._rng.random((2, SPIN_SETS, settings)) * [[[np.pi]], [[2 * np.pi]]]
        plane = np.sin(polar) * np.exp(1j * azimuth)
        return spin_bases(np.stack([plane.real, plane.imag, np.cos(polar)], -1), self.state.dims[0])

    def _see_saw(self, signal: Array) -> SeeSaw:
        return SeeSaw(signal, self.state.dims, self._has_time, self._limits.deadline)

    def _starts(self, settings: int, count: int) -> Array:
        """Random bases. The first few sets build on the last search, if that had fewer settings."""
        d = self.state.dims[0]
        bases = random_unitary(d, count=count * settings, seed=self._rng).reshape(count, -1, d, d)
        if self._last_bases is not None and self._last_bases.shape[1] < settings:
            earlier = self._last_bases[:count]
            bases[: len(earlier), : earlier.shape[1]] = earlier
        return bases

    def _offer_model(self, bound: closed_forms.Bound) -> None:
        if bound.lower > self.best.lower:
            self.best = replace(self.best, lower=bound.lower, model=bound.model)

    def _offer_inequality(self, found: Candidates, local_filter: Array) -> None:
        """It is scaled so that its violation is its margin."""
        bases = nearest_unitary(found.points[0])
        terms = unfiltered_inequality(found.evidence[0], local_filter)
        spread = np.ptp(np.linalg.eigvalsh(Inequality(bases, terms).witness(self.state.dims)))
        self._offer_proof(Inequality(bases, terms / max(spread, 1e-3 * np.abs(terms).max())))

    def _offer_proof(self, proof: SteeringProof) -> None:
        """A proof that decides is preferred to a tighter one that does not."""
        upper = violation(proof, self.state.rho, self.state.dims, FINDING).visibility
        offered = replace(self.best, upper=upper, proof=proof)
        self.best = min(offered, self.best, key=lambda c: (c.verdict != Verdict.STEERABLE, c.upper))

    def _has_time(self) -> bool:
        self._status.show(f"Critical visibility: {self.best.lower:.5g} to {self.best.upper:.5g}")
        return self._limits.seconds_left() > 0
