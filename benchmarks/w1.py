"""W1 against general solvers, on two cores, at large sizes and from the command line."""

import itertools
import tempfile
import time

import cyclopts
import numpy as np
from scipy.linalg import expm
from threadpoolctl import threadpool_limits

import qcaliper as qc
from benchmarks import cvxpy_peers, peers
from benchmarks.harness import (
    duration,
    geometric_mean,
    in_own_process,
    print_environment,
    print_header,
    print_row,
    ratio,
    seconds,
)

TOL = 1e-6
SEED = 2027
BATCH = {2: 50_000, 3: 6000, 4: 1200, 5: 160, 6: 32}
ONE_BY_ONE = {2: 100, 3: 40, 4: 20, 5: 8, 6: 4}  # The first pairs of the batch.
SLOWEST_PEERS = {2: 20, 3: 10, 4: 6, 5: 2, 6: 2}

app = cyclopts.App()


def pairs(qubits, count):
    """Haar-random pure pairs and full-rank Hilbert–Schmidt pairs, in turn."""
    size, rng = 2**qubits, np.random.default_rng([SEED, qubits])
    states = np.empty((2, count, size, size), complex)
    for side in states:
        side[0::2] = qc.random_state(size, rank=1, count=count // 2, seed=rng)
        side[1::2] = qc.random_state(size, count=count // 2, seed=rng)
    return states


def peer_seconds(solver, rhos, sigmas, dims):
    """The mean of the solver's own time, after checking that it agrees."""
    runs = [
        peers.w1(rho, sigma, dims, solver, TOL) for rho, sigma in zip(rhos, sigmas, strict=True)
    ]
    values, times = np.transpose(runs)
    np.testing.assert_allclose(values, qc.w1_batch(rhos, sigmas).value, rtol=1e-3)
    return times.mean()


def mean_seconds(function, rhos, sigmas, *arguments, **options):
    calls = zip(rhos, sigmas, strict=True)
    return np.mean([seconds(function, *pair, *arguments, **options) for pair in calls])


@app.command
def against_peers(largest: int = 6):
    """One thread each."""
    warm_up = pairs(2, 2)
    for solver in ["scs", "qics"]:
        peer_seconds(solver, *warm_up, (2, 2))
    print_header("Qubits", "CVXPY", "SCS", "QICS", "`w1`", "`w1_batch`", "Single", "Batch")
    gains = []
    for n in range(2, largest + 1):
        dims, states = (2,) * n, pairs(n, BATCH[n])
        some, few = states[:, : ONE_BY_ONE[n]], states[:, : SLOWEST_PEERS[n]]
        with threadpool_limits(1):
            cvxpy = mean_seconds(cvxpy_peers.w1, *few, dims)
            scs = peer_seconds("scs", *some, dims)
            qics = peer_seconds("qics", *few, dims)
            single = mean_seconds(qc.w1, *some, tol=TOL, workers=1, repeats=3)
            batch = seconds(qc.w1_batch, *states, workers=1, progress=False, repeats=3) / BATCH[n]
        best = min(scs, qics)
        gains.append(best / batch)
        times = map(duration, [cvxpy, scs, qics, single, batch])
        print_row(n, *times, ratio(best / single), ratio(best / batch))
    print(f"\nGeometric mean in a batch: {ratio(geometric_mean(gains))}")


@app.command
def two_cores():
    """One worker and two, in turn, so that both meet the same disturbances."""
    gains = []
    for n, count in BATCH.items():
        states = pairs(n, count)
        runs = [
            [seconds(qc.w1_batch, *states, workers=workers, progress=False) for workers in (1, 2)]
            for _ in range(5)
        ]
        gains.append(np.median([one / two for one, two in runs]))
    print_header("Qubits", *BATCH)
    print_row("Two workers against one", *(f"{gain:.2f}×" for gain in gains))


def xxz_state(qubits, anisotropy):
    """Of an open chain at β = 1. It is real, and keeps the number of excitations."""
    words = ("i" * k + 2 * p + "i" * (qubits - k - 2) for k in range(qubits - 1) for p in "xyz")
    terms = (qc.named_gate(f"pauli:{w}") * (anisotropy if "z" in w else 1) for w in words)
    return qc.nearest_state(expm(-sum(terms)))


LARGE_PAIRS = {
    "random pure": lambda qubits: pairs(qubits, 2)[:, 0],
    "random full rank": lambda qubits: pairs(qubits, 2)[:, 1],
    "GHZ and W": lambda qubits: (qc.ghz_state(qubits), qc.w_state(qubits)),
    "XXZ Gibbs states": lambda qubits: (xxz_state(qubits, 0.5), xxz_state(qubits, 1.5)),
}


@app.command
def large():
    """Single calls on all cores, each in its own process."""
    print_header("Qubits", "Pair", "`tol`", "Iterations", "Time", "Peak memory")
    for (n, exponent), kind in itertools.product([(8, -4), (10, -2)], LARGE_PAIRS):
        _, peak, printed = in_own_process(
            "-m", "benchmarks.w1", "solve", str(n), kind, f"1e{exponent}"
        )
        iterations, elapsed = printed.split()
        print_row(
            n, kind, f"1e{exponent}", iterations, duration(float(elapsed)), f"{peak / 1e9:.2f} GB"
        )


@app.command(show=False)
def solve(qubits: int, kind: str, tol: float):
    pair, start = LARGE_PAIRS[kind](qubits), time.perf_counter()
    result = qc.w1(*pair, tol=tol)
    assert result.converged
    print(result.iterations, time.perf_counter() - start)


@app.command
def start_up():
    """Whole commands, from the start of the process to its end."""
    solving = ("-m", "qcaliper", "w1", "ghz:3", "w:3")
    print_header("Command", "Time")
    with tempfile.TemporaryDirectory() as empty:
        cache = {"NUMBA_CACHE_DIR": empty}
        print_row(
            "First `qcaliper w1`, compiling",
            duration(in_own_process(*solving, environment=cache)[0]),
        )
        for call in [solving, ("-m", "qcaliper", "--help")]:
            elapsed = np.median([in_own_process(*call, environment=cache)[0] for _ in range(9)])
            print_row(f"`{' '.join(call[1:])}`", duration(elapsed))


@app.default
def everything():
    """All four tables, in about twenty minutes."""
    print_environment()
    qc.w1(*pairs(2, 2)[:, 0])
    qc.w1(
        *qc.random_state(81, count=2, seed=0), (9, 9), tol=0.1
    )  # Compiles the path for large matrices too.
    for benchmark in [large, against_peers, two_cores, start_up]:
        benchmark()


if __name__ == "__main__":
    app()
