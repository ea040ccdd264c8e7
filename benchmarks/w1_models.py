"""The accuracy and the speed of the W1 models, and the speed of the paper's features."""

import functools
import itertools
import tempfile
from pathlib import Path

import cyclopts
import numpy as np
from threadpoolctl import threadpool_limits

import qcaliper as qc
from benchmarks.harness import duration, print_header, print_row, ratio, seconds
from qcaliper.datasets.pairs import draw_pairs, family_names
from qcaliper.learn import (
    PairFeatures,
    W1Estimates,
    W1Surrogate,
    published_regressors,
    train_w1_surrogate,
)
from qcaliper.learn.w1_training import Scores, repeats

SEED = 2027  # The models were trained with seed 0.
TEST_ROWS = {2: 20_000, 3: 18_000, 4: 10_000, 5: 3600, 6: 1500}
PAPERS_BEST = ["Neural Network", "LightGBM"]
TIMED_ROWS = {2: 20_000, 3: 3600, 4: 800, 5: 90, 6: 30}

app = cyclopts.App()


def fresh(qubits, count, families="all"):
    names = np.resize(family_names(families, qubits), count)
    return names, draw_pairs(names, qubits, np.random.default_rng([SEED, qubits]))


def judged(model, pairs):
    """A function that scores the model on some of the pairs."""
    proven = qc.w1_batch(*pairs, tol=5e-4, progress=False)
    estimates = np.array(model.predict_interval(*pairs))
    return lambda rows=...: Scores.of(
        W1Estimates(*estimates[:, rows]), proven.lower[rows], proven.upper[rows]
    )


def brief(scores):
    return f"{scores.median_relative_error:.2%}, {scores.coverage:.0%}"


