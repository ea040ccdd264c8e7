"""States, ensembles and the standard quantities."""

import functools

import numpy as np
import qutip
from qiskit import quantum_info as qi

import qcaliper as qc
from benchmarks.cases.inputs import SEED, gibbs
from benchmarks.cases.registry import case, each, timed

# The number of states that each takes, and its counterparts in QuTiP and in Qiskit.
MEASURES = {
    qc.trace_distance: (2, qutip.tracedist, None),
    qc.root_fidelity: (2, qutip.fidelity, None),
    qc.fidelity: (2, None, qi.state_fidelity),
    qc.relative_entropy: (2, qutip.entropy_relative, None),
    qc.purity: (1, qutip.Qobj.purity, qi.purity),
    qc.von_neumann_entropy: (1, qutip.entropy_vn, qi.entropy),
    qc.pauli_coefficients: (1, None, qi.SparsePauliOp.from_operator),
}


def measure(function, mode, count):
    """Peers take one state at a time, and their objects are built beforehand."""
    arity, *others = MEASURES[function]
    stacks = [gibbs(4, count, scale) for scale in (0.3, -0.2)][:arity]
    kinds = zip(["QuTiP", "Qiskit"], others, [qutip.Qobj, qi.DensityMatrix], strict=True)
    rivals = {
        name: timed(each(rival, *(list(map(kind, stack)) for stack in stacks)))
        for name, rival, kind in kinds
        if rival
    }
    call = each(function, *stacks) if mode == "single" else functools.partial(function, *stacks)
    return call, rivals


for function in MEASURES:
    for mode, size in [("single", 20), ("stack", 1000)]:
        case(f"{function.__name__}, {mode}", size, "4-qubit states", function, mode)(measure)


@case("partial_trace", 1000, "states of 2×3×4")
def _(count):
    states = qc.random_state(24, count=count, seed=SEED)
    objects = [qutip.Qobj(rho, dims=[[2, 3, 4]] * 2) for rho in states]
    return lambda: qc.partial_trace(states, [0, 2], (2, 3, 4)), {
        "QuTiP": timed(each(lambda q: q.ptrace([0, 2]), objects))
    }


@case("nearest_state", 1000, "4-qubit matrices")
def _(count):
    matrices = gibbs(4, count).round(2)
    return lambda: qc.renyi_entropy(qc.nearest_state(matrices), 2), {}


@case("gell_mann_coefficients, and back", 1000, "states of 3×3×3")
def _(count):
    states, dims = qc.random_state(27, count=count, seed=SEED), (3, 3, 3)
    return lambda: qc.from_gell_mann_coefficients(qc.gell_mann_coefficients(states, dims), dims), {}


@case("random_state", 1000, "4-qubit states")
def _(count):
    return lambda: qc.random_state(16, count=count), {
        "Qiskit": timed(each(qi.random_density_matrix, [16] * count))
    }


@case("random_unitary", 1000, "4-qubit gates")
def _(count):
    return lambda: qc.random_unitary(16, count=count), {
        "Qiskit": timed(each(qi.random_unitary, [16] * count))
    }


@case("ghz_state, and all named states", 1, "of each, on about 1,000 levels")
def _(count):
    def build(_):
        kets = [f(10) for f in (qc.ghz_state, qc.w_state, qc.plus_state, qc.cluster_state)]
        kets += [qc.dicke_state(10, 5), qc.basis_state([1] * 10), qc.maximally_entangled_state(32)]
        mixed = [f(32, 0.5) for f in (qc.isotropic_state, qc.werner_state)]
        return len([*kets, *mixed, qc.maximally_mixed_state(10)])

    return each(build, range(count)), {}


@case("mub_measurements, and all named sets", 1, "of each")
def _(count):
    def build(_):
        unbiased = qc.mub_measurements(5), qc.basis_measurements(qc.mub_bases(5))
        return unbiased, qc.platonic_measurements("dodecahedron"), qc.spin_measurements(np.eye(3))

    return each(build, range(count)), {}


@case("from_pauli_coefficients", 1000, "4-qubit states")
def _(count):
    coefficients = qc.pauli_coefficients(gibbs(4, count))
    return lambda: qc.from_pauli_coefficients(coefficients), {}


@case("random_product_state", 1000, "4-qubit states", qc.random_product_state)
@case("random_ket", 1000, "4-qubit states", qc.random_ket)
def _(draw, count):
    return lambda: draw((2,) * 4, count=count), {}


@case("gell_mann_matrices", 1, "sets for 16 levels")
def _(count):
    return each(qc.gell_mann_matrices, [16] * count), {}
