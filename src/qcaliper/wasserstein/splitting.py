"""Douglas-Rachford splitting for: minimise half the sum of the parts' trace norms.

Each part has zero trace over its site. For W1 there is a part for every site, and they sum to the
target. For a Lipschitz constant there is one part, and its overlap with the target is 1.

A point z splits into u, which is z with its eigenvalues clipped to the step, and x = z - u. The
projection y of x - u onto the constraints is feasible, so it proves an upper bound. The duals
y - (x - u) are each the projection's multiplier minus a matrix that is trivial on their site, so
they prove a lower bound. Neither needs u to be exact, and most steps run in single precision.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qcaliper.kernels.jit import step
from qcaliper.kernels.vectors import (
    add_multiple,
    combine,
    dot,
    extremes,
    larger,
    set_multiple,
    sum_of_moduli,
)
from qcaliper.wasserstein.anderson import extrapolate
from qcaliper.wasserstein.pool import ALL_SITES, CHECKED, DOUBLE, DUALS, FREE, PARTS, SINGLE, Pool
from qcaliper.wasserstein.sites import remove_partial_trace, share_among_sites

ROUNDING_SLACK = 1e-12  # Each bound is moved outwards by this share of itself.

_SINGLE_PRECISION_FLOOR = 2e-6  # The residual below which clipping needs double precision.
_FLOOR_DOUBLING_TIME = 200
_TOLERATED_GROWTH = 1.5  # Of the residual, by an extrapolation.
_BALANCE_INTERVAL = 20
_LEAST_STEP_CHANGE, _MOST_STEP_CHANGE = 1.5, 5.0
_RESIDUAL_PER_GAP = 1.5  # A first guess; each check measures it.
_FIRST_ROUTINE_CHECK = 100


@step
def queue_clipping(pool: Pool) -> bool:
    """Refill the free slots and queue every point's parts; false when nothing is left to do."""
    pool.queued[SINGLE] = pool.queued[DOUBLE] = pool.queued[CHECKED] = 0
    count = pool.parts * pool.blocks
    for s in range(len(pool.slots)):
        slot = pool.slots[s]
        if slot.problem == FREE and pool.admitted[0] < len(pool.problems):
            _admit(pool, s)
        if slot.problem != FREE:
            for block in range(s * count, (s + 1) * count):
                pool.limits[block] = slot.step
                _enqueue(pool, slot.precision, block)
    return bool(pool.queued[SINGLE] + pool.queued[DOUBLE] > 0)


@step
def queue_checks(pool: Pool, max_iterations: int) -> None:
    """Find each slot's residual y - x, and queue the candidate proofs that are worth checking."""
    for s in range(len(pool.slots)):
        slot = pool.slots[s]
        if slot.problem == FREE:
            continue
        problem, residual = pool.problems[slot.problem], pool.residual[s]
        point, clipped, parts = pool.point[s], pool.clipped[s], pool.candidates[s, PARTS]
        combine(parts, point, -2.0, clipped)
        _project(pool, s, parts, 1.0)
        for i in range(len(residual)):
            residual[i] = parts[i] - point[i] + clipped[i]

        problem.iterations += 1
        slot.residual = math.sqrt(dot(residual, residual))
        last_chance = problem.iterations >= min(slot.next_check, max_iterations)
        slot.due = last_chance or slot.residual <= slot.check_below
        if slot.due:
            combine(pool.candidates[s, DUALS], clipped, 1.0, residual)
            count = 2 * pool.parts * pool.blocks
            for block in range(s * count, (s + 1) * count):
                _enqueue(pool, CHECKED, block)


