"""The speed of the classifier against other simulators, and of its routes on wide data."""

import itertools
import time
from pathlib import Path

import cyclopts
import numpy as np
from threadpoolctl import threadpool_limits

import qcaliper as qc
from benchmarks.harness import duration, in_own_process, print_header, print_row, ratio, seconds
from qcaliper.vqc import VQC, make_route
from qcaliper.vqc.readouts import Targets
from qcaliper.vqc.routes import ROUTES
from qcaliper.vqc.simulators import new_simulator
from qcaliper.vqc.training import Objective, cobyla

SAMPLES, EVALUATIONS = 1000, 500
CASES = list(itertools.product(["ry", "zz"], [4, 8, 12]))

app = cyclopts.App()


def problem(feature_map, qubits):
    angles = np.random.default_rng(qubits).uniform(0, np.pi, (SAMPLES, qubits))
    return feature_map, angles, (angles[:, 0] + angles[:, 1] > np.pi).astype(int)


def own_loss(feature_map, angles, labels):
    circuit, readout = VQC(feature_map=feature_map, optimizer="cobyla").layout(angles.shape[1], 2)
    targets = Targets(labels, np.full(len(labels), 1 / len(labels)))
    simulator = new_simulator(circuit, readout, angles)
    return Objective(circuit, simulator, readout, targets, np.zeros(0)).loss


def first_weights(qubits):
    return np.random.RandomState(0).random_sample(3 * qubits)


def peer_fit(loss, qubits, most):
    """The time for each evaluation under the same COBYLA, and their number."""
    start, losses = time.perf_counter(), []

    def counted(weights):
        losses.append(loss(weights))
        return losses[-1]

    cobyla(counted, first_weights(qubits), min(EVALUATIONS, most))
    return (time.perf_counter() - start) / len(losses), len(losses)


@app.command
def against_peers(budget: float = 10, qiskit_samples: int = 20):
    """One loss, and a whole fit. A peer's fit is cut short after `budget` seconds, and scaled."""
    from benchmarks.vqc_peers import PEERS, qiskit_vqc

    header = ["Circuit", "Loss", *PEERS, "Ratio", "Qiskit `VQC`", "Fit", "Fastest peer", "Ratio"]
    print_header(*header)
    for feature_map, qubits in CASES:
        case, weights = problem(feature_map, qubits), first_weights(qubits)
        with threadpool_limits(1):
            own, losses = own_loss(*case), {name: build(*case) for name, build in PEERS.items()}
            for loss in losses.values():
                np.testing.assert_allclose(loss(weights), own(weights), rtol=1e-9)
            times = {name: seconds(loss, weights) for name, loss in losses.items()}
            fastest = min(times, key=times.get)
            times[fastest] = seconds(losses[fastest], weights, repeats=5)
            own_time = seconds(own, weights, repeats=25)
            few = qiskit_vqc(feature_map, *(column[:qiskit_samples] for column in case[1:]))
            few(weights)
            qiskit_time = seconds(few, weights) * SAMPLES / qiskit_samples
            model = VQC(feature_map=feature_map, optimizer="cobyla", random_state=0)
            fit = seconds(model.fit, *case[1:], repeats=1 if own_time > 5e-3 else 3)
            each, done = peer_fit(losses[fastest], qubits, max(int(budget / times[fastest]), 3))
        whole = each * len(model.loss_curve_)
        print_row(
            f"{feature_map.upper()} {qubits}",
            duration(own_time),
            *map(duration, times.values()),
            ratio(times[fastest] / own_time),
            duration(qiskit_time),
            duration(fit),
            duration(whole) + "*" * (done < len(model.loss_curve_)),
            ratio(whole / fit),
        )


@app.command
def wide():
    """The RY map by matrix product state."""
    print_header("Qubits", "Loss", "Default fit")
    for qubits in [25, 50]:
        case = problem("ry", qubits)
        loss = seconds(own_loss(*case), first_weights(qubits), repeats=25)
        print_row(qubits, duration(loss), duration(seconds(VQC(random_state=0).fit, *case[1:])))


@app.command
def one_fold(table: Path, route: str, factor: int):
    """Fit two thirds of a file of messages, and predict the rest, on one thread.

    For more rows, each new message is the start of one and the end of another of its class.
    """
    samples, rng = qc.read_samples(table), np.random.default_rng(0)
    texts, labels = np.tile(samples.inputs, (factor, 1)), np.tile(samples.labels, factor)
    by_class = {each: samples.inputs[samples.labels == each, 0] for each in set(samples.labels)}
    for row in range(len(samples.labels), len(labels)):
        first, second = texts[row, 0].split(), rng.choice(by_class[labels[row]]).split()
        texts[row] = " ".join(first[: len(first) // 2 + 1] + second[len(second) // 2 :])
    seen = rng.random(len(labels)) < 2 / 3
    model = make_route(route, layout=samples.layout, random_state=0, workers=1)
    with threadpool_limits(1):
        print(seconds(lambda: model.fit(texts[seen], labels[seen]).predict(texts[~seen])))


@app.command
def routes(table: Path):
    """The time and the peak memory of one fold, and both at ten times the rows."""
    print_header("Route", "One fold", "Memory", "Ten times the rows", "Memory", "Growth")
    for route in ROUTES:
        arguments = ["-m", "benchmarks.vqc", "one-fold", table, route]
        runs = [in_own_process(*arguments, factor) for factor in ("1", "10")]
        cells = [(duration(float(taken)), f"{peak / 1e6:.0f} MB") for _, peak, taken in runs]
        print_row(route, *cells[0], *cells[1], ratio(float(runs[1][2]) / float(runs[0][2])))


if __name__ == "__main__":
    app()
