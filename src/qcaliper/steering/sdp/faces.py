"""Blocks that are confined to a subspace, their *face*.

If the data force a block to be singular, the program has no interior, and its bracket closes only
as the square root of the residuals. So X and Z are kept within the face, and S is the identity
outside it.
"""

from typing import Any

from qcaliper.kernels.blocks import keep_product, times_kept
from qcaliper.kernels.jit import step
from qcaliper.kernels.lane_arrays import lanes
from qcaliper.steering.sdp.memory import Memory


@step
def confine(memory: Memory, k: int, block: Any, outside: float) -> None:
    """Keep what lies within face k, and put this multiple of the identity outside it."""
    d, face = len(memory.scratch.levels), lanes(memory.faces)[k]
    keep_product(block, face, memory.scratch)
    times_kept(face, block, memory.scratch)
    for e in range(d * d):
        block[e] += outside * ((e % (d + 1) == 0) * 1.0 - face[e])
