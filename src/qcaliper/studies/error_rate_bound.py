"""Proposition 2 of the paper on predicting W1: e(U, V) ≤ Σ p_k·D(I, U V_k U†)/n."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from qcaliper.quantum.choi import outputs_of
from qcaliper.quantum.ensembles import random_ket, random_unitary
from qcaliper.quantum.gates import named_gate
from qcaliper.quantum.matrices import dagger
from qcaliper.quantum.measures import trace_distance
from qcaliper.quantum.types import Array
from qcaliper.report import figures
from qcaliper.report.content import Report, Section, Table
from qcaliper.studies.propositions import (
    PREDICTION,
    SMALL_ROTATION,
    Inequality,
    choi_trace_distance,
    predicted_distance,
    small_rotation,
    tally_table,
)
from qcaliper.studies.trials import Settings
from qcaliper.wasserstein.batch import w1_batch
from qcaliper.wasserstein.gates.distance import gate_distance, gate_error_rate

_TRIALS, _QUICK_TRIALS = 200, 3
_QUBITS, _SIZE = 2, 4
_ERRORS, _SAMPLED_INPUTS = 3, 100
_FLIP_PROBABILITY = 0.1
_AS_PUBLISHED = "Sampled trace distance, Choi trace distance"
_ERROR_KINDS: dict[str, Callable[..., Array]] = {
    "Haar-random errors": random_unitary,
    "Small rotations": small_rotation,
}

_METHOD = [
    "If an error V_k strikes before a gate U with probability p_k, Proposition 2 bounds the W1 "
    "error rate by Σ p_k·D(I, U V_k U†)/n. The paper's Algorithm 2 finds the rate by sampling "
    "inputs, and puts the trace distance of the Choi states in the place of D. It reports no "
    "violation and ratios of at most 0.9, most of them under 0.8. Its models take the trace "
    "distance for W1, so the first row of each table does that on both sides.",
    f"Each trial draws a Haar-random two-qubit U, and {_ERRORS} errors with probabilities uniform "
    f"on the simplex. {SMALL_ROTATION} A sampled rate is the largest over {_SAMPLED_INPUTS} "
    "Haar-random inputs. A trial holds or fails only if the proven brackets say so.",
    PREDICTION,
]
_CAPTION = (
    "The figure is after the paper's Figure 4. A bound fails above the line in the upper panels, "
    "and to the right of it in the lower ones."
)


def run(settings: Settings) -> Report:
    example, count = _counterexample(), _QUICK_TRIALS if settings.quick else _TRIALS
    findings, sections = [], [Section("Method", _METHOD)]
    summary: dict[str, Any] = {"counterexample": example}
    data = {}
    for kind, draw in _ERROR_KINDS.items():
        columns = settings.trials(functools.partial(_trial, draw), count)
        inequalities = _inequalities(columns)
        shortfall = float(np.median(1 - columns["sampled_rate"] / columns["rate_lower"]))
        sampling = f"Sampling the inputs misses the error rate by a median of {shortfall:.1%}."
        findings += [f"{kind}. {each.finding()}" for each in inequalities]
        sections.append(
            Section(kind, [sampling, _CAPTION], tally_table(inequalities), _figure(inequalities))
        )
        summary[kind] = {each.name: each.tally() for each in inequalities} | {
            "shortfall": shortfall
        }
        data[kind] = {name: column.tolist() for name, column in columns.items()}
    if any(summary[kind][_AS_PUBLISHED]["fails"] for kind in _ERROR_KINDS):
        findings.append(
            "The paper's finding of no violation is not reproduced by its own procedure."
        )
    findings.append(
        "With the Choi trace distance the proposition is false in general: an error rate of "
        f"{example['rate']:.3f} has a bound of {example['choi_bound']:.3f}."
    )
    title = "Is a gate's error rate bounded by the cost of recovery?"
    sections.append(_example_section(example))
    return Report(title, settings.described(), findings, sections, summary, data)


def _trial(draw: Callable[..., Array], rng: np.random.Generator) -> dict[str, float]:
    gate, weights = random_unitary(_SIZE, seed=rng), rng.dirichlet(np.ones(_ERRORS))
    errors = np.array([draw(_SIZE, seed=rng) for _ in weights])
    kraus = np.sqrt(weights)[:, None, None] * (gate @ errors)
    rate = gate_error_rate(gate, kraus, progress=False)

    kets = random_ket(_SIZE, count=_SAMPLED_INPUTS, seed=rng)
    noisy = outputs_of(kraus, kets)
    sampled = w1_batch(kets @ gate.T, noisy, workers=1, progress=False).lower.max()

    recoveries = gate @ errors @ dagger(gate)
    distances = [gate_distance("identity", recovery, progress=False) for recovery in recoveries]
    stand_ins = [choi_trace_distance(np.eye(_SIZE), recovery) for recovery in recoveries]
    predictions = [predicted_distance(np.eye(_SIZE), recovery) for recovery in recoveries]
    return {
        "rate_lower": rate.lower,
        "rate_upper": rate.upper,
        "sampled_trace_rate": trace_distance(kets @ gate.T, noisy).max() / _QUBITS,
        "sampled_rate": sampled / _QUBITS,
        "choi_bound": weights @ stand_ins / _QUBITS,
        "predicted_bound": weights @ predictions / _QUBITS,
        "bound_lower": weights @ [distance.lower for distance in distances] / _QUBITS,
        "bound_upper": weights @ [distance.upper for distance in distances] / _QUBITS,
    }


def _inequalities(columns: dict[str, Array]) -> list[Inequality]:
    rate, stand_in = (columns["rate_lower"], columns["rate_upper"]), (columns["choi_bound"],) * 2
    return [
        Inequality(
            _AS_PUBLISHED,
            (columns["sampled_trace_rate"],) * 2,
            stand_in,
        ),
        Inequality("Sampled rate, Choi trace distance", (columns["sampled_rate"],) * 2, stand_in),
        Inequality("True rate, Choi trace distance", rate, stand_in),
        Inequality("True rate, predicted distance", rate, (columns["predicted_bound"],) * 2),
        Inequality("True rate, true D", rate, (columns["bound_lower"], columns["bound_upper"])),
    ]


def _counterexample() -> dict[str, float]:
    flips, p = named_gate("pauli:xx"), _FLIP_PROBABILITY
    return {
        "probability": p,
        "rate": gate_error_rate("identity", [(1 - p, "identity:2"), (p, flips)]).value,
        "choi_bound": p * choi_trace_distance(np.eye(_SIZE), flips) / _QUBITS,
        "true_bound": p * gate_distance(flips, "identity").upper / _QUBITS,
    }


def _figure(inequalities: list[Inequality]) -> Figure:
    _, sampled, stand_in, predicted, true = inequalities
    figure, axes = figures.panels(2, 3)
    rates = {"true rate, lower end": true.quantity[0], "sampled rate": sampled.quantity[0]}
    for k, (each, name) in enumerate(
        [(stand_in, "Choi trace distance"), (predicted, "predicted distance"), (true, "true D")]
    ):
        figures.scatter_about_diagonal(
            axes[k], each.bound[0], rates, (f"bound with {name}", "error rate")
        )
        ratios = {label: rate / each.bound[0] for label, rate in rates.items()}
        figures.ratio_histogram(axes[3 + k], ratios, "error rate / bound")
    return figure


def _example_section(example: dict[str, float]) -> Section:
    text = (
        "X⊗X with probability p flips two qubits, so its error rate is p. The trace distance "
        "counts that as one change."
    )
    header = ["p", "Error rate", "Bound with the Choi trace distance", "Bound with D"]
    return Section("A counterexample", [text], Table(header, [list(example.values())]))
