"""A primal-dual interior-point method with Mehrotra's corrector, one problem per lane.

The dual stays strictly feasible, and the primal's residuals are priced in, so every iterate gives a
bracket. Lanes never mix: an answer does not depend on the other problems of its group.
"""

import math
from typing import Any

from qcaliper.kernels import cholesky
from qcaliper.kernels.jit import kernel, step
from qcaliper.kernels.lane_arrays import lanes
from qcaliper.kernels.lane_vectors import accumulate, copy, inner
from qcaliper.kernels.lanes import sqrt, where, zero_like
from qcaliper.kernels.reference import by_reference
from qcaliper.steering.sdp import memory as at
from qcaliper.steering.sdp import schur, sweeps
from qcaliper.steering.sdp.memory import LANES, Memory
from qcaliper.steering.sdp.program import FIRST_LEVEL

_GAP_BEYOND_USE = 1e-3  # Of the residuals' cost: round-off now limits the bracket.


@kernel
def iterate(state: Memory, max_iterations: int, count: int) -> bool:
    """Run `count` iterations, starting new groups as needed; false once no problem is left."""
    memory, cursor = by_reference(state), state.cursor
    for _ in range(count):
        if cursor[0] >= len(state.problems):
            return False
        if cursor[1] == 0:
            _start_group(memory)
        sweeps.measure(memory)
        schur.assemble(memory)
        _evaluate(memory)
        if _retire_finished(memory, max_iterations):
            _take_step(memory)
            cursor[1] += 1
        else:
            cursor[0], cursor[1] = cursor[0] + LANES, 0
    return True


@step
def _start_group(memory: Memory) -> None:
    """Start from multiples of the identity. Spare lanes repeat the last problem."""
    d, program, first = len(memory.scratch.levels), memory.program, memory.cursor[0]
    for lane in range(LANES):
        target = memory.targets[min(first + lane, len(memory.problems) - 1)]
        for i in range(len(target)):
            memory.rows[at.TARGET, i, lane] = target[i]
        memory.numbers[at.ACTIVE, lane] = first + lane < len(memory.problems)
    blocks, rows, numbers = lanes(memory.blocks), lanes(memory.rows), lanes(memory.numbers)
    for e in range(d * d):
        on_diagonal = e % (d + 1) == 0
        k = 0
        for head in range(len(program.tails)):
            for _ in range(program.tails[head, 0], program.tails[head, 1]):
                blocks[k, at.PRIMAL, e] = on_diagonal * program.starts[head]
                k += 1
        for r in range(len(program.noise)):
            rows[at.DUAL, r * d * d + e] = on_diagonal * program.interior[r]
            rows[at.NOISE, r * d * d + e] = on_diagonal * program.noise[r]
    numbers[at.LEVEL] = FIRST_LEVEL * program.noise[0]
    numbers[at.PRIMAL_STEP] = numbers[at.DUAL_STEP] = 0.0


@step
def _evaluate(memory: Memory) -> None:
    """Find the dual value and the sum of the norms of the rows' residuals."""
    entries = len(memory.scratch.levels) ** 2
    rows = lanes(memory.rows)
    numbers = lanes(memory.numbers)
    numbers[at.VALUE] = inner(rows[at.TARGET], rows[at.DUAL], len(memory.schur))
    norms = zero_like(numbers[at.LEVEL])
    for r in range(len(memory.program.noise)):
        squares = zero_like(norms)
        for i in range(r * entries, (r + 1) * entries):
            wanted = rows[at.TARGET, i] + numbers[at.LEVEL] * rows[at.NOISE, i]
            residual = rows[at.PRIMAL_SUM, i] - wanted
            squares += residual * residual
        norms += sqrt(squares)
    numbers[at.INFEASIBILITY] = norms


