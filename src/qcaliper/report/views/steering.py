"""The verdict on a state, and the experiment that shows it."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from qcaliper.quantum.matrices import inner
from qcaliper.quantum.types import Array
from qcaliper.report import figures, numbers
from qcaliper.report.content import Section, Table
from qcaliper.steering.parties import measuring_party_first, steered
from qcaliper.steering.states.steerability import Steerability
from qcaliper.steering.verdicts import Verdict


def title(result: Steerability) -> str:
    return "Steering of a state"


def fields(result: Steerability) -> list[tuple[str, str]]:
    return [
        ("Verdict", result.verdict.in_words(result.direction)),
        ("Critical visibility", numbers.bracket(result.lower, result.upper)),
        *_grounds(result),
        *numbers.repairs({"": result.repair_distance}),
    ]


def details(result: Steerability) -> list[Section]:
    if result.verdict != Verdict.STEERABLE:
        return []
    if result.bases is None or result.inequality is None:
        return [
            Section(
                "The inequality", ["The search found no finite set of measurements that shows it."]
            )
        ]
    measuring, other = result.direction.split("->")
    paragraphs = [
        f"To show it, {measuring} measures in these {len(result.bases)} bases. For each outcome, "
        f"{other} measures the observable beside it.",
        "Without steering, the means, weighted by the outcomes' probabilities, sum to 0 or more.",
        f"This state gives {-result.margin:.4g}, and stays below 0 with up to "
        f"{numbers.percentage(result.white_noise)} white noise. --save keeps every digit.",
    ]
    header = ["basis", "outcome", f"ket of {measuring}", f"observable of {other}"]
    rows = list(_experiment_rows(result.bases, result.inequality))
    return [Section("The inequality", paragraphs, Table(header, rows))]


def draw(result: Steerability, figure: Any) -> Any:
    has_terms = result.verdict == Verdict.STEERABLE and result.bases is not None
    figure, (bracket, *others) = figures.panels(1, 1 + has_terms, figure)
    label = "critical visibility (steerable below 1)"
    figures.intervals(bracket, {result.verdict: (result.lower, result.upper)}, label, threshold=1)
    for panel in others:
        rho, dims = measuring_party_first(result.rho, result.dims, result.direction)
        members = steered(rho, dims, np.asarray(result.measurements))
        terms = inner(np.asarray(result.inequality), members).sum(axis=1)
        shares = {f"basis {x}": term for x, term in enumerate(terms)} | {"sum": terms.sum()}
        figures.ranked_bars(panel, shares, "value in the inequality (the sum must be ≥ 0)")
    return figure


def _grounds(result: Steerability) -> Iterator[tuple[str, str]]:
    margin = f"{result.margin:.3g} in trace distance"
    if result.verdict == Verdict.STEERABLE:
        yield "Proof", "twirling" if result.bases is None else "an inequality"
        yield "Margin", f"{margin}; the state's uncertainty is {result.uncertainty:.2g}"
        yield "White noise", f"the proof tolerates {numbers.percentage(result.white_noise)}"
    elif result.verdict == Verdict.UNSTEERABLE:
        yield "Proof", "a local hidden state model"
        yield "Margin", f"{result.model_margin:.3g} in trace distance"
    elif result.upper < 1:
        yield "Reason", f"the margin, {margin}, is within the uncertainty, {result.uncertainty:.2g}"
    elif result.lower >= 1:
        room = f"{result.model_margin:.3g} in trace distance"
        yield "Reason", f"the model's margin, {room}, is below {result.model_uncertainty:.2g}"
    else:
        yield "Reason", "the bracket contains 1"


def _experiment_rows(bases: Array, inequality: Array) -> Iterator[list[str]]:
    """Each outcome takes several lines: its ket as a column, beside the rows of its observable."""
    for x, a in np.ndindex(inequality.shape[:2]):
        ket = numbers.without_global_phase(bases[x][:, a])
        amplitudes = [numbers.complex_number(amplitude) for amplitude in ket]
        rows = ["  ".join(map(numbers.complex_number, row)) for row in inequality[x, a]]
        for line in itertools.zip_longest([str(x)], [str(a)], amplitudes, rows, fillvalue=""):
            yield [line[0], line[1], f"{line[2]} |", line[3]]
