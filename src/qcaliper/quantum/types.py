"""Names for the types that every layer uses."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Dims: TypeAlias = tuple[int, ...]
DimsLike: TypeAlias = Sequence[int] | int
Seed: TypeAlias = int | np.random.SeedSequence | np.random.Generator | None

# A ket or matrix as an array, a nested list, a QuTiP or Qiskit object or a name; or several.
StateLike: TypeAlias = Any
