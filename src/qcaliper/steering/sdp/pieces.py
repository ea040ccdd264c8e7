"""The constraints and their adjoint, between the rows and the heads and tails of strategies."""

from typing import Any

from qcaliper.kernels.jit import step
from qcaliper.kernels.lane_vectors import clear
from qcaliper.steering.sdp.memory import Memory


@step
def share_out(memory: Memory, rows: Any, shares: Any, cost_weight: float) -> None:
    """Set each piece's share to cost_weight·cost·C − Σ_r a_r rows_r."""
    d, program = len(memory.scratch.levels), memory.program
    for piece in range(len(program.costs)):
        share = shares[piece]
        for e in range(d * d):
            share[e] = cost_weight * program.costs[piece] * memory.cost[e]
        for r in range(len(program.noise)):
            coefficient = program.coefficients[piece, r]
            if coefficient:
                for e in range(d * d):
                    share[e] -= coefficient * rows[r * d * d + e]


@step
def join_shares(memory: Memory, shares: Any, head: int, tail: int, out: Any) -> None:
    """Set `out` to the block that a head and a tail make up."""
    first, second = shares[head], shares[tail]
    for e in range(len(memory.scratch.levels) ** 2):
        out[e] = first[e] + second[e]


@step
def tally(memory: Memory, tallies: Any, head: int, tail: int, block: Any) -> None:
    """Add a block to the sums of both its pieces."""
    first, second = tallies[head], tallies[tail]
    for e in range(len(memory.scratch.levels) ** 2):
        first[e] += block[e]
        second[e] += block[e]


@step
def drain_tallies(memory: Memory, tallies: Any, row_vector: Any) -> None:
    """Set a vector of rows to Σ_k a_rk block_k for the tallied blocks, and reset the tallies."""
    entries, program = len(memory.scratch.levels) ** 2, memory.program
    clear(row_vector, len(program.noise) * entries)
    for piece in range(len(program.costs)):
        total = tallies[piece]
        for r in range(len(program.noise)):
            coefficient = program.coefficients[piece, r]
            if coefficient:
                for e in range(entries):
                    row_vector[r * entries + e] += coefficient * total[e]
        clear(total, entries)
