"""A case for every public function, on families that nothing was tuned on.

A case takes a size, and returns a call and its peers by name. It is run at a size and at ten times
it.
"""

import functools
import tempfile
from pathlib import Path

import numpy as np
import qutip
from qiskit import quantum_info as qi

import qcaliper as qc
from benchmarks import cvxpy_peers, peers
from qcaliper import learn, vqc
from qcaliper.datasets.qutrit_states import FAMILIES
from qcaliper.quantum.matrices import inverse_square_root, projector, sandwich

SEED = 90_210
CASES = {}

_FOLDER = tempfile.TemporaryDirectory()


def case(title, size, unit):
    def register(build):
        CASES[title] = (build, size, unit)
        return build

    return register


def scratch(name):
    return Path(tempfile.mkdtemp(dir=_FOLDER.name), name)


def solvers(problem, *arguments):
    return {name: functools.partial(problem, *arguments, name.lower()) for name in ("SCS", "QICS")}


def each(function, *stacks):
    return lambda: [function(*row) for row in zip(*stacks, strict=True)]


def gibbs(qubits, count, scale=1.0):
    """Of random Hamiltonians with only ZZ, XX and Z terms, between any qubits."""
    rng, labels = np.random.default_rng(SEED), ["ZZ", "XX", "Z"]
    terms = [(p, rng.choice(qubits, len(p), replace=False)) for p in labels * qubits]
    matrices = [qi.SparsePauliOp.from_sparse_list([(*t, 1)], qubits).to_matrix() for t in terms]
    values, vectors = np.linalg.eigh(
        np.tensordot(rng.normal(size=(count, len(terms))), matrices, 1)
    )
    return qc.nearest_state(
        (vectors * np.exp(-scale * values)[:, None]) @ vectors.conj().swapaxes(1, 2)
    )


def povms(d, settings, outcomes):
    effects = projector(qc.random_ket(d, count=settings * outcomes, seed=SEED)).reshape(
        settings, -1, d, d
    )
    return sandwich(inverse_square_root(effects.sum(axis=1, keepdims=True)), effects)


def messages(rows):
    """Zipf's words, with one class in twenty."""
    rng = np.random.default_rng(SEED)
    labels = rng.random(rows) < 0.05
    words = rng.zipf(1.3, (rows, 12)) + labels[:, None] * rng.integers(2, size=(rows, 12)) * 7
    return [" ".join(f"w{k}" for k in row) for row in words], labels


def _register_w1():
    def pairs(kind, count):
        if kind == "qutrits":
            return (3, 3, 3), *qc.random_state(27, rank=2, count=2 * count, seed=SEED).reshape(
                2, -1, 27, 27
            )
        first = gibbs(4, count)
        return (2,) * 4, first, gibbs(4, count, 1.001 if kind == "nearly equal" else -0.5)

    for kind in ["Gibbs", "nearly equal", "qutrits"]:

        @case(f"w1, {kind}", 1, "pairs")
        def _(count, kind=kind):
            dims, *stacks = pairs(kind, count)
            return each(lambda a, b: qc.w1(a, b, dims), *stacks), solvers(
                peers.w1, *(s[0] for s in stacks), dims
            )

        @case(f"w1_batch, {kind}", 16, "pairs")
        def _(count, kind=kind):
            dims, *stacks = pairs(kind, count)
            return lambda: qc.w1_batch(*stacks, dims, workers=1, progress=False), {}


def _register_steering():
    def sigmas(kind, count):
        if kind == "low rank":
            states, effects = (
                qc.random_state(9, rank=2, count=count, seed=SEED),
                qc.mub_measurements(3),
            )
        else:
            states, effects = qc.random_state(4, count=count, seed=SEED), povms(2, 3, 7)
        return [qc.assemblage(rho, effects) for rho in states]

    for kind in ["low rank", "7 outcomes"]:

        @case(f"critical_visibility, {kind}", 1, "assemblages")
        def _(count, kind=kind):
            stack = sigmas(kind, count)
            return each(qc.critical_visibility, stack), solvers(peers.critical_visibility, stack[0])

        @case(f"critical_visibility_batch, {kind}", 64, "assemblages")
        def _(count, kind=kind):
            stack = np.array(sigmas(kind, count))
            return lambda: qc.critical_visibility_batch(stack, workers=1, progress=False), {}

    for function, sign in [(qc.steering_weight, -1), (qc.steering_robustness, 1)]:

        @case(f"{function.__name__}, low rank", 1, "assemblages")
        def _(count, function=function, sign=sign):
            stack = sigmas("low rank", count)
            return each(function, stack), {"CVXPY": lambda: cvxpy_peers.total_trace(stack[0], sign)}


