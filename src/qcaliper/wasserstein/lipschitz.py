"""The Lipschitz constant of an observable, with both proofs.

For each site, let P be the part of H that acts on it. The least ½‖X‖₁ with zero trace over the site
and Tr PX = 1 is one over the site's constant, and the W1 solver brackets that.
"""

from dataclasses import dataclass

import numpy as np

from qcaliper.errors import InputError
from qcaliper.quantum.boundary import as_hermitian
from qcaliper.quantum.dims import check_dimension, resolve_dims
from qcaliper.quantum.layout import one_operand
from qcaliper.quantum.matrices import add_identity, nontrivial_part, traceless_part
from qcaliper.quantum.types import Array, Dims, DimsLike, StateLike
from qcaliper.runtime.display import Displayed
from qcaliper.runtime.limits import W1_ITERATIONS, W1_TOL, Limits
from qcaliper.runtime.progress import Progress
from qcaliper.runtime.threads import worker_count
from qcaliper.wasserstein import solver
from qcaliper.wasserstein.certificate import LipschitzCertificate
from qcaliper.wasserstein.pool import Pool
from qcaliper.wasserstein.sectors import common_sectors

_NEGLIGIBLE = 1e-15  # Of the largest entry: dependence on a site that is only round-off.


@dataclass(frozen=True, eq=False)
class LipschitzResult(LipschitzCertificate, Displayed, view="bracket"):
    """A certificate, and whether upper − lower ≤ tol · upper. The bracket holds either way."""

    converged: bool
    iterations: int


def lipschitz(
    observable: StateLike,
    dims: DimsLike | None = None,
    *,
    tol: float = W1_TOL,
    max_iterations: int = W1_ITERATIONS,
    time_limit: float | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> LipschitzResult:
    """The quantum Lipschitz constant, as a bracket whose proofs have been checked.

    ‖H‖_L = 2 max_i min_K ‖H − 1_i⊗K‖, so that |Tr H(ρ − σ)| ≤ ‖H‖_L · W1(ρ, σ). The observable
    is a Hermitian matrix, or a QuTiP or Qiskit operator. The other arguments are as for `w1`.

    >>> hamming_weight = np.diag([0, 1, 1, 2])
    >>> print(f"{lipschitz(hamming_weight).value:.5f}")
    1.00000
    """
    limits = Limits.starting_now(tol, max_iterations, time_limit)
    given = one_operand(observable, "observable")
    if given.array.shape[-1] == 1:
        raise InputError("observable must be a square matrix; got a vector.")
    check_dimension(given.size, given.name, solver.MAX_DIMENSION)
    sites = resolve_dims(given.size, dims, [given.dims])
    with Progress(enabled=progress) as status:
        centred = traceless_part(as_hermitian(given))
        result = _solve(centred, sites, limits, worker_count(workers), status)
        result.verify()
    return result


def _solve(
    observable: Array, dims: Dims, limits: Limits, workers: int, status: Progress
) -> LipschitzResult:
    remainders = np.stack([_acting_on(observable, dims, site) for site in range(len(dims))])
    targets, norms = solver.normalise(remainders)
    active = np.flatnonzero(norms > _NEGLIGIBLE * np.abs(observable).max())

    def report(pool: Pool) -> None:
        status.show(f"Lipschitz constant: iteration {pool.problems['iterations'].max()}")

    sectors = common_sectors(targets[active], dims, limits.tol)
    pool = solver.solve(
        targets[active],
        sectors,
        limits,
        slots=len(active),
        workers=workers,
        after_slice=report,
        only_sites=active,
    )
    parts, duals, _ = solver.kept_proofs(pool, sectors)
    lower, site, witness = 0.0, 0, np.zeros_like(observable)
    for slot, (index, least, most) in enumerate(pool.problems[["site", "lower", "upper"]]):
        if norms[index] / most > lower:
            lower, site, witness = norms[index] / most, index, parts[slot, 0] / most
        if least > 0:
            # The part that acts on the site is kept as given, with what the sectors left out.
            dual = duals[slot, 0] * (norms[index] / least)
            remainders[index] += dual - nontrivial_part(dual, dims, index)

    spectra = np.linalg.eigvalsh(remainders)
    lowest, highest = spectra[:, 0], spectra[:, -1]
    upper = max(lower, (highest - lowest).max())
    return LipschitzResult(
        lower=float(lower),
        upper=float(upper),
        dims=dims,
        site=int(site),
        observable=observable,
        witness=witness,
        site_terms=observable - add_identity(remainders, -(lowest + highest) / 2),
        converged=bool(upper - lower <= limits.tol * upper or solver.has_converged(pool).all()),
        iterations=int(pool.problems["iterations"].max(initial=0)),
    )


def _acting_on(observable: Array, dims: Dims, site: int) -> Array:
    """Twice, because the first pass leaves round-off of the size of what it took away."""
    return nontrivial_part(nontrivial_part(observable, dims, site), dims, site)
