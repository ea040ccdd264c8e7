"""A case for every public function, on families that nothing was tuned on."""

from benchmarks.cases import files, lab, models, quantum, steering, w1  # noqa: F401
from benchmarks.cases.registry import CASES

__all__ = ["CASES"]