@app.command
def accuracy():
    """Median relative error and coverage, by family and in all."""
    columns = {}
    for qubits, count in TEST_ROWS.items():
        names, pairs = fresh(qubits, count)
        score = judged(W1Surrogate.pretrained(qubits), pairs)
        columns[qubits] = {name: brief(score(names == name)) for name in np.unique(names)}
        columns[qubits] |= {"All": brief(score()), "R²": f"{score().r2:.5f}"}
        _, pairs = fresh(qubits, count // 5, "measured")
        columns[qubits]["measured"] = brief(judged(W1Surrogate.pretrained(qubits), pairs)())
    print_header("Qubits", *columns)
    for name in [*family_names("all", 2), "All", "R²", "measured"]:
        print_row(name, *(column.get(name, "") for column in columns.values()))


@app.command
def against_paper(rows: int = 10_000):
    """The paper's best models in the study, and a surrogate, trained on the same W1 labels."""
    print_header("Qubits", "Model", "Median relative error", "MAE", "MSE")
    for qubits in (2, 3, 4):
        with tempfile.TemporaryDirectory() as folder:
            dataset = qc.make_dataset(folder, qc.W1Pairs(qubits, tol=1e-3), rows)
            *seen, labels = dataset.columns("rho", "sigma", "label")
            own, _ = train_w1_surrogate(dataset, progress=False)
        pairs = np.array(fresh(qubits, 2000)[1])
        is_new = ~repeats(*(np.subtract(*each).reshape(-1, 4**qubits) for each in (pairs, seen)))
        pairs = pairs[:, is_new]
        x, new = (PairFeatures().fit_transform(np.stack(each, axis=1)) for each in (seen, pairs))
        models = published_regressors()
        found = {name: models[name].fit(x, labels).predict(new) for name in PAPERS_BEST}
        found["`W1Surrogate`, same rows"] = own.predict(*pairs)
        found["`W1Surrogate`, pretrained"] = W1Surrogate.pretrained(qubits).predict(*pairs)
        truth = qc.w1_batch(*pairs, tol=5e-4, progress=False).value
        for name, estimates in found.items():
            errors = np.abs(estimates - truth)
            means = (f"{np.mean(errors**power):.2g}" for power in (1, 2))
            print_row(qubits, name, f"{np.median(errors / np.maximum(truth, 1e-9)):.2%}", *means)


@app.command
def left_out(qubits: int = 3, rows: int = 8000):
    """Each family, for a model that was trained on the others."""
    families = family_names("all", qubits)
    cells = []
    for family in families:
        recipe = qc.W1Pairs(qubits, [name for name in families if name != family], tol=1e-3)
        with tempfile.TemporaryDirectory() as folder:
            model, _ = train_w1_surrogate(qc.make_dataset(folder, recipe, rows), progress=False)
        cells.append(brief(judged(model, fresh(qubits, 2000, family)[1])()))
    print_header(*families)
    print_row(*cells)


@app.command
def other_inputs(ions: Path | None = None):
    """Finite-shot tomography, Choi states of gates, and a file of measured three-qubit states."""
    rng, (_, (states, _)) = np.random.default_rng(SEED), fresh(3, 1800)
    cases = {}
    for shots in [100, 10_000]:
        means = (
            2 * rng.binomial(shots, np.clip((1 + qc.pauli_coefficients(states)) / 2, 0, 1)) / shots
            - 1
        )
        cases[f"{shots:,} shots for each Pauli string"] = (
            3,
            (states, qc.nearest_state(qc.from_pauli_coefficients(means))),
        )
    noisy = 0.9 * qc.nearest_state("ghz:3") + 0.1 * qc.random_state(8, count=1000, seed=rng)
    cases["GHZ with 10% of a random state, against GHZ"] = 3, (noisy, "ghz:3")
    cases["Rank-2 states against GHZ"] = (
        3,
        (qc.random_state(8, rank=2, count=1000, seed=rng), "ghz:3"),
    )
    if ions is not None:
        cases["Trapped ions"] = (
            3,
            [qc.read_state(f"{ions}:{name}") for name in ("rho_024", "rho_531")],
        )
    print_header("Pairs", "Error, coverage")
    for name, (qubits, pairs) in cases.items():
        print_row(name, brief(judged(W1Surrogate.pretrained(qubits), pairs)()))
    print_header("Choi state against the identity's", "W1", "Estimate", "95% interval")
    for gate in ["cnot", "cs", "swap"]:
        proven = qc.choi_distance(gate, "identity")
        (estimate,), (low,), (high,), _ = W1Surrogate.pretrained(4).predict_interval(
            proven.rho, proven.sigma
        )
        print_row(gate, f"{proven.value:.4f}", f"{estimate:.4f}", f"{low:.4f} to {high:.4f}")


@app.command
def speed():
    """One thread each. The solver is also stopped as soon as its median error is the model's."""
    print_header(
        "Qubits", "Model", "Solver at 1e-6", "Ratio", "`tol` of equal accuracy", "Solver", "Ratio"
    )
    for qubits, count in TIMED_ROWS.items():
        model, (_, pairs) = W1Surrogate.pretrained(qubits), fresh(qubits, count)
        solve = functools.partial(qc.w1_batch, *pairs, workers=1, progress=False)
        truth = solve(tol=1e-4).value + 1e-12
        error = np.median(np.abs(model.predict(*pairs) / truth - 1))
        tolerances = (0.1 * 0.7**k for k in itertools.count())
        tol = next(
            t for t in tolerances if np.median(np.abs(solve(tol=t).value / truth - 1)) <= error
        )
        own = seconds(model.predict, *pairs, workers=1, repeats=3) / count
        exact, rough = seconds(solve) / count, seconds(solve, tol=tol) / count
        print_row(
            qubits,
            duration(own),
            duration(exact),
            ratio(exact / own),
            f"{tol:.2g}",
            duration(rough),
            ratio(rough / own),
        )


@functools.cache
def pauli_matrices(qubits):
    words = map("".join, itertools.product("IXYZ", repeat=qubits))
    return {word: qc.named_gate(f"pauli:{word}") for word in words}


def features_by_loop(rho, sigma):
    """The paper's definitions for one pair, in plain NumPy."""

    def function(matrix, of):
        values, vectors = np.linalg.eigh(matrix)
        return (vectors * of(np.where(values > 1e-12, values, 0))) @ vectors.conj().T

    def log(matrix):
        return function(matrix, lambda values: np.log2(np.maximum(values, 1e-12)))

    def trace(matrix):
        return np.trace(matrix).real

    features, half = {"overlap": trace(rho @ sigma)}, len(rho) // 2
    features["fidelity"] = np.linalg.norm(function(rho, np.sqrt) @ function(sigma, np.sqrt), "nuc")
    for word, pauli in pauli_matrices(half.bit_length()).items():
        a, b = trace(rho @ pauli), trace(sigma @ pauli)
        features |= {
            f"{word}_rho": a,
            f"{word}_sigma": b,
            f"{word}_difference": a - b,
            f"{word}_product": a * b,
        }
    for name, state, other in [("rho", rho, sigma), ("sigma", sigma, rho)]:
        values, blocks = np.linalg.eigvalsh(state), state.reshape(2, half, 2, half)
        own = {
            "trace": trace(state),
            "second_moment": trace(state @ state),
            "third_moment": trace(state @ state @ state),
            "linear_entropy": 1 - trace(state @ state),
            "relative_entropy_of": trace(state @ (log(state) - log(other))),
            "effective_rank": np.mean(values > 1e-12),
            **{
                f"eigenvalue_{key}": getattr(values, key)() for key in ("mean", "std", "max", "min")
            },
        }
        parts = {
            "": state,
            "first_qubit_": blocks.trace(0, 1, 3),
            "other_qubits_": blocks.trace(0, 0, 2),
        }
        for prefix, part in parts.items():
            own |= {
                f"{prefix}purity": trace(part @ part),
                f"{prefix}entropy": -trace(part @ log(part)),
            }
        features |= {f"{key}_{name}": value for key, value in own.items()}
    return features


@app.command
def features():
    """The paper's features at 4 qubits, on one thread."""
    pairs = np.stack(fresh(4, 4000, "combined")[1], axis=1)
    with threadpool_limits(1):
        batched = seconds(PairFeatures().fit_transform, pairs, repeats=3) / len(pairs)
        looped = np.median([seconds(features_by_loop, *pair) for pair in pairs[:99]])
    print_header("Loop", "`PairFeatures`", "Ratio")
    print_row(duration(looped), duration(batched), ratio(looped / batched))


if __name__ == "__main__":
    app()
