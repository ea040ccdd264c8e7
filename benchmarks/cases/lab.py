"""From counts to error bars."""

import functools

from matplotlib import pyplot

import qcaliper as qc
from benchmarks import cvxpy_peers
from benchmarks.cases.inputs import SEED, gibbs
from benchmarks.cases.registry import case, each, timed


@case("reconstruct_state", 1, "3-qubit data sets")
def _(count):
    data = [qc.simulate_counts(rho, 500, seed=SEED) for rho in gibbs(3, count)]
    return each(qc.reconstruct_state, data), {
        "CVXPY": timed(lambda: cvxpy_peers.likeliest_state(data[0]))
    }


@case("w1_from_counts", 1, "4-qubit data sets")
def _(count):
    data = [qc.simulate_counts(rho, 500, seed=SEED) for rho in gibbs(4, count)]
    return each(lambda counts: qc.w1_from_counts(counts, "cluster:4"), data), {}


@case("steering_from_counts", 1, "qutrit data sets")
def _(count):
    states = qc.random_state(9, rank=2, count=count, seed=SEED)
    return each(
        qc.steering_from_counts,
        [qc.simulate_counts(s, 500, bases="mub:3", seed=SEED) for s in states],
    ), {}


@case("shots_for_steering", 1, "qubit plans")
def _(count):
    return each(
        functools.partial(qc.shots_for_steering, progress=False),
        qc.random_ket(4, count=count, seed=SEED),
    ), {}


@case("simulate_counts", 1, "5-qubit data sets")
def _(count):
    return each(lambda rho: qc.simulate_counts(rho, 500), gibbs(5, count)), {}


@case("plot", 1, "figures")
def _(count):
    def plot(result):
        result.plot().canvas.draw()
        pyplot.close()

    return each(plot, [qc.w1("ghz:4", "w:4")] * count), {}
