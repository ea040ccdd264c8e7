"""The memory of the interior-point method: a list of problems, solved one per lane in groups."""

import functools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qcaliper.kernels.blocks import Scratch, new_scratch
from qcaliper.kernels.lane_arrays import lane_array, lane_count
from qcaliper.steering.sdp.program import Program

LANES = lane_count(np.float64)

# What is kept for each block: X, the inverse Z of S, and the second-order term and then dX.
PRIMAL, INVERSE, CHANGE = range(3)
# For each row: B, Y, dY, the noise, its image under the inverse Schur matrix, and sums of blocks.
TARGET, DUAL, DUAL_CHANGE, NOISE, NOISE_RESPONSE, PRIMAL_SUM, INVERSE_SUM, SECOND_SUM = range(8)
# For each piece: its share of S and of dS, and two sums over the blocks that contain it.
SLACK_SHARE, CHANGE_SHARE, FIRST_TALLY, SECOND_TALLY = range(4)
# For the block in hand.
SLACK, SLACK_CHANGE, PRIMAL_CHANGE, PADDED = range(4)
# For each lane.
LEVEL, LEVEL_CHANGE, PRIMAL_STEP, DUAL_STEP, GAP, CENTRE, ACTIVE, VALUE, INFEASIBILITY = range(9)

PROBLEM = np.dtype(
    [
        ("dual_value", float),  # At most the optimum.
        ("primal_value", float),  # At least the optimum, once its residuals are paid for.
        ("decisive", float),  # Stop once the bracket excludes this; NaN for never.
        ("iterations", np.intp),
    ]
)


class Moments(NamedTuple):
    """Sums of the products of entries of X and Z, of which the Schur matrix is made."""

    own: NDArray[Any]
    by_piece: NDArray[Any]
    by_tail_row: NDArray[Any]  # Within the current head.
    by_row_pair: NDArray[Any]
    terms: NDArray[np.uint32]  # For each entry of a Schur block, the four moments in it.


class Memory(NamedTuple):
    """Matrices are packed and flat."""

    program: Program
    tol: float
    least_scale: float  # The tolerance is relative to the larger of this and the value.
    targets: NDArray[np.float64]
    cost: NDArray[np.float64]  # The matrix C.
    faces: NDArray[Any]  # For each block, the projector that it is confined to; or no rows.
    order: float  # The sum of the dimensions of all blocks.
    problems: NDArray[np.void]
    duals: NDArray[np.float64]
    cursor: NDArray[np.intp]  # The group's first problem, and the iterations that it has had.
    blocks: NDArray[Any]
    rows: NDArray[Any]
    pieces: NDArray[Any]
    in_hand: NDArray[Any]
    numbers: NDArray[Any]
    schur: NDArray[Any]
    moments: Moments
    scratch: Scratch


def new_memory(
    program: Program, targets: NDArray[np.float64], tol: float, least_scale: float
) -> Memory:
    """Room to solve a program for each of a stack of packed (rows, d, d) targets."""
    count, rows, d, _ = targets.shape
    entries, pieces = d * d, len(program.costs)
    products, unknowns = entries * (entries + 1) // 2, rows * entries
    problems = np.zeros(count, PROBLEM)
    problems["decisive"] = np.nan
    return Memory(
        program=program,
        tol=float(tol),
        least_scale=float(least_scale),
        targets=np.ascontiguousarray(targets).reshape(count, unknowns),
        cost=np.eye(d).ravel(),
        faces=lane_array((0, entries), np.float64),
        order=float(program.blocks * d),
        problems=problems,
        duals=np.zeros((count, unknowns)),
        cursor=np.zeros(2, np.intp),
        blocks=lane_array((program.blocks, 3, entries), np.float64),
        rows=lane_array((8, unknowns), np.float64),
        pieces=lane_array((4, pieces, entries), np.float64),
        in_hand=lane_array((4, entries), np.float64),
        numbers=lane_array((9,), np.float64),
        schur=lane_array((unknowns, unknowns + 1 | 1), np.float64),
        moments=Moments(
            own=lane_array((products,), np.float64),
            by_piece=lane_array((pieces, products), np.float64),
            by_tail_row=lane_array((rows, products), np.float64),
            by_row_pair=lane_array((rows, rows, products), np.float64),
            terms=_schur_terms(d),
        ),
        scratch=new_scratch(d),
    )


def with_faces(memory: Memory, projectors: NDArray[np.float64]) -> Memory:
    """Confine each block to the range of a packed projector, in every problem."""
    faces = lane_array((len(projectors), projectors[0].size), np.float64)
    faces[:] = projectors.reshape(len(projectors), -1, 1)
    return memory._replace(faces=faces, order=float(projectors.trace(axis1=1, axis2=2).sum()))


@functools.cache
def _schur_terms(d: int) -> NDArray[np.uint32]:
    """With U[α, β] = X_α Z_β + Z_α X_β, the map Y → (XYZ + ZYX)/2 has the packed entries

    (U[ik, jl] + U[ki, lj] + U[il, kj] − U[li, jk]) / 4   in row ij and column kl.
    """
    i, j, k, m = np.indices((d,) * 4).reshape(4, d * d, d * d)
    first = np.stack([i * d + k, k * d + i, i * d + m, m * d + i], axis=-1)
    second = np.stack([j * d + m, m * d + j, k * d + j, j * d + k], axis=-1)
    larger, smaller = np.maximum(first, second), np.minimum(first, second)
    return (larger * (larger + 1) // 2 + smaller).astype(np.uint32)