def _register_measures():
    """Peers take one state at a time, and their objects are built beforehand."""
    table = {
        qc.trace_distance: (2, qutip.tracedist, None),
        qc.root_fidelity: (2, qutip.fidelity, None),
        qc.fidelity: (2, None, qi.state_fidelity),
        qc.relative_entropy: (2, qutip.entropy_relative, None),
        qc.purity: (1, qutip.Qobj.purity, qi.purity),
        qc.von_neumann_entropy: (1, qutip.entropy_vn, qi.entropy),
        qc.pauli_coefficients: (1, None, qi.SparsePauliOp.from_operator),
    }
    for function, (arity, *others) in table.items():
        for mode, size in [("single", 1), ("stack", 1000)]:

            @case(f"{function.__name__}, {mode}", size, "4-qubit states")
            def _(count, function=function, arity=arity, others=others, mode=mode):
                stacks = [gibbs(4, count, scale) for scale in (0.3, -0.2)][:arity]
                kinds = zip(
                    ["QuTiP", "Qiskit"], others, [qutip.Qobj, qi.DensityMatrix], strict=True
                )
                rivals = {
                    name: each(f, *([*map(k, s)] for s in stacks)) for name, f, k in kinds if f
                }
                return each(function, *stacks) if mode == "single" else lambda: function(
                    *stacks
                ), rivals


_register_w1()
_register_steering()
_register_measures()


@case("partial_trace", 1000, "states of 2×3×4")
def _(count):
    states = qc.random_state(24, count=count, seed=SEED)
    objects = [qutip.Qobj(rho, dims=[[2, 3, 4]] * 2) for rho in states]
    return lambda: qc.partial_trace(states, [0, 2], (2, 3, 4)), {
        "QuTiP": each(lambda q: q.ptrace([0, 2]), objects)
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
        "Qiskit": each(qi.random_density_matrix, [16] * count)
    }


