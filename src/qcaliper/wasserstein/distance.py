"""W1 between two states, with both proofs."""

from dataclasses import dataclass, replace

import numpy as np

from qcaliper.kernels.packed import unpack
from qcaliper.quantum.boundary import validate
from qcaliper.quantum.dims import check_dimension, resolve_dims
from qcaliper.quantum.layout import Operands, check_same_size, one_operand
from qcaliper.quantum.matrices import add_split, from_spectrum, inner, trace_norm
from qcaliper.quantum.types import Array, Dims, DimsLike, StateLike
from qcaliper.runtime.display import Displayed
from qcaliper.runtime.limits import W1_ITERATIONS, W1_TOL, Limits
from qcaliper.runtime.progress import Progress
from qcaliper.runtime.threads import worker_count
from qcaliper.wasserstein import solver
from qcaliper.wasserstein.certificate import W1Certificate, state_difference
from qcaliper.wasserstein.pool import Pool
from qcaliper.wasserstein.sectors import common_sectors
from qcaliper.wasserstein.splitting import ROUNDING_SLACK


@dataclass(frozen=True, eq=False)
class W1Result(W1Certificate, Displayed, view="w1"):
    """A `W1Certificate`, and how it was reached.

    Attributes:
        converged: Whether upper − lower ≤ tol · upper. The bracket holds either way.
        repair_distance: The trace distances by which the two inputs were moved to make `rho` and
            `sigma`. The bracket is for those states.
    """

    converged: bool
    iterations: int
    repair_distance: tuple[float, float] = (0.0, 0.0)


def w1(
    rho: StateLike,
    sigma: StateLike,
    dims: DimsLike | None = None,
    *,
    tol: float = W1_TOL,
    max_iterations: int = W1_ITERATIONS,
    time_limit: float | None = None,
    repair: bool = False,
    workers: int | None = None,
    progress: bool = True,
) -> W1Result:
    """The quantum Wasserstein distance of order 1, as a bracket whose proofs have been checked.

    W1 = ½ min Σ‖X_i‖₁ over Hermitian X_i with Σ X_i = ρ − σ and Tr_i X_i = 0.

    Args:
        rho, sigma: Kets, density matrices, QuTiP or Qiskit objects, or names such as "ghz:3".
        dims: Local dimensions, site 0 leftmost. By default the inputs' own, or else qubits.
        tol: Stop once upper − lower ≤ tol · upper.
        max_iterations, time_limit: Stop sooner, with a wider bracket. Time is in seconds.
        repair: Use the nearest states however far away they are.
        workers: Threads, which only large states use. By default one for each core.
        progress: Whether a solve that takes over two seconds reports on stderr.

    >>> result = w1("ghz:3", "zero:3")
    >>> print(f"{result.value:.5f}", result.converged)
    1.70711 True
    """
    limits = Limits.starting_now(tol, max_iterations, time_limit)
    first, second = one_operand(rho, "rho"), one_operand(sigma, "sigma")
    sites = w1_dims(first, second, dims)
    rho, moved_rho = validate(first, force=repair)
    sigma, moved_sigma = validate(second, force=repair)
    with Progress(enabled=progress) as status:
        result = solve_pair(rho, sigma, sites, limits, worker_count(workers), status)
        result.verify()
    return replace(result, repair_distance=(float(moved_rho), float(moved_sigma)))


def w1_dims(first: Operands, second: Operands, dims: DimsLike | None) -> Dims:
    """The sites of a pair, if W1 can be computed for it."""
    check_same_size(first, second)
    check_dimension(first.size, first.name, solver.MAX_DIMENSION)
    return resolve_dims(first.size, dims, [first.dims, second.dims])


def solve_pair(
    rho: Array, sigma: Array, dims: Dims, limits: Limits, workers: int, status: Progress
) -> W1Result:
    """W1 between two validated states. The proofs are not rechecked."""
    difference = state_difference(rho, sigma)
    target, norm = solver.normalise(difference)
    if norm == 0:
        zeros = np.zeros((len(dims), *rho.shape), complex)
        return W1Result(0.0, 0.0, dims, rho, sigma, zeros, zeros[0].copy(), zeros.copy(), True, 0)

    def report(pool: Pool) -> None:
        iterations, lower, upper = pool.problems[["iterations", "lower", "upper"]][0]
        bracket = f", {norm * lower:.7g} to {norm * upper:.7g}" if upper < np.inf else ""
        status.show(f"W1: iteration {iterations}{bracket}")

    sectors = common_sectors(target[None], dims, limits.tol)
    pool = solver.solve(target[None], sectors, limits, slots=1, workers=workers, after_slice=report)
    (parts,), (duals,), (observable,) = solver.kept_proofs(pool, sectors)
    (problem,) = pool.problems
    upper = problem["upper"]
    if problem["neglected"]:
        add_split(parts, unpack(target) - parts.sum(axis=0), dims)
        upper = min(upper, 0.5 * trace_norm(parts).sum() * (1 + ROUNDING_SLACK))
    result = W1Result(
        lower=float(norm * problem["lower"]),
        upper=float(norm * upper),
        dims=dims,
        rho=rho,
        sigma=sigma,
        decomposition=np.multiply(parts, norm, out=parts),
        observable=observable,
        site_terms=np.subtract(observable, duals, out=duals),
        converged=bool(solver.has_converged(pool)[0]),
        iterations=int(problem["iterations"]),
    )
    return result if result.converged else _at_least_trace_distance(result, difference)


def _at_least_trace_distance(result: W1Result, difference: Array) -> W1Result:
    """Helstrom's observable has Lipschitz constant at most 1, and may beat an early iterate."""
    values, vectors = np.linalg.eigh(difference)
    helstrom = from_spectrum(np.sign(values) * (1 - ROUNDING_SLACK) / 2, vectors)
    lower = float(inner(helstrom, difference))
    if lower <= result.lower:
        return result
    zeros = np.zeros_like(result.site_terms)
    return replace(result, lower=lower, observable=helstrom, site_terms=zeros)
