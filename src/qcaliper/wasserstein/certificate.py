"""Proofs of bounds on W1 and on Lipschitz constants, and their checks.

The checks follow the definitions in plain NumPy, and use nothing from the solver.
"""

import math
from dataclasses import dataclass, field

import numpy as np

from qcaliper.quantum.checks import (
    PROOF_TOLERANCE,
    ProvenBracket,
    require,
    require_bracket,
    require_hermitian,
    require_positive,
    require_small,
    require_state,
)
from qcaliper.quantum.matrices import (
    add_identity,
    inner,
    nontrivial_part,
    remove_trace,
    trace,
    trace_norm,
    traceless_part,
)
from qcaliper.quantum.measures import marginal_distances
from qcaliper.quantum.types import Array, Dims

_SMALLEST_SCALE = 1e-290  # Below this, floating-point numbers lose digits.


def state_difference(rho: Array, sigma: Array) -> Array:
    """ρ − σ without the trace that round-off leaves, which no decomposition could match."""
    return remove_trace(np.subtract(rho, sigma, dtype=complex))


@dataclass(frozen=True, eq=False)
class W1Certificate(ProvenBracket):
    """A bracket on W1(rho, sigma) with the proofs of both ends, for n sites of total dimension D.

    Attributes:
        decomposition: (n, D, D). Sums to rho − sigma, and entry i has zero trace over site i.
            Half the sum of the entries' trace norms is `upper`.
        observable: (D, D). An H with Lipschitz constant at most 1 and Tr H(rho − sigma) = `lower`.
        site_terms: (n, D, D). Entry i acts trivially on site i, and is within ½ of H in operator
            norm, which proves the Lipschitz constant.
    """

    dims: Dims
    rho: Array = field(repr=False)
    sigma: Array = field(repr=False)
    decomposition: Array = field(repr=False)
    observable: Array = field(repr=False)
    site_terms: Array = field(repr=False)

    @property
    def per_site(self) -> Array:
        """Half the trace norm of each part: one optimal split of `upper`, often not unique."""
        return 0.5 * trace_norm(self.decomposition)

    @property
    def marginal_distances(self) -> Array:
        """The trace distance of each site's marginals: a floor under its share in any split."""
        return marginal_distances(self.rho - self.sigma, self.dims)

    @property
    def trace_distance(self) -> float:
        """T, for comparison: T ≤ W1 ≤ nT."""
        return float(0.5 * trace_norm(self.rho - self.sigma))

    def verify(self) -> None:
        """Recheck both proofs, to 1e-10 of the size of rho − sigma. Raises `ProofError`."""
        n, size = len(self.dims), math.prod(self.dims)
        require_state(self.rho, size, "rho")
        require_state(self.sigma, size, "sigma")
        require_hermitian(self.decomposition, (n, size, size), "The decomposition")
        require_hermitian(self.observable, (size, size), "The observable")
        require_hermitian(self.site_terms, (n, size, size), "The stack of site terms")
        difference = state_difference(self.rho, self.sigma)
        scale = max(float(trace_norm(difference)), _SMALLEST_SCALE)
        allowed, per_entry = PROOF_TOLERANCE * scale, _entry_tolerance(size)

        leftover = self.decomposition.sum(axis=0) - difference
        require_small(leftover, per_entry * scale, "The parts do not sum to rho − sigma")
        for site, part in enumerate(self.decomposition):
            require_traceless_over(part, self.dims, site, per_entry * scale)
        require_small(self.per_site.sum() - self.upper, allowed, "The parts do not cost `upper`")

        # A large multiple of the identity in H could hide an error in round-off.
        require(np.abs(self.observable).max() <= n, "The observable is too large")
        require_lipschitz(self.observable, self.site_terms, self.dims, 1.0, 1.0)
        expectation = inner(self.observable, difference)
        require_small(expectation - self.lower, allowed, "The observable does not give `lower`")
        require_bracket(self.lower, self.upper)


@dataclass(frozen=True, eq=False)
class LipschitzCertificate(ProvenBracket):
    """A bracket on the Lipschitz constant of an observable H, with the proofs of both ends.

    Attributes:
        observable: H. `lipschitz` takes out its trace, which has no bearing on the constant.
        site: The site on which H depends most, as far as the lower bounds tell.
        witness: (D, D). An X with zero trace over `site`, ½‖X‖₁ ≤ 1 and Tr HX = `lower`.
        site_terms: (n, D, D). Entry i acts trivially on site i, and is within `upper`/2 of H in
            operator norm.
    """

    dims: Dims
    site: int
    observable: Array = field(repr=False)
    witness: Array = field(repr=False)
    site_terms: Array = field(repr=False)

    @property
    def per_site(self) -> Array:
        """For each site, an upper bound on how much H depends on it. The largest is `upper`."""
        return 2 * np.abs(np.linalg.eigvalsh(self.observable - self.site_terms)).max(axis=-1)

    def verify(self) -> None:
        """Recheck both proofs, to 1e-10 of the size of H less its trace. Raises `ProofError`."""
        n, size = len(self.dims), math.prod(self.dims)
        require_hermitian(self.observable, (size, size), "The observable")
        require_hermitian(self.witness, (size, size), "The witness")
        require_hermitian(self.site_terms, (n, size, size), "The stack of site terms")
        require(math.isfinite(self.upper), "`upper` is not finite")
        require(self.site in range(n), f"There is no site {self.site}")
        # A multiple of the identity has no bearing on the constant, so it may not set the scale.
        offset = -trace(self.observable) / size
        observable, site_terms = (
            add_identity(h, offset) for h in (self.observable, self.site_terms)
        )
        scale = max(float(np.abs(traceless_part(observable)).max()), _SMALLEST_SCALE)

        require_traceless_over(self.witness, self.dims, self.site, _entry_tolerance(size))
        require(0.5 * trace_norm(self.witness) <= 1 + PROOF_TOLERANCE, "The witness is too large")
        error = inner(traceless_part(observable), self.witness) - self.lower
        require_small(error, PROOF_TOLERANCE * scale, "The witness does not give `lower`")
        require_lipschitz(observable, site_terms, self.dims, self.upper, scale)
        require_bracket(self.lower, self.upper)


def _entry_tolerance(size: int) -> float:
    """Errors of this size in every entry stay near the proof's tolerance in norm."""
    return PROOF_TOLERANCE / size


def require_traceless_over(matrix: Array, dims: Dims, site: int, allowed: float) -> None:
    trivial = matrix - nontrivial_part(matrix, dims, site)
    require_small(trivial, allowed, f"A trace over site {site} is not zero")


def require_lipschitz(
    observable: Array, site_terms: Array, dims: Dims, constant: float, scale: float
) -> None:
    for site, term in enumerate(site_terms):
        require_small(
            nontrivial_part(term, dims, site),
            _entry_tolerance(len(term)) * scale,
            f"Site term {site} acts on its own site",
        )
        require_positive(
            np.array([observable - term, term - observable]),
            constant / 2 + PROOF_TOLERANCE * scale,
            f"Site term {site} is too far from the observable",
        )
