"""When a proof about the numbers as given becomes a verdict on what they stand for."""

from collections.abc import Callable
from enum import StrEnum
from typing import Protocol

from qcaliper.runtime.options import real_number

# No margin this small counts, whatever the input's precision: proofs are only checked so closely.
LEAST_MARGIN = 1e-11


class Verdict(StrEnum):
    """What the proofs establish about everything within the input's uncertainty."""

    STEERABLE = "steerable"
    UNSTEERABLE = "unsteerable"
    UNDECIDED = "undecided"

    def in_words(self, direction: str) -> str:
        measuring, steered = direction.split("->")
        scope = ", for all projective measurements" if self is Verdict.UNSTEERABLE else ""
        return f"{self} from {measuring} to {steered}{scope}"


class Margins(Protocol):
    @property
    def lower(self) -> float: ...
    @property
    def margin(self) -> float: ...
    @property
    def model_margin(self) -> float: ...


def decide(proofs: Margins, uncertainty: float, model_uncertainty: float) -> Verdict:
    if proofs.margin > uncertainty + LEAST_MARGIN:
        return Verdict.STEERABLE
    if proofs.lower >= 1 and proofs.model_margin + LEAST_MARGIN >= model_uncertainty:
        return Verdict.UNSTEERABLE
    return Verdict.UNDECIDED


def total_uncertainty(
    repair_distance: float, stated: float | None, precision: Callable[[], float]
) -> float:
    """A stated uncertainty replaces the precision that would be inferred."""
    known = precision() if stated is None else real_number(stated, "uncertainty", 0, 1)
    return repair_distance + known
