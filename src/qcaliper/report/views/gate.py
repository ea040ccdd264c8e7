"""The worst-case W1 between a gate and a channel."""

from typing import Any

import numpy as np

from qcaliper.quantum.choi import outputs_of
from qcaliper.quantum.matrices import projector
from qcaliper.quantum.measures import marginal_distances
from qcaliper.quantum.types import Array, Dims
from qcaliper.report import figures, numbers
from qcaliper.report.content import Section, Table
from qcaliper.report.views.observables import leading_terms, terms_section
from qcaliper.wasserstein.distance import W1Result
from qcaliper.wasserstein.gates.distance import GateResult

_AMPLITUDES_SHOWN = 8
_VISIBLE = 5e-5


def title(result: GateResult) -> str:
    return "Worst-case W1 between a gate and a channel"


def fields(
    result: GateResult, tol: float = 1e-6, choi: W1Result | None = None
) -> list[tuple[str, str]]:
    distance, rate = (numbers.bracket(*ends, tol) for ends in _brackets(result).values())
    listed = [("Worst-case W1", distance + _remark(result)), ("Error rate", rate)]
    if choi is not None:
        listed += [
            ("Choi states, W1", numbers.bracket(choi.lower, choi.upper, tol) + _remark(choi)),
            ("Choi states, trace distance", numbers.significant(choi.trace_distance)),
        ]
    moves = dict(zip(["IDEAL", "ACTUAL"], result.repair_distance, strict=True))
    listed += numbers.repairs(moves, unit="")
    if result.lower > 0:
        first, *others = _ket_lines(result.state, result.dims)
        listed += [("Worst input found", first), *(("", line) for line in others)]
    return listed


def details(result: GateResult) -> list[Section]:
    rows = [[k, f"{distance:.4g}"] for k, distance in enumerate(_marginals(result))]
    sites = Table(["Site", "Marginal trace distance"], rows)
    remark = "Its Lipschitz constant is at most 1, and on the worst input it gives the lower end."
    return [
        Section("The sites", ["Between the two outputs for the worst input found."], sites),
        terms_section(result.observable, result.dims, remark),
    ]


def draw(result: GateResult, figure: Any) -> Any:
    figure, (bracket, sites, terms) = figures.panels(1, 3, figure)
    figures.intervals(bracket, _brackets(result), "proven bracket")
    distances = {f"site {k}": each for k, each in enumerate(_marginals(result))}
    figures.ranked_bars(sites, distances, "marginal distance, worst input")
    figures.ranked_bars(
        terms, leading_terms(result.observable, result.dims), "term of the observable"
    )
    return figure


def _brackets(result: GateResult) -> dict[str, tuple[float, float]]:
    ends, sites = np.array([result.lower, result.upper]), len(result.dims)
    distance, rate = (ends * sites, ends) if result.is_rate else (ends, ends / sites)
    return {"Worst-case W1": tuple(distance), "Error rate": tuple(rate)}


def _marginals(result: GateResult) -> Array:
    noisy = outputs_of(result.kraus, result.state)
    return marginal_distances(projector(result.gate @ result.state) - noisy, result.dims).round(12)


def _remark(result: GateResult | W1Result) -> str:
    return "" if result.converged else ", not closed"


def _ket_lines(ket: Array, dims: Dims) -> list[str]:
    """The largest amplitudes, in the order of the basis."""
    visible = np.flatnonzero(np.abs(ket) > _VISIBLE)
    shown = np.sort(visible[np.argsort(-np.abs(ket[visible]))[:_AMPLITUDES_SHOWN]])
    separator, ket = "," if max(dims) > 10 else "", numbers.without_global_phase(ket)
    labels = (separator.join(map(str, np.unravel_index(index, dims))) for index in shown)
    lines = [
        f"|{label}> {numbers.complex_number(ket[k])}"
        for label, k in zip(labels, shown, strict=True)
    ]
    left = len(visible) - len(shown)
    return lines + ([f"and {left} smaller amplitudes, which --save keeps"] if left else [])