@case("random_unitary", 1000, "4-qubit gates")
def _(count):
    return lambda: qc.random_unitary(16, count=count), {
        "Qiskit": each(qi.random_unitary, [16] * count)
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


@case("lipschitz, Ising", 1, "4-qubit observables")
def _(count):
    observables = gibbs(4, count, 0.1)
    return each(qc.lipschitz, observables), {
        "CVXPY": lambda: cvxpy_peers.lipschitz(observables[0], 4)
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


@case("choi_distance", 1, "two-qubit gates")
def _(count):
    gates = [qc.named_gate(f"cphase:{angle}") for angle in np.linspace(0.1, 3, count)]
    found = qc.choi_distance(gates[0], "iswap")
    return each(lambda u: qc.choi_distance(u, "iswap"), gates), solvers(
        peers.w1, found.rho, found.sigma, found.dims
    )


@case("steerability, Bell-diagonal", 4, "states")
def _(count):
    states = FAMILIES["bell-diagonal"](count, np.random.default_rng(SEED))
    return each(lambda rho: qc.steerability(rho, progress=False), states), {}


@case("reconstruct_state", 1, "3-qubit data sets")
def _(count):
    data = [qc.simulate_counts(rho, 500, seed=SEED) for rho in gibbs(3, count)]
    return each(qc.reconstruct_state, data), {"CVXPY": lambda: cvxpy_peers.likeliest_state(data[0])}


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
    return each(qc.shots_for_steering, qc.random_ket(4, count=count, seed=SEED)), {}


@case("read_counts", 10_000, "rows")
def _(count):
    path, rng = scratch("counts.csv"), np.random.default_rng(SEED)
    letters, bits = rng.choice(list("XYZ"), (count, 6)), rng.integers(64, size=count)
    path.write_text(
        "".join(f"{''.join(s)},{b:06b},3\n" for s, b in zip(letters, bits, strict=True))
    )
    return lambda: qc.read_counts(path), {}


@case("read_state, text", 10_000, "entries")
def _(count):
    np.savetxt(path := scratch("rho.txt"), qc.random_state(round(count**0.5), seed=SEED))
    return lambda: qc.read_state(path), {"`np.loadtxt`": lambda: np.loadtxt(path, complex)}


@case("save_certificates, load and verify", 10, "4-qubit proofs")
def _(count):
    path, results = scratch("proofs.npz"), [qc.w1("ghz:4", "w:4")] * count
    return lambda: (
        qc.save_certificates(path, results),
        [c.verify() for c in qc.load_certificates(path)],
    ), {}


@case("make_dataset, W1", 2000, "2-qubit pairs")
def _(count):
    return lambda: qc.make_dataset(
        scratch("set"), qc.W1Pairs(2, seed=SEED), count, workers=1, progress=False
    ), {}


@case("train_w1_surrogate", 500, "rows")
def _(count):
    dataset = qc.make_dataset(scratch("set"), qc.W1Pairs(2, seed=SEED), count)
    return lambda: learn.train_w1_surrogate(dataset, progress=False), {}


@case("train_steering_surrogate", 400, "rows")
def _(count):
    dataset = qc.make_dataset(
        scratch("set"), qc.SteeringStates(["isotropic", "werner"], seed=SEED), count
    )
    return lambda: learn.train_steering_surrogate(dataset, progress=False), {}


for _mode, _size in [("single", 1), ("stack", 1000)]:

    @case(f"W1Surrogate, {_mode}", _size, "4-qubit pairs")
    def _(count, mode=_mode):
        model, pairs = learn.W1Surrogate.pretrained(4), [gibbs(4, count, s) for s in (1, -0.5)]
        return each(model.predict, *pairs) if mode == "single" else lambda: model.predict(
            *pairs, workers=1
        ), {}

    @case(f"SteeringSurrogate, {_mode}", _size, "states with an empty level")
    def _(count, mode=_mode):
        model, states = (
            learn.SteeringSurrogate.pretrained(),
            FAMILIES["subspace"](count, np.random.default_rng(SEED)),
        )
        return each(model.predict, states) if mode == "single" else lambda: model.predict(
            states, workers=1
        ), {}


@case("PairFeatures", 1000, "4-qubit pairs")
def _(count):
    pairs = np.stack([gibbs(4, count, scale) for scale in (1, -0.5)], axis=1)
    return lambda: learn.PairFeatures().fit_transform(pairs), {}


@case("EllipsoidFeatures", 1000, "states")
def _(count):
    states = FAMILIES["dephased"](count, np.random.default_rng(SEED))
    return lambda: learn.EllipsoidFeatures().transform(states), {}


@case("read_samples", 5000, "messages")
def _(count):
    texts, labels = messages(count)
    (path := scratch("a.tsv")).write_text("".join(map("{}\t{}\n".format, labels, texts)))
    return lambda: qc.read_samples(path), {}


for _route in ["votes", "leaves", "pca"]:

    @case(f"make_route, {_route}", 1000, "unbalanced messages")
    def _(count, route=_route):
        texts, labels = messages(count)
        model = vqc.make_route(route, random_state=SEED)
        if route != "pca":
            model.set_params(reduce__forest=vqc.ForestFilter(workers=1))
        return lambda: model.fit(vqc.TextFeatures().transform(texts), labels), {}


@case("VQC, 3 classes on 10 qubits", 300, "samples")
def _(count):
    angles = np.random.default_rng(SEED).uniform(0, 3, (count, 10))
    model, path = vqc.VQC(max_evals=100, random_state=SEED), scratch("model.npz")
    return lambda: (
        vqc.save_model(path, model.fit(angles, angles[:, 7].astype(int))),
        vqc.load_model(path),
    ), {}


@case("DNAFeatures", 1000, "reads of 50 to 500 bases")
def _(count):
    rng = np.random.default_rng(SEED)
    reads = ["".join(rng.choice(list("ACGT"), length)) for length in rng.integers(50, 500, count)]
    return lambda: vqc.DNAFeatures().fit_transform(reads), {}