@step
def _retire_finished(memory: Memory, max_iterations: int) -> bool:
    """Record each lane's bracket and stop those that are done; false if none is left."""
    numbers, iterations, any_active = memory.numbers, memory.cursor[1], False
    for lane in range(LANES):
        if not numbers[at.ACTIVE, lane]:
            continue
        index, gap = memory.cursor[0] + lane, numbers[at.GAP, lane]
        problem = memory.problems[index]
        if not math.isnan(gap):  # Every S was positive, so the dual point is a proof.
            problem.dual_value, problem.iterations = numbers[at.VALUE, lane], iterations
            for i in range(len(memory.schur)):
                memory.duals[index, i] = memory.rows[at.DUAL, i, lane]
        repair = memory.program.residual_cost * numbers[at.INFEASIBILITY, lane]
        level = numbers[at.LEVEL, lane] if memory.program.noise[0] else problem.dual_value + gap
        problem.primal_value = level + repair

        scale = max(memory.least_scale, problem.primal_value)
        closed = problem.primal_value - problem.dual_value <= memory.tol * scale
        decided = problem.dual_value > problem.decisive or problem.primal_value < problem.decisive
        blocked = (
            iterations > 0 and numbers[at.PRIMAL_STEP, lane] + numbers[at.DUAL_STEP, lane] == 0
        )
        stalled = blocked or not gap > _GAP_BEYOND_USE * min(repair, memory.tol * scale)
        if closed or decided or stalled or iterations >= max_iterations:
            numbers[at.ACTIVE, lane] = 0.0
        else:
            any_active = True
    return any_active


@step
def _take_step(memory: Memory) -> None:
    """Predict, correct, and move the dual. The next `measure` moves the primal blocks."""
    size, rows, numbers = len(memory.schur), lanes(memory.rows), lanes(memory.numbers)
    factor, change = lanes(memory.schur), rows[at.DUAL_CHANGE]
    cholesky.factorise(factor, size)
    copy(rows[at.NOISE_RESPONSE], rows[at.NOISE], size)
    cholesky.solve(factor, size, rows[at.NOISE_RESPONSE])

    for stage in range(2):
        copy(change, rows[at.TARGET], size)
        if stage:
            numbers[at.CENTRE] = _centre(memory)
            accumulate(change, -numbers[at.CENTRE], rows[at.INVERSE_SUM], size)
            accumulate(change, numbers[at.ACTIVE], rows[at.SECOND_SUM], size)
        _solve_with_level(memory)
        sweeps.follow_direction(memory, stage == 0)

    primal_step, dual_step = numbers[at.PRIMAL_STEP], numbers[at.DUAL_STEP]
    numbers[at.LEVEL] += where(primal_step > 0.0, primal_step * numbers[at.LEVEL_CHANGE], 0.0)
    for i in range(size):
        rows[at.DUAL, i] += where(dual_step > 0.0, dual_step * change[i], 0.0)


@step
def _centre(memory: Memory) -> Any:
    """The mean complementarity to aim at: the further the predictor got, the lower."""
    numbers = lanes(memory.numbers)
    left = 1.0 - 0.5 * (numbers[at.PRIMAL_STEP] + numbers[at.DUAL_STEP])
    return left * left * numbers[at.GAP] / memory.order


@step
def _solve_with_level(memory: Memory) -> None:
    """Solve for dY in place, with the change of t that keeps the dual's normalisation."""
    size, rows, numbers = len(memory.schur), lanes(memory.rows), lanes(memory.numbers)
    change, noise, response = rows[at.DUAL_CHANGE], rows[at.NOISE], rows[at.NOISE_RESPONSE]
    accumulate(change, numbers[at.LEVEL], noise, size)
    cholesky.solve(lanes(memory.schur), size, change)
    stiffness = inner(noise, response, size)
    level_change = where(stiffness > 0.0, -inner(noise, change, size) / stiffness, 0.0)
    accumulate(change, level_change, response, size)
    numbers[at.LEVEL_CHANGE] = level_change
