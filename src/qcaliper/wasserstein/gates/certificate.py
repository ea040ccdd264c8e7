"""A bracket on the worst-case W1 between a gate and a channel, with the proofs of both ends."""

import math
from dataclasses import dataclass, field

import numpy as np

from qcaliper.quantum.checks import (
    PROOF_TOLERANCE,
    ProvenBracket,
    require,
    require_bracket,
    require_hermitian,
    require_small,
)
from qcaliper.quantum.choi import choi_from_kraus, outputs_of
from qcaliper.quantum.matrices import dagger, inner, projector
from qcaliper.quantum.types import Array, Dims
from qcaliper.wasserstein.certificate import require_lipschitz
from qcaliper.wasserstein.gates.covers import Cover, checked_bound

ABSOLUTE_TOLERANCE = 1e-12  # The gate and the channel are exact only to round-off.


@dataclass(frozen=True, eq=False)
class GateCertificate(ProvenBracket):
    """A bracket on the maximum over ρ of W1(UρU†, Σ KρK†).

    Attributes:
        is_rate: Whether the bracket has been divided by the number of sites.
        gate, kraus: U as (D, D), and the K as (r, D, D).
        state: The worst input found, as a ket.
        observable, site_terms: They prove `lower` for that input, as in a `W1Certificate`.
        covers: They prove `upper`, one for each tensor factor of the error.
    """

    dims: Dims
    is_rate: bool
    gate: Array = field(repr=False)
    kraus: Array = field(repr=False)
    state: Array = field(repr=False)
    observable: Array = field(repr=False)
    site_terms: Array = field(repr=False)
    covers: tuple[Cover, ...] = field(repr=False)

    def verify(self) -> None:
        """Recheck both proofs, to 1e-10 of `upper` plus 1e-12. Raises `ProofError`."""
        n, size = len(self.dims), math.prod(self.dims)
        require(self.gate.shape == self.kraus.shape[1:] == (size, size), "The sizes do not agree")
        require_small(
            dagger(self.gate) @ self.gate - np.eye(size), 1e-12, "The gate is not unitary"
        )
        total = (dagger(self.kraus) @ self.kraus).sum(axis=0)
        require_small(total - np.eye(size), 1e-12, "The channel does not keep the trace")
        require(self.state.shape == (size,), "The input is not a ket of that size")
        require_small(np.linalg.norm(self.state) - 1, 1e-13, "The input is not normalised")
        require_hermitian(self.observable, (size, size), "The observable")
        require_hermitian(self.site_terms, (n, size, size), "The stack of site terms")
        require(np.abs(self.observable).max() <= n, "The observable is too large")
        require_lipschitz(self.observable, self.site_terms, self.dims, 1.0, 1.0)

        divisor = n if self.is_rate else 1
        upper = checked_bound(
            self.covers, choi_from_kraus(self.kraus @ dagger(self.gate)), self.dims
        )
        allowed = PROOF_TOLERANCE * upper + ABSOLUTE_TOLERANCE
        require_small(
            max(upper - self.upper * divisor, 0), allowed, "The covers do not give `upper`"
        )
        outputs = projector(self.gate @ self.state) - outputs_of(self.kraus, self.state)
        error = inner(self.observable, outputs) - self.lower * divisor
        require_small(error, allowed, "The observable does not give `lower`")
        require_bracket(self.lower, self.upper)
