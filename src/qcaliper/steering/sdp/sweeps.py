"""The three passes over all blocks that make up an interior-point iteration.

With Z the inverse of S, the HKM direction is dX = centre·Z − X − Herm(X dS Z) − W, where W is
Mehrotra's second-order term. The predictor has no centre and no W.
"""

import math
from typing import Any

from qcaliper.kernels.blocks import invert, is_positive, keep_product, times_kept
from qcaliper.kernels.jit import step
from qcaliper.kernels.lane_arrays import lanes
from qcaliper.kernels.lane_vectors import copy, inner
from qcaliper.kernels.lanes import any_lane, where, zero_like
from qcaliper.steering.sdp import memory as at
from qcaliper.steering.sdp.faces import confine
from qcaliper.steering.sdp.memory import Memory
from qcaliper.steering.sdp.pieces import drain_tallies, join_shares, share_out, tally
from qcaliper.steering.sdp.schur import add_block, finish_head

_SHARE_OF_FEASIBLE_STEP = 0.98
_SHORTEST_STEP = 1e-3


@step
def measure(memory: Memory) -> None:
    """Take the primal step; find each Z, the duality gap, the row sums and the moments."""
    entries, tails = len(memory.scratch.levels) ** 2, memory.program.tails
    blocks, rows, pieces = lanes(memory.blocks), lanes(memory.rows), lanes(memory.pieces)
    numbers, slack = lanes(memory.numbers), lanes(memory.in_hand)[at.SLACK]
    share_out(memory, rows[at.DUAL], pieces[at.SLACK_SHARE], 1.0)
    length, gap, k = numbers[at.PRIMAL_STEP], zero_like(numbers[at.GAP]), 0
    for head in range(len(tails)):
        for tail in range(tails[head, 0], tails[head, 1]):
            block = blocks[k]
            primal, inverse, change = block[at.PRIMAL], block[at.INVERSE], block[at.CHANGE]
            for e in range(entries):
                primal[e] += where(length > 0.0, length * change[e], 0.0)
            join_shares(memory, pieces[at.SLACK_SHARE], head, tail, slack)
            if len(memory.faces):
                confine(memory, k, primal, 0.0)
                confine(memory, k, slack, 1.0)
            positive = invert(slack, inverse, memory.scratch)
            if len(memory.faces):
                confine(memory, k, inverse, 0.0)
            gap = where(positive, gap + inner(primal, slack, entries), math.nan)
            tally(memory, pieces[at.FIRST_TALLY], head, tail, primal)
            tally(memory, pieces[at.SECOND_TALLY], head, tail, inverse)
            add_block(memory, head, tail, primal, inverse)
            k += 1
        finish_head(memory, head)
    numbers[at.GAP] = gap
    drain_tallies(memory, pieces[at.FIRST_TALLY], rows[at.PRIMAL_SUM])
    drain_tallies(memory, pieces[at.SECOND_TALLY], rows[at.INVERSE_SUM])


@step
def follow_direction(memory: Memory, is_predictor: bool) -> None:
    """Find dX from dY, and the steps that keep every block positive.

    The predictor leaves W and its row sums. The corrector replaces W by dX.
    """
    entries, tails, scratch = len(memory.scratch.levels) ** 2, memory.program.tails, memory.scratch
    blocks, rows, pieces = lanes(memory.blocks), lanes(memory.rows), lanes(memory.pieces)
    numbers, in_hand = lanes(memory.numbers), lanes(memory.in_hand)
    slack, slack_change = in_hand[at.SLACK], in_hand[at.SLACK_CHANGE]
    primal_change = in_hand[at.PRIMAL_CHANGE]
    share_out(memory, rows[at.DUAL_CHANGE], pieces[at.CHANGE_SHARE], 0.0)
    primal_step = dual_step = numbers[at.ACTIVE] * (1 / _SHARE_OF_FEASIBLE_STEP)
    centre, k = numbers[at.CENTRE], 0
    for head in range(len(tails)):
        for tail in range(tails[head, 0], tails[head, 1]):
            block = blocks[k]
            primal, inverse, change = block[at.PRIMAL], block[at.INVERSE], block[at.CHANGE]
            join_shares(memory, pieces[at.SLACK_SHARE], head, tail, slack)
            join_shares(memory, pieces[at.CHANGE_SHARE], head, tail, slack_change)
            keep_product(slack_change, inverse, scratch)
            times_kept(primal, primal_change, scratch)
            for e in range(entries):
                primal_change[e] = -primal_change[e] - primal[e]
            if is_predictor:
                times_kept(primal_change, change, scratch)
                tally(memory, pieces[at.FIRST_TALLY], head, tail, change)
            else:
                for e in range(entries):
                    change[e] = primal_change[e] = (
                        primal_change[e] + centre * inverse[e] - change[e]
                    )
            if len(memory.faces):
                primal = _confine_in_hand(memory, k)
            primal_step = _shorten(primal_step, primal, primal_change, scratch)
            dual_step = _shorten(dual_step, slack, slack_change, scratch)
            k += 1
    numbers[at.PRIMAL_STEP] = _SHARE_OF_FEASIBLE_STEP * primal_step
    numbers[at.DUAL_STEP] = _SHARE_OF_FEASIBLE_STEP * dual_step
    if is_predictor:
        drain_tallies(memory, pieces[at.FIRST_TALLY], rows[at.SECOND_SUM])


@step
def _confine_in_hand(memory: Memory, k: int) -> Any:
    """Make the tests of positivity look within the face alone. Returns X, padded for them."""
    in_hand = lanes(memory.in_hand)
    copy(in_hand[at.PADDED], lanes(memory.blocks)[k, at.PRIMAL], len(memory.scratch.levels) ** 2)
    confine(memory, k, in_hand[at.PADDED], 1.0)
    confine(memory, k, in_hand[at.SLACK], 1.0)
    confine(memory, k, in_hand[at.SLACK_CHANGE], 0.0)
    return in_hand[at.PADDED]


@step
def _shorten(length: Any, block: Any, direction: Any, scratch: Any) -> Any:
    """Go down a fixed ladder of steps until the block stays positive.

    A step only ever shrinks, so a pass costs about one factorisation a block, and no eigenvalues.
    The rungs are closest near 1, where the last iterations need them.
    """
    while True:
        positive = is_positive(block, length, direction, scratch)
        if not any_lane(where(positive, 0.0, length) > 0.0):
            return length
        shorter = length - (0.02 + 0.4 * abs(1.0 - length))
        shorter = where(shorter > 0.85 * length, shorter, 0.85 * length)
        length = where(positive, length, where(shorter > _SHORTEST_STEP, shorter, 0.0))
