"""W1 between gates, and the error rate of a noisy gate."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from qcaliper.quantum.channels import Comparison, as_comparison
from qcaliper.quantum.choi import choi_from_kraus
from qcaliper.quantum.matrices import dagger
from qcaliper.quantum.types import DimsLike, Seed
from qcaliper.runtime.display import Displayed
from qcaliper.runtime.limits import GATE_ITERATIONS, GATE_TOL, W1_ITERATIONS, W1_TOL, Limits
from qcaliper.runtime.options import random_generator
from qcaliper.runtime.progress import Progress
from qcaliper.runtime.threads import serial_blas, worker_count
from qcaliper.wasserstein.distance import W1Result, solve_pair
from qcaliper.wasserstein.gates.bracket import Bracket
from qcaliper.wasserstein.gates.certificate import GateCertificate


@dataclass(frozen=True, eq=False)
class GateResult(GateCertificate, Displayed, view="gate"):
    """A `GateCertificate`, and how it was reached.

    Attributes:
        converged: Whether upper − lower ≤ tol · upper + 1e-10. For some channels it cannot be.
        repair_distance: How far the gate and the channel were moved to make them exact.
    """

    converged: bool
    repair_distance: tuple[float, float]


def gate_distance(
    u: Any,
    v: Any,
    dims: DimsLike | None = None,
    *,
    form: str | None = None,
    tol: float = GATE_TOL,
    max_iterations: int = GATE_ITERATIONS,
    time_limit: float | None = None,
    seed: Seed = 0,
    progress: bool = True,
) -> GateResult:
    """The maximum over inputs ρ of W1(UρU†, VρV†), as a bracket whose proofs have been checked.

    Args:
        u, v: Names such as "cnot", matrices, or Qiskit or QuTiP gates and circuits. `v` may also be
            any channel that `gate_error_rate` takes.
        dims: Local dimensions, site 0 leftmost. By default the inputs' own, or else qubits.
        form: What `v` is, if it is a bare D²×D² matrix: "choi", "choi-output-first",
            "superoperator" (columns stacked), "superoperator-by-rows", "chi" (over I, X, Y, Z with
            site 0 the most significant), "chi-minus-iy" or "pauli-transfer".
        tol: Stop once upper − lower ≤ tol · upper, or the bracket can shrink no more.
        max_iterations, time_limit: Of each semidefinite program, and in seconds for the call.

    >>> result = gate_distance("cnot", "identity")
    >>> print(f"{result.lower:.3f} {result.upper:.3f}")
    1.414 1.414
    """
    limits = Limits.starting_now(tol, max_iterations, time_limit)
    pair = as_comparison(u, v, dims, form, ("u", "v"))
    return worst_case(pair, limits, seed, is_rate=False, progress=progress)


def gate_error_rate(
    u: Any,
    channel: Any,
    dims: DimsLike | None = None,
    *,
    form: str | None = None,
    tol: float = GATE_TOL,
    max_iterations: int = GATE_ITERATIONS,
    time_limit: float | None = None,
    seed: Seed = 0,
    progress: bool = True,
) -> GateResult:
    """The maximum over inputs ρ of W1(UρU†, channel(ρ)), divided by the number of sites.

    Args:
        channel: The whole noisy gate: Kraus operators, pairs of a probability and a unitary, a
            matrix with its `form`, or a Qiskit or QuTiP object. Named noise, such as
            "bit-flip:0.01", is applied after the gate.

    The other arguments are those of `gate_distance`.

    >>> print(f"{gate_error_rate('cz', 'bit-flip:0.01').value:.4f}")
    0.0100
    """
    limits = Limits.starting_now(tol, max_iterations, time_limit)
    pair = as_comparison(u, channel, dims, form, ("u", "channel"))
    return worst_case(pair, limits, seed, is_rate=True, progress=progress)


def choi_distance(
    u: Any,
    v: Any,
    dims: DimsLike | None = None,
    *,
    form: str | None = None,
    tol: float = W1_TOL,
    max_iterations: int = W1_ITERATIONS,
    time_limit: float | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> W1Result:
    """W1 between the Choi states, whose sites are the inputs and then the outputs.

    This is not the worst case over inputs. The arguments are those of `gate_distance` and `w1`.

    >>> print(f"{choi_distance('cnot', 'identity').value:.5f}")
    1.11803
    """
    limits = Limits.starting_now(tol, max_iterations, time_limit)
    pair = as_comparison(u, v, dims, form, ("u", "v"))
    return between_choi_states(pair, limits, workers, progress=progress)


def between_choi_states(
    pair: Comparison, limits: Limits, workers: int | None, *, progress: bool
) -> W1Result:
    rho, sigma = (
        choi_from_kraus(kraus) / len(pair.gate) for kraus in (pair.gate[None], pair.kraus)
    )
    with Progress(enabled=progress) as status:
        result = solve_pair(rho, sigma, pair.dims * 2, limits, worker_count(workers), status)
        result.verify()
    return replace(result, repair_distance=pair.repair_distance)


def worst_case(
    pair: Comparison, limits: Limits, seed: Seed, *, is_rate: bool, progress: bool
) -> GateResult:
    undo, divisor = dagger(pair.gate), len(pair.dims) if is_rate else 1
    with Progress(enabled=progress) as status, serial_blas:
        bracket = Bracket(pair.kraus @ undo, pair.dims, limits, status)
        worst = bracket.find_worst_input(random_generator(seed))
        bracket.tighten()
    state, (evidence,) = undo @ worst.points[0], worst.evidence
    result = GateResult(
        lower=bracket.lower / divisor,
        upper=max(bracket.lower, bracket.upper) / divisor,
        dims=pair.dims,
        is_rate=is_rate,
        gate=pair.gate,
        kraus=pair.kraus,
        state=state / np.linalg.norm(state),
        observable=evidence[0],
        site_terms=evidence[1:],
        covers=bracket.covers,
        converged=bracket.is_closed,
        repair_distance=pair.repair_distance,
    )
    result.verify()
    return result
