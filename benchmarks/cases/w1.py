"""W1 between states and between gates."""

import numpy as np

import qcaliper as qc
from benchmarks import cvxpy_peers, peers
from benchmarks.cases.inputs import SEED, gibbs
from benchmarks.cases.registry import case, each, general_solvers, timed

QUBITS, QUTRITS = (2,) * 4, (3,) * 3
WITHOUT_SYMMETRY = ("ZZ", "XY", "Z", "X")


def gibbs_pairs(count, scale, **options):
    return gibbs(4, count, **options), gibbs(4, count, scale, **options), QUBITS


def qutrit_pairs(count):
    states = qc.random_state(QUTRITS, rank=2, count=2 * count, seed=SEED)
    return states[::2], states[1::2], QUTRITS


PAIRS = {
    "Gibbs states with a parity": lambda count: gibbs_pairs(count, -0.5),
    "Gibbs states without symmetry": lambda count: gibbs_pairs(
        count, -0.5, labels=WITHOUT_SYMMETRY
    ),
    "nearly equal Gibbs states": lambda count: gibbs_pairs(count, 1.001),
    "three qutrits": qutrit_pairs,
}


def w1_peers(rhos, sigmas, dims):
    """Their tolerances are absolute, so each pair is scaled to a trace distance of 1."""
    scales = qc.trace_distance(rhos, sigmas)[:, None, None]
    return general_solvers(peers.w1, rhos / scales, sigmas / scales, [dims] * len(rhos))


def single_calls(draw, count):
    rhos, sigmas, dims = draw(count)
    return each(lambda *pair: qc.w1(*pair, dims), rhos, sigmas), w1_peers(rhos, sigmas, dims)


def batch(draw, count):
    pairs = draw(count)
    return lambda: qc.w1_batch(*pairs, workers=1, progress=False), {}


for kind, draw in PAIRS.items():
    case(f"w1, {kind}", 8, "pairs", draw)(single_calls)
    case(f"w1_batch, {kind}", 32, "pairs", draw)(batch)


@case("lipschitz, Ising", 1, "4-qubit observables")
def _(count):
    observables = gibbs(4, count, 0.1)
    return each(qc.lipschitz, observables), {
        "CVXPY": timed(lambda: cvxpy_peers.lipschitz(observables[0], 4))
    }


@case("gate_distance, qutrit gate", 1, "gates")
def _(count):
    gates = qc.random_unitary(6, count=count, seed=SEED)
    return each(lambda u: qc.gate_distance(u, "identity", (2, 3), progress=False), gates), {}


@case("gate_error_rate, crosstalk", 1, "gates")
def _(count):
    def rate(angle):
        gate = qc.named_gate(f"rotation:ZX:{angle}") @ qc.named_gate("iswap")
        return qc.gate_error_rate("iswap", qc.noisy_gate(gate, "amplitude-damping:0.01@1"))

    return each(rate, np.linspace(0.05, 0.2, count)), {}


@case("choi_distance", 4, "two-qubit gates")
def _(count):
    gates = [qc.named_gate(f"cphase:{angle}") for angle in np.linspace(0.1, 3, count)]
    call = each(lambda u: qc.choi_distance(u, "iswap"), gates)
    return call, w1_peers(
        *np.swapaxes([(found.rho, found.sigma) for found in call()], 0, 1), QUBITS
    )
