"""The Schur matrix of the HKM direction: Σ_k a_k a_kᵀ ⊗ (the map Y → Herm X_k Y Z_k).

That map is linear in the products of an entry of X_k and an entry of Z_k. These moments are summed
first, by pieces and then by pairs of rows, and only the few sums become blocks of the matrix.
"""

from typing import Any

from qcaliper.kernels.jit import step
from qcaliper.kernels.lane_arrays import lanes
from qcaliper.kernels.lane_vectors import accumulate, clear
from qcaliper.steering.sdp.memory import Memory


@step
def add_block(memory: Memory, head: int, tail: int, primal: Any, inverse: Any) -> None:
    """Count one block's moments towards its head, its tail and its tail's rows."""
    entries, moments = len(memory.scratch.levels) ** 2, memory.moments
    own, by_piece = lanes(moments.own), lanes(moments.by_piece)
    for_head, for_tail = by_piece[head], by_piece[tail]
    for a in range(entries):
        x, z, start = primal[a], inverse[a], a * (a + 1) // 2
        for b in range(a + 1):
            moment = x * inverse[b] + z * primal[b]
            own[start + b] = moment
            for_head[start + b] += moment
            for_tail[start + b] += moment
    coefficients, by_row = memory.program.coefficients, lanes(moments.by_tail_row)
    for r in range(memory.program.first_tail_row, coefficients.shape[1]):
        if coefficients[tail, r]:
            accumulate(by_row[r], coefficients[tail, r], own, entries * (entries + 1) // 2)


@step
def finish_head(memory: Memory, head: int) -> None:
    """Add the pairs of a row of this head and a row of a tail, which always comes later."""
    coefficients, moments = memory.program.coefficients, memory.moments
    by_row, by_pair = lanes(moments.by_tail_row), lanes(moments.by_row_pair)
    count = len(moments.own)
    for r in range(memory.program.first_tail_row, coefficients.shape[1]):
        for s in range(r):
            if coefficients[head, s]:
                accumulate(by_pair[r, s], coefficients[head, s], by_row[r], count)
        clear(by_row[r], count)


@step
def assemble(memory: Memory) -> None:
    """Write the lower triangle of the Schur matrix, and reset the moments."""
    _add_pairs_within_pieces(memory)
    entries, moments = len(memory.scratch.levels) ** 2, memory.moments
    schur, by_pair, terms = lanes(memory.schur), lanes(moments.by_row_pair), moments.terms
    for r in range(len(memory.program.noise)):
        for s in range(r + 1):
            sums = by_pair[r, s]
            for i in range(entries):
                row = schur[r * entries + i]
                for j in range(i + 1):
                    added = sums[terms[i, j, 0]] + sums[terms[i, j, 1]] + sums[terms[i, j, 2]]
                    entry = 0.25 * (added - sums[terms[i, j, 3]])
                    row[s * entries + j] = schur[r * entries + j, s * entries + i] = entry
            clear(sums, len(moments.own))
    _add_noise_term(memory)


@step
def _add_noise_term(memory: Memory) -> None:
    """Add the outer product of the noise, to which every dY is orthogonal.

    Without it the matrix is nearly singular along Y, and dY would be a difference of large vectors.
    """
    d, noise, schur = len(memory.scratch.levels), memory.program.noise, lanes(memory.schur)
    for r in range(len(noise)):
        for s in range(r + 1):
            for i in range(r * d * d, (r + 1) * d * d, d + 1):
                for j in range(s * d * d, (s + 1) * d * d, d + 1):
                    schur[i, j] += noise[r] * noise[s]


@step
def _add_pairs_within_pieces(memory: Memory) -> None:
    coefficients, moments = memory.program.coefficients, memory.moments
    by_piece, by_pair, count = lanes(moments.by_piece), lanes(moments.by_row_pair), len(moments.own)
    for piece in range(len(coefficients)):
        for r in range(coefficients.shape[1]):
            for s in range(r + 1 if coefficients[piece, r] else 0):
                weight = coefficients[piece, r] * coefficients[piece, s]
                if weight:
                    accumulate(by_pair[r, s], weight, by_piece[piece], count)
        clear(by_piece[piece], count)
