"""An array that remembers how uncertain its source was.

An assemblage has full digits even if its state was rounded, so its precision cannot be inferred.
"""

from typing import Any

import numpy as np


class UncertainArray(np.ndarray[Any, Any]):
    """Views, copies and pickles keep `uncertainty`, and arithmetic takes the largest."""

    uncertainty = 0.0

    def __array_finalize__(self, source: Any) -> None:
        self.uncertainty = getattr(source, "uncertainty", 0.0)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        if return_scalar:
            return array[()]
        operands = context[1] if context else [self]
        return with_uncertainty(array, max(getattr(each, "uncertainty", 0.0) for each in operands))

    def __reduce_ex__(self, protocol: Any) -> Any:
        return with_uncertainty, (np.asarray(self), self.uncertainty)


def with_uncertainty(array: Any, uncertainty: float) -> UncertainArray:
    marked = array if isinstance(array, UncertainArray) else array.view(UncertainArray)
    marked.uncertainty = uncertainty
    return marked
