"""Steering of assemblages and of states."""

import numpy as np

import qcaliper as qc
from benchmarks import cvxpy_peers, peers
from benchmarks.cases.inputs import SEED, povms
from benchmarks.cases.registry import case, each, general_solvers, timed
from qcaliper.datasets.qutrit_states import FAMILIES


def low_rank(count):
    states = qc.random_state(9, rank=2, count=count, seed=SEED)
    return [qc.assemblage(rho, qc.mub_measurements(3)) for rho in states]


def seven_outcomes(count):
    return [
        qc.assemblage(rho, povms(2, 3, 7)) for rho in qc.random_state(4, count=count, seed=SEED)
    ]


@case("critical_visibility, 7 outcomes", 4, "assemblages", seven_outcomes)
@case("critical_visibility, low rank", 4, "assemblages", low_rank)
def _(draw, count):
    sigmas = draw(count)
    return each(qc.critical_visibility, sigmas), general_solvers(peers.critical_visibility, sigmas)


@case("critical_visibility_batch, 7 outcomes", 64, "assemblages", seven_outcomes)
@case("critical_visibility_batch, low rank", 64, "assemblages", low_rank)
def _(draw, count):
    sigmas = np.array(draw(count))
    return lambda: qc.critical_visibility_batch(sigmas, workers=1, progress=False), {}


@case("steering_robustness, low rank", 1, "assemblages", qc.steering_robustness, 1)
@case("steering_weight, low rank", 1, "assemblages", qc.steering_weight, -1)
def _(function, sign, count):
    sigmas = low_rank(count)
    return each(function, sigmas), {
        "CVXPY": timed(lambda: cvxpy_peers.total_trace(sigmas[0], sign))
    }


@case("steerability, Bell-diagonal", 4, "states")
def _(count):
    states = FAMILIES["bell-diagonal"](count, np.random.default_rng(SEED))
    return each(lambda rho: qc.steerability(rho, progress=False), states), {}


@case("random_measurements and assemblage", 20, "states of 4×3")
def _(count):
    states = qc.random_state(12, count=count, seed=SEED)
    return each(lambda rho: qc.assemblage(rho, qc.random_measurements(4, 5)), states), {}
