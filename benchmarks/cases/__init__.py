"""A case for every public function, on other families than the headline benchmarks use."""

from benchmarks.cases import files, lab, models, quantum, steering, w1  # noqa: F401
from benchmarks.cases.registry import CASES

__all__ = ["CASES"]
