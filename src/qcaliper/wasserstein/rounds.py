"""Rounds of the splitting for every slot of a pool, with either way of finding spectra."""

from concurrent.futures import Executor

from qcaliper.kernels import lapack, spectral
from qcaliper.kernels.jit import kernel
from qcaliper.kernels.reference import by_reference
from qcaliper.kernels.spectral import Workspace
from qcaliper.wasserstein.pool import CHECKED, DOUBLE, SINGLE, Pool
from qcaliper.wasserstein.splitting import finish_round, queue_checks, queue_clipping

_QUEUE_CLIPPING, _QUEUE_CHECKS, _FINISH_ROUND = range(3)


@kernel
def rounds_in_lanes(
    pool: Pool, max_iterations: int, count: int, single: Workspace, double: Workspace
) -> bool:
    """Run `count` rounds without leaving compiled code; false once the pool is empty."""
    state, in_single, in_double = by_reference(pool), by_reference(single), by_reference(double)
    points, clipped, candidates = pool.matrices
    queues, queued = pool.queues, pool.queued
    for _ in range(count):
        if not queue_clipping(state):
            return False
        early, late = queues[SINGLE, : queued[SINGLE]], queues[DOUBLE, : queued[DOUBLE]]
        spectral.clip_spectra(points, early, pool.limits, clipped, in_single)
        spectral.clip_spectra(points, late, pool.limits, clipped, in_double)
        queue_checks(state, max_iterations)
        spectral.eigenvalues(
            candidates, queues[CHECKED, : queued[CHECKED]], pool.block_spectra, in_double
        )
        finish_round(state, max_iterations)
    return True


def round_with_lapack(pool: Pool, max_iterations: int, threads: Executor) -> bool:
    """Run one round with the spectra found on threads; false once the pool is empty."""
    points, clipped, candidates = pool.matrices
    queues, queued = pool.queues, pool.queued
    if not _run_phase(pool, _QUEUE_CLIPPING, max_iterations):
        return False
    waiting = [*queues[SINGLE, : queued[SINGLE]], *queues[DOUBLE, : queued[DOUBLE]]]
    lapack.clip_spectra(points, waiting, pool.limits, clipped, threads)
    _run_phase(pool, _QUEUE_CHECKS, max_iterations)
    lapack.eigenvalues(candidates, queues[CHECKED, : queued[CHECKED]], pool.block_spectra, threads)
    return _run_phase(pool, _FINISH_ROUND, max_iterations)


@kernel
def _run_phase(pool: Pool, phase: int, max_iterations: int) -> bool:
    state = by_reference(pool)
    if phase == _QUEUE_CLIPPING:
        return queue_clipping(state)
    if phase == _QUEUE_CHECKS:
        queue_checks(state, max_iterations)
    else:
        finish_round(state, max_iterations)
    return True
