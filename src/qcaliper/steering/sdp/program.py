"""The shape of the semidefinite programs of steering, which does not depend on their data.

Each program has many d×d blocks X_k ⪰ 0, a number t, and a few rows of matrix equalities:

    minimise  t + Σ_k cost_k Tr CX_k   with   Σ_k a_rk X_k = B_r + t·noise_r·1   for each row r.

Its dual maximises Σ_r Tr B_r Y_r with S_k = cost_k·C − Σ_r a_rk Y_r ⪰ 0 and
Σ_r noise_r Tr Y_r = −1. Without noise there is no t. C is the identity, or a state.

A strategy gives an outcome for each setting. It is a *head*, for the first half of the settings,
followed by a *tail*, and its coefficients a_rk are the sum of theirs. So sums over all strategies
go through tables of about the square root of their number.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FIRST_LEVEL = 3.0  # The first t.


class Program(NamedTuple):
    """Blocks are ordered by head and then by tail. A *piece* is a head or a tail."""

    coefficients: NDArray[np.float64]  # By piece, heads first, and row.
    costs: NDArray[np.float64]  # By piece. A block's cost is its head's.
    starts: NDArray[np.float64]  # By head: its blocks start as this multiple of the identity.
    tails: NDArray[np.intp]  # For each head, the range of the pieces that follow it.
    first_tail_row: int  # The rows of the strategies' heads come before it.
    noise: NDArray[np.float64]  # By row.
    interior: NDArray[np.float64]  # Y_r = interior_r·1 is strictly feasible.
    residual_cost: float  # Of making a point feasible, per norm of its residuals.
    blocks: int


@functools.lru_cache(maxsize=32)
def visibility_program(settings: int, outcomes: int, d: int) -> Program:
    """Row 0 is the sum of all blocks. The others are (x, a), without each last outcome."""
    heads, tails = _responses(settings, outcomes)
    pieces = np.concatenate([heads, tails])[:, :, :-1].reshape(len(heads) + len(tails), -1)
    is_head = np.arange(len(pieces)) < len(heads)
    noise = np.full(pieces.shape[1] + 1, 1 / outcomes)
    noise[0] = 1
    return Program(
        coefficients=np.column_stack([is_head, pieces]),
        costs=np.zeros(len(pieces)),
        starts=np.full(len(heads), FIRST_LEVEL / outcomes**settings),
        tails=np.array([(len(heads), len(pieces))] * len(heads), np.intp),
        first_tail_row=1 + _head_length(settings) * (outcomes - 1),
        noise=noise,
        interior=-np.eye(len(noise))[0] / d,
        residual_cost=float(settings * (outcomes + 1)),
        blocks=outcomes**settings,
    )


@functools.lru_cache(maxsize=32)
def bounding_program(settings: int, outcomes: int, sign: int) -> Program:
    """The lightest model above the assemblage (sign 1), or the heaviest below it (sign −1).

    The rows are all (x, a). Each has a block for its slack, which is a head with an empty tail.
    """
    heads, tails = (table.reshape(len(table), -1) for table in _responses(settings, outcomes))
    rows = settings * outcomes
    pieces = np.concatenate([heads, -sign * np.eye(rows), tails, np.zeros((1, rows))])
    empty = len(pieces) - 1
    ranges = [(len(heads) + rows, empty)] * len(heads) + [(empty, empty + 1)] * rows
    return Program(
        coefficients=pieces,
        costs=np.where(np.arange(len(pieces)) < len(heads), float(sign), 0.0),
        starts=np.array([1 / outcomes**settings] * len(heads) + [1.0] * rows),
        tails=np.array(ranges, np.intp),
        first_tail_row=_head_length(settings) * outcomes,
        noise=np.zeros(rows),
        interior=np.full(rows, (0.5 if sign > 0 else -2.0) / settings),
        residual_cost=float(rows),
        blocks=outcomes**settings + rows,
    )


def _head_length(settings: int) -> int:
    return (settings + 1) // 2


def _responses(settings: int, outcomes: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """For the heads and for the tails, 1 at [piece, x, a] if the piece answers a to x."""
    split = _head_length(settings)
    tables = []
    for own in [range(split), range(split, settings)]:
        answers = np.array(list(np.ndindex((outcomes,) * len(own))), np.intp)
        table = np.zeros((len(answers), settings, outcomes))
        table[:, own] = answers[:, :, None] == np.arange(outcomes)
        tables.append(table)
    return tables[0], tables[1]
