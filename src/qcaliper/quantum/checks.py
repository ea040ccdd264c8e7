"""The elementary checks from which proofs are built. A NaN fails every one of them."""

from dataclasses import dataclass

import numpy as np

from qcaliper.errors import ProofError
from qcaliper.quantum.boundary import ROUND_OFF
from qcaliper.quantum.matrices import dagger, is_positive, trace
from qcaliper.quantum.types import Array

PROOF_TOLERANCE = 1e-10  # Relative to the scale that each proof states.


@dataclass(frozen=True, eq=False)
class ProvenBracket:
    """What every certificate claims."""

    lower: float
    upper: float

    @property
    def value(self) -> float:
        """The middle of the bracket, which need not be narrow."""
        return (self.lower + self.upper) / 2


def require(holds: object, failure: str) -> None:
    if not holds:
        raise ProofError(f"{failure}.")


def require_bracket(lower: float, upper: float) -> None:
    require(0 <= lower <= upper, "The bracket is not in order")


def require_small(defect: Array | float, allowed: float, failure: str) -> None:
    """Require every entry of the defect to be within the allowance, in modulus."""
    size = np.abs(defect).max(initial=0)
    if not size <= allowed:
        raise ProofError(f"{failure}: off by {size:.3g}, with {allowed:.3g} allowed.")


def require_hermitian(matrices: Array, shape: tuple[int, ...], name: str) -> None:
    """Require finite, exactly Hermitian matrices of the given shape."""
    require(np.shape(matrices) == shape, f"{name} has shape {np.shape(matrices)}, not {shape}")
    require(np.isfinite(matrices).all(), f"{name} has NaN or infinity")
    require((matrices == dagger(matrices)).all(), f"{name} is not Hermitian")


def require_state(matrix: Array, size: int, name: str) -> None:
    require_hermitian(matrix, (size, size), name)
    require_small(trace(matrix) - 1, 10 * ROUND_OFF, f"The trace of {name} is not 1")
    require_positive(matrix, 10 * ROUND_OFF, f"{name} has a negative eigenvalue")


def require_positive(hermitian: Array, allowed: float, failure: str) -> None:
    require(is_positive(hermitian, allowed), failure)
