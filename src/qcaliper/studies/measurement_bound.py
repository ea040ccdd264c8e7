"""Proposition 1 of the paper on predicting W1: |P_U − P_V| ≤ 2·λmax(M)·D(U, V)."""

import numpy as np

from qcaliper.quantum.ensembles import random_ket, random_state, random_unitary
from qcaliper.quantum.matrices import inner, projector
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
from qcaliper.wasserstein.gates.distance import gate_distance
from qcaliper.wasserstein.lipschitz import lipschitz

_TRIALS, _QUICK_TRIALS = 300, 8
_SIZE = 4


def run(settings: Settings) -> Report:
    columns = settings.trials(_trial, _QUICK_TRIALS if settings.quick else _TRIALS)
    inequalities, example = _inequalities(columns), _counterexample()
    findings = [each.finding() for each in inequalities] + [
        "With the Choi trace distance the proposition is false in general: on 4 qubits, a "
        f"probability gap of {example['gap']:.3f} has a bound of {example['choi_bound']:.3f}."
    ]
    sections = [
        _trials_section(inequalities),
        _figure_section(columns, inequalities),
        _example_section(example),
    ]
    summary = {each.name: each.tally() for each in inequalities} | {"counterexample": example}
    data = {name: column.tolist() for name, column in columns.items()}
    title = "How far can a gate's error move a measurement?"
    return Report(title, settings.described(), findings, sections, summary, data)


def _trial(rng: np.random.Generator) -> dict[str, float]:
    ideal = random_unitary(_SIZE, seed=rng)
    noisy, ket = small_rotation(_SIZE, seed=rng) @ ideal, random_ket(_SIZE, seed=rng)
    effect = random_state(_SIZE, seed=rng)
    effect *= (1 - rng.random()) / np.linalg.eigvalsh(effect)[-1]
    spectrum = np.linalg.eigvalsh(effect)
    distance, constant = gate_distance(ideal, noisy, progress=False), lipschitz(effect)
    return {
        "gap": _gap(ideal, noisy, ket, effect),
        "largest_eigenvalue": spectrum[-1],
        "spread": np.ptp(spectrum),
        "lipschitz_lower": constant.lower,
        "lipschitz_upper": constant.upper,
        "choi_trace_distance": choi_trace_distance(ideal, noisy),
        "predicted_distance": predicted_distance(ideal, noisy),
        "distance_lower": distance.lower,
        "distance_upper": distance.upper,
    }


def _gap(first: Array, second: Array, ket: Array, effect: Array) -> float:
    return abs(float(inner(effect, projector(first @ ket) - projector(second @ ket))))


def _inequalities(columns: dict[str, Array]) -> list[Inequality]:
    gap, factor = (columns["gap"],) * 2, 2 * columns["largest_eigenvalue"]
    lower, upper, spread = columns["distance_lower"], columns["distance_upper"], columns["spread"]
    by_constant = columns["lipschitz_lower"] * lower, columns["lipschitz_upper"] * upper
    return [
        Inequality(
            "2 λmax · Choi trace distance", gap, (factor * columns["choi_trace_distance"],) * 2
        ),
        Inequality(
            "2 λmax · predicted distance", gap, (factor * columns["predicted_distance"],) * 2
        ),
        Inequality("2 λmax · D", gap, (factor * lower, factor * upper)),
        Inequality("(λmax − λmin) · D", gap, (spread * lower, spread * upper)),
        Inequality("Lipschitz constant · D", gap, by_constant),
    ]


def _counterexample() -> dict[str, float]:
    identity, sign = np.eye(16), np.diag([1.0] * 15 + [-1.0])
    ket = (identity[0] + identity[-1]) / np.sqrt(2)
    return {
        "gap": _gap(identity, sign, ket, projector(ket)),
        "choi_bound": 2 * choi_trace_distance(identity, sign),
        "true_bound_at_least": 2 * gate_distance(identity, sign, progress=False).lower,
    }


def _trials_section(inequalities: list[Inequality]) -> Section:
    paragraphs = [
        "Proposition 1 bounds the change in the probability of an effect M, when a gate U is "
        "replaced by V, by 2·λmax(M)·D(U, V). D is the largest W1 between the two outputs, over "
        "all inputs. The paper's Algorithm 1 puts the trace distance of the Choi states in its "
        "place, and reports no violation and ratios of at most 0.9, most of them under 0.4.",
        "Each trial draws a Haar-random two-qubit U and input, V as U followed by a small "
        "rotation, and M as a Hilbert–Schmidt random state scaled to a uniform λmax. "
        f"{SMALL_ROTATION} A trial holds or fails only if the proven brackets say so.",
        PREDICTION,
        "The last two rows are the tighter bounds that follow from the duality of W1: the change "
        "is at most ‖M‖_L·D ≤ (λmax − λmin)·D, which is at most half of the published bound.",
    ]
    return Section("Random trials", paragraphs, tally_table(inequalities))


def _figure_section(columns: dict[str, Array], inequalities: list[Inequality]) -> Section:
    figure, (left, right) = figures.panels(1, 2)
    series = {
        "Choi trace distance": columns["choi_trace_distance"],
        "predicted": columns["predicted_distance"],
    }
    figures.scatter_about_diagonal(
        left, columns["distance_lower"], series, ("D, lower end", "stand-in for D")
    )
    shown = {each.name: each.ratios for each in inequalities[:3]}
    figures.ratio_histogram(right, shown, "probability gap / bound")
    text = (
        "After the paper's Figure 3. The Choi trace distance lies below D. Yet these trials "
        "cannot fail: for "
        "unitaries of dimension N, the worst trace distance is at most √(N/2) times that of the "
        "Choi states, so the factor 2 covers up to 3 qubits."
    )
    return Section("Distances and ratios", [text], figure=figure)


def _example_section(example: dict[str, float]) -> Section:
    text = (
        "Take the identity against diag(1, …, 1, −1) on 4 qubits, a GHZ input, and the projector "
        "onto that input. The outputs are orthogonal, but the Choi states are close."
    )
    header = ["Probability gap", "Bound with the Choi trace distance", "Bound with D, at least"]
    return Section("A counterexample", [text], Table(header, [list(example.values())]))