@step
def finish_round(pool: Pool, max_iterations: int) -> None:
    """Take in the checked bounds, free the slots that are done, and move the other points."""
    for s in range(len(pool.slots)):
        slot = pool.slots[s]
        if slot.problem == FREE:
            continue
        problem = pool.problems[slot.problem]
        if slot.due:
            _tighten_bracket(pool, s)
            gap, allowed = problem.upper - problem.lower, pool.tol * problem.upper
            if gap <= allowed or problem.iterations >= max_iterations:
                slot.problem = FREE
                continue
            slot.check_below = slot.residual * allowed / gap
            slot.next_check = max(slot.next_check, problem.iterations * 5 // 4)
        # The floor rises with time, so that single precision can never stall a solve.
        age = 1 + problem.iterations / _FLOOR_DOUBLING_TIME
        if slot.residual < _SINGLE_PRECISION_FLOOR * max(1.0, slot.stretch) * age:
            slot.precision = DOUBLE
        _move(pool, s, problem.iterations)


@step
def _enqueue(pool: Pool, queue: int, block: int) -> None:
    pool.queues[queue, pool.queued[queue]] = block
    pool.queued[queue] += 1


@step
def _admit(pool: Pool, s: int) -> None:
    """Start the next problem from the feasible point of least Frobenius norm."""
    slot, point = pool.slots[s], pool.point[s]
    slot.problem = pool.admitted[0]
    pool.admitted[0] += 1
    slot.stretch = 1.0
    slot.step = pool.first_step
    slot.steps, slot.precision = 0, SINGLE
    slot.next_balance, slot.next_check = _BALANCE_INTERVAL, _FIRST_ROUTINE_CHECK
    slot.check_below = _RESIDUAL_PER_GAP * pool.tol
    for i in range(len(point)):
        point[i] = 0.0
    _project(pool, s, point, 1.0)


@step
def _project(pool: Pool, s: int, parts: NDArray[Any], level: float) -> None:
    """Project onto the constraints, their right-hand side times `level`; keep the multiplier."""
    index = pool.slots[s].problem
    target = pool.targets[index]
    multiplier = pool.multiplier[s]
    only_site = pool.problems[index].site
    entries = len(target)
    if only_site != ALL_SITES:
        set_multiple(multiplier, level - dot(target, parts), target)
    else:
        set_multiple(multiplier, level, target)
        for site in range(pool.parts):
            part = parts[site * entries : (site + 1) * entries]
            remove_partial_trace(part, pool.sites, site)
            add_multiple(multiplier, -1.0, part)
        share_among_sites(multiplier, pool.sites)
    for k in range(pool.parts):
        part = parts[k * entries : (k + 1) * entries]
        add_multiple(part, 1.0, multiplier)
        remove_partial_trace(part, pool.sites, k if only_site == ALL_SITES else only_site)


@step
def _tighten_bracket(pool: Pool, s: int) -> None:
    """Turn the candidates' spectra into bounds, and keep the proofs of the best yet."""
    index = pool.slots[s].problem
    problem, first = pool.problems[index], 2 * s * pool.parts
    trace_norms = width = 0.0
    for k in range(pool.parts):
        trace_norms += sum_of_moduli(pool.spectra[first + k])
        lowest, highest = extremes(pool.spectra[first + pool.parts + k])
        width = larger(width, highest - lowest)

    upper = 0.5 * trace_norms * (1 + ROUNDING_SLACK) + problem.neglected
    if upper < problem.upper:
        problem.upper = upper
        set_multiple(pool.proofs[s, PARTS], 1.0, pool.candidates[s, PARTS])
    scale = (1 - ROUNDING_SLACK) / width
    lower = scale * dot(pool.multiplier[s], pool.targets[index])
    if problem.lower < lower < np.inf:
        problem.lower = lower
        _keep_duals(pool, s, scale)


@step
def _keep_duals(pool: Pool, s: int, scale: float) -> None:
    """Store the scaled multiplier and duals, each dual's spectrum centred on zero."""
    duals, rows, size = pool.proofs[s, DUALS], pool.spectra.shape[1], pool.block_spectra.shape[1]
    set_multiple(pool.proof_multiplier[s], scale, pool.multiplier[s])
    set_multiple(duals, scale, pool.candidates[s, DUALS])
    for k in range(pool.parts):
        lowest, highest = extremes(pool.spectra[(2 * s + 1) * pool.parts + k])
        for row in range(k * rows, (k + 1) * rows):
            duals[row * size + row % size] -= 0.5 * scale * (lowest + highest)


@step
def _move(pool: Pool, s: int, iterations: int) -> None:
    """Undo an extrapolation that failed, or change the step, or else extrapolate."""
    slot = pool.slots[s]
    if slot.steps > 1 and not slot.residual <= _TOLERATED_GROWTH * slot.last_residual:
        set_multiple(pool.point[s], 1.0, pool.history.image[s])
        slot.steps = 0
        return
    if iterations >= slot.next_balance:
        slot.next_balance = iterations + max(_BALANCE_INTERVAL, iterations // 4)
        if _balance_step(pool, s):
            slot.steps = 0
            return
    extrapolate(pool.history, s, slot.steps, iterations, pool.point[s], pool.residual[s])
    slot.steps += 1
    slot.last_residual = slot.residual


@step
def _balance_step(pool: Pool, s: int) -> bool:
    """Change the step if the primal and the dual share of the residual have drifted apart."""
    slot, dual_share = pool.slots[s], pool.candidates[s, PARTS]
    set_multiple(dual_share, 1.0, pool.residual[s])
    _project(pool, s, dual_share, 0.0)
    dual = dot(dual_share, dual_share)
    primal = max(slot.residual**2 - dual, 1e-6 * dual)
    # The dual share grows with the step; without the stretch, the step would run away.
    factor = (dual / (primal * math.sqrt(slot.stretch))) ** 0.25
    if not (factor > _LEAST_STEP_CHANGE or factor < 1 / _LEAST_STEP_CHANGE):
        return False
    factor = min(max(factor, 1 / _MOST_STEP_CHANGE), _MOST_STEP_CHANGE)
    add_multiple(pool.point[s], factor - 1, pool.clipped[s])
    slot.step *= factor
    slot.stretch *= factor
    return True
