"""The error rates of five gates under noise, and the paper's claims about them."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from qcaliper.learn.w1_surrogate import W1Surrogate
from qcaliper.quantum.channels import noisy_gate
from qcaliper.quantum.choi import outputs_of
from qcaliper.quantum.ensembles import random_ket
from qcaliper.quantum.gates import named_gate
from qcaliper.quantum.types import Array
from qcaliper.report import figures
from qcaliper.report.content import Report, Section, Table
from qcaliper.runtime.limits import GATE_ITERATIONS
from qcaliper.studies.trials import Settings
from qcaliper.wasserstein.gates.distance import gate_error_rate

_GATES = ["SWAP", "CZ", "CS", "Toffoli", "Fredkin"]
_PROBABILITY = 0.05
_NOISES = {
    "X rotation": f"x-rotation:pi/4:{_PROBABILITY}",
    "Z rotation": f"z-rotation:pi/4:{_PROBABILITY}",
    "bit flip": f"bit-flip:{_PROBABILITY}",
    "phase flip": f"phase-flip:{_PROBABILITY}",
    "depolarising": f"depolarising:{_PROBABILITY}",
}
_CORRELATED = {"both controls": "xxi", "a control and the target": "xix"}
_BIT_AND_PHASE = [("X rotation", "Z rotation"), ("bit flip", "phase flip")]
_SAMPLED_INPUTS = 500
_EQUAL_WITHIN = 1e-4

Case = tuple[str, str]  # A gate and a kind of noise.
Rates = dict[Case, tuple[float, float]]


class Claim(NamedTuple):
    text: str
    verdict: str  # "holds", "does not hold" or "undecided".


def run(settings: Settings) -> Report:
    def bracket(case: Case) -> tuple[float, float]:
        cut_short = settings.quick and len(named_gate(case[0])) > 4
        result = gate_error_rate(
            case[0],
            _channel(*case),
            max_iterations=1 if cut_short else GATE_ITERATIONS,
            seed=settings.seed,
            progress=False,
        )
        return result.lower, result.upper

    cases = [*itertools.product(_GATES, _NOISES), *(("Toffoli", name) for name in _CORRELATED)]
    rates = dict(zip(cases, settings.each(bracket, cases), strict=True))
    claims = list(_claims(rates))
    findings = [f"{claim.text}: {claim.verdict}." for claim in claims]
    estimates = {case: _estimated_rate(case, settings.seed) for case in cases}
    data = {
        ", ".join(case): {"lower": lower, "upper": upper, "estimate": estimates[case]}
        for case, (lower, upper) in rates.items()
    }
    sections = [
        _rates_section(rates),
        _estimates_section(estimates),
        _claims_section(claims, rates),
    ]
    title = "Which gates suffer most from which noise?"
    return Report(title, settings.described(), findings, sections, dict(claims), data)


def _channel(gate: str, noise: str) -> Array:
    if noise in _NOISES:
        return noisy_gate(gate, _NOISES[noise], before=True)
    flips = named_gate(f"pauli:{_CORRELATED[noise]}")
    errors = [math.sqrt(1 - _PROBABILITY) * np.eye(len(flips)), math.sqrt(_PROBABILITY) * flips]
    return named_gate(gate) @ errors


def _estimated_rate(case: Case, seed: int) -> float:
    gate, kraus = named_gate(case[0]), _channel(*case)
    kets = random_ket(len(gate), count=_SAMPLED_INPUTS, seed=seed)
    qubits = len(gate).bit_length() - 1
    noisy = outputs_of(kraus, kets)
    return float(W1Surrogate.pretrained(qubits).predict(kets @ gate.T, noisy).max() / qubits)


def _claims(rates: Rates) -> Iterator[Claim]:
    def is_below(first: Case, second: Case) -> str:
        if rates[first][1] < rates[second][0] * (1 - _EQUAL_WITHIN):
            return "holds"
        not_below = rates[first][0] >= rates[second][1] * (1 - _EQUAL_WITHIN)
        return "does not hold" if not_below else "undecided"

    for bit, phase in _BIT_AND_PHASE:
        for gate, mild, harsh in [("SWAP", bit, phase), ("CZ", phase, bit), ("CS", phase, bit)]:
            text = f"{gate} suffers less from {mild}s than from {harsh}s"
            yield Claim(text, is_below((gate, mild), (gate, harsh)))
    pairs = [[("Toffoli", noise), ("Fredkin", noise)] for noise in _NOISES]
    found = {is_below(*ordered) for pair in pairs for ordered in (pair, pair[::-1])}
    distinct = next(
        verdict for verdict in ("holds", "undecided", "does not hold") if verdict in found
    )
    yield Claim("Toffoli and Fredkin have distinct error rates", distinct)
    controls, others = (("Toffoli", name) for name in _CORRELATED)
    text = (
        "Toffoli suffers more from a joint flip of both controls than of a control and the target"
    )
    yield Claim(text, is_below(others, controls))


def _rates_section(rates: Rates) -> Section:
    paragraphs = [
        f"Each qubit independently suffers its error with probability {_PROBABILITY}, just before "
        "the gate. Rotations are by π/4. The paper names X and Z rotations and depolarising noise "
        "but gives no strengths, so only its qualitative claims can be compared.",
        "Noise after the gate would have the same error rate for every gate of a size: a gate "
        "matters only through how it spreads the errors that come before it.",
        "The figure is after the paper's Figure 5. A bar is solid up to the proven lower bound, "
        "and pale up to the proven upper bound.",
    ]
    rows = [[gate, *(_interval(rates[gate, noise]) for noise in _NOISES)] for gate in _GATES]
    figure, (panel,) = figures.panels(1, 1)
    series = {noise: np.array([rates[gate, noise] for gate in _GATES]) for noise in _NOISES}
    figures.bracket_bars(panel, _GATES, series, "W1 error rate")
    return Section("Error rates", paragraphs, Table(["Gate", *_NOISES], rows), figure)


def _estimates_section(estimates: dict[Case, float]) -> Section:
    text = (
        f"The paper's method: the largest of a model's estimates over {_SAMPLED_INPUTS} random "
        "inputs. These are not proofs, and sampling misses the worst input."
    )
    rows = [[gate, *(estimates[gate, noise] for noise in _NOISES)] for gate in _GATES]
    return Section("The pretrained model's estimates", [text], Table(["Gate", *_NOISES], rows))


def _claims_section(claims: list[Claim], rates: Rates) -> Section:
    joint = "; ".join(f"{_interval(rates['Toffoli', name])} for {name}" for name in _CORRELATED)
    paragraphs = [
        f"Each claim is judged by the proven brackets, with rates within {_EQUAL_WITHIN:.2%} taken "
        "as equal. SWAP only relabels the qubits, so it cannot tell X errors from Z errors.",
        f"Toffoli's error rates under a joint flip with probability {_PROBABILITY}: {joint}.",
    ]
    return Section("The paper's claims", paragraphs, Table(["Claim", "Verdict"], claims))


def _interval(ends: tuple[float, float]) -> str:
    return f"[{math.floor(ends[0] * 1e5) / 1e5:.5f}, {math.ceil(ends[1] * 1e5) / 1e5:.5f}]"
