"""Steering against general solvers, and how often and how fast states are decided."""

import collections
import time

import cyclopts
import numpy as np
from threadpoolctl import threadpool_limits

import qcaliper as qc
from benchmarks import peers
from benchmarks.harness import (
    duration,
    geometric_mean,
    print_environment,
    print_header,
    print_row,
    ratio,
    seconds,
)

TOL = 1e-6
SEED = 2027
BATCH = {3: 4608, 4: 2304, 5: 576, 6: 288, 7: 72}
ONE_BY_ONE = {3: 90, 4: 36, 5: 18, 6: 9, 7: 9}  # The first assemblages of the batch.

VERDICTS = [verdict.capitalize() for verdict in qc.Verdict]

app = cyclopts.App()


def assemblages(settings, count):
    """Two-qutrit Ginibre states of ranks 1 to 9 in turn, measured in Haar-random bases."""
    rng = np.random.default_rng([SEED, settings])
    states = (qc.random_state(9, rank=1 + k % 9, seed=rng) for k in range(count))
    return np.array(
        [qc.assemblage(s, qc.random_measurements(3, settings, seed=rng)) for s in states]
    )


def peer_seconds(solver, sigmas):
    """The mean of the solver's own time, after checking that it agrees."""
    values, times = np.transpose([peers.critical_visibility(s, solver, TOL) for s in sigmas])
    np.testing.assert_allclose(values, qc.critical_visibility_batch(sigmas).value, rtol=1e-3)
    return times.mean()


def ginibre(rank, count):
    return qc.random_state(9, rank=rank, count=count, seed=np.random.default_rng([SEED, 9, rank]))


def decided(states, **options):
    """The verdicts, and the median width of the brackets."""
    results = [qc.steerability(rho, progress=False, **options) for rho in states]
    tally = collections.Counter(result.verdict for result in results)
    width = np.median([result.upper - result.lower for result in results])
    return [tally[verdict] for verdict in qc.Verdict], f"{width:.3f}"


@app.command
def against_peers():
    """One thread each."""
    for solver in ["scs", "qics"]:
        peer_seconds(solver, assemblages(2, 2))
    print_header("Settings", "SCS", "QICS", "Single call", "In a batch", "Single", "Batch")
    gains = []
    for settings, count in BATCH.items():
        sigmas = assemblages(settings, count)
        some = sigmas[: ONE_BY_ONE[settings]]
        with threadpool_limits(1):
            scs, qics = peer_seconds("scs", some), peer_seconds("qics", some)
            single = np.mean([seconds(qc.critical_visibility, s, tol=TOL, repeats=3) for s in some])
            options = {"tol": TOL, "workers": 1, "progress": False, "repeats": 3}
            batch = seconds(qc.critical_visibility_batch, sigmas, **options) / count
        best = min(scs, qics)
        gains.append(best / batch)
        times = map(duration, [scs, qics, single, batch])
        print_row(settings, *times, ratio(best / single), ratio(best / batch))
    print(f"\nGeometric mean in a batch: {ratio(geometric_mean(gains))}")


@app.command
def verdict_times(count: int = 20):
    """Whole calls with the defaults, which use one thread."""
    print_header("Dims", "Rank", "Steerable", "Median time", "Undecided", "Longest time")
    for dims, rank in [((2, 2), 3), ((3, 3), 4), ((3, 3), 7), ((3, 3), 9), ((4, 4), 10)]:
        states, times = qc.random_state(dims, rank=rank, count=count, seed=SEED), []
        qc.steerability(states[0], settings=2)  # Compiles.
        for rho in states:
            start = time.perf_counter()
            times.append(
                (qc.steerability(rho, progress=False).verdict, time.perf_counter() - start)
            )
        cells = []
        for wanted, summary in [("steerable", np.median), ("undecided", np.max)]:
            own = [elapsed for verdict, elapsed in times if verdict == wanted]
            cells += [len(own), duration(summary(own)) if own else ""]
        print_row("×".join(map(str, dims)), rank, *cells)


@app.command
def verdicts(count: int = 200):
    """The defaults against 100 random sets of three spin measurements, on Ginibre states."""
    print_header("Rank", "Random spins", *VERDICTS, "Median width")
    for rank in range(4, 10):
        (spins, *_), _ = decided(ginibre(rank, count), method="random-spin")
        tally, width = decided(ginibre(rank, count))
        print_row(rank, spins, *tally, width)


@app.command
def widths():
    """The first of the same states, with the bracket tightened."""
    print_header("Effort", "Rank", "States", *VERDICTS, "Median width")
    for effort, rank, count in [("high", 9, 200), *(("medium", rank, 50) for rank in range(4, 10))]:
        tally, width = decided(ginibre(rank, count), effort=effort)
        print_row(effort, rank, count, *tally, width)


@app.command
def separable(count: int = 1000):
    """Mixtures of 1 to 12 pure products, in all sizes up to 3×3. None may be called steerable."""
    rng, tallies = np.random.default_rng(SEED), collections.defaultdict(collections.Counter)
    for _ in range(count):
        dims, terms = rng.integers(2, 4, 2), rng.choice([1, 1, 2, 3, 4, 6, 12])
        rho = qc.random_product_state(dims, rank=1, count=terms, seed=rng).mean(axis=0)
        forms = {"double": rho, "single": rho.astype(np.complex64), "3 decimals": rho.round(3)}
        for form, given in forms.items():
            tallies[form][qc.steerability(given, dims, progress=False).verdict] += 1
    print_header("Precision", *VERDICTS)
    for form, tally in tallies.items():
        print_row(form, *(tally[verdict] for verdict in qc.Verdict))


@app.default
def everything():
    """All five tables, in about an hour and a quarter."""
    print_environment()
    for benchmark in [against_peers, verdict_times, verdicts, separable, widths]:
        benchmark()


if __name__ == "__main__":
    app()
