"""A test of steering on counts."""

from typing import Any

import numpy as np

from qcaliper.lab.counts import written
from qcaliper.lab.steering_evidence import SteeringEvidence
from qcaliper.report import figures, numbers
from qcaliper.report.content import Section, Table


def title(result: SteeringEvidence) -> str:
    return "Steering from counts"


def fields(result: SteeringEvidence) -> list[tuple[str, str]]:
    measuring, other = result.direction.split("->")
    return [
        ("Hypothesis", f"{measuring} does not steer {other}"),
        ("p-value", f"at most {numbers.rounded_up(result.p_value, digits=2)}"),
        (
            "Inequality",
            f"{result.violation:.4g} ± {result.standard_error:.2g}; without steering, at most 0",
        ),
        ("Shots", f"{result.counts.shots.sum():,} in {len(result.counts.settings)} settings"),
    ]


def details(result: SteeringEvidence) -> list[Section]:
    outcomes = _outcome_names(result)
    rows = [
        [written(setting), *(f"{value:+z.4f}" for value in row)]
        for setting, row in zip(result.counts.settings, result.coefficients, strict=True)
    ]
    paragraphs = [
        "Without steering, the outcomes' probabilities times these numbers sum to 0 or less.",
        "Half of the shots chose the numbers, and the other half tested them. A large p-value does "
        "not show that the state is unsteerable.",
    ]
    return [Section("The inequality", paragraphs, Table(["setting", *outcomes], rows))]


def draw(result: SteeringEvidence, figure: Any) -> Any:
    figure, (value, table) = figures.panels(1, 2, figure)
    value.errorbar(result.violation, 0, xerr=result.standard_error, fmt="o", capsize=6)
    value.axvspan(-1e3, 0, color="gray", alpha=0.25, label="possible without steering")
    reach = 1.3 * (abs(result.violation) + result.standard_error) or 1
    value.set(xlim=(-reach, reach), yticks=[], xlabel="inequality ± standard error")
    figures.legend_above(value)
    most = np.abs(result.coefficients).max() or 1
    image = table.imshow(result.coefficients, "RdBu_r", aspect="auto", vmin=-most, vmax=most)
    names = list(map(written, result.counts.settings))
    table.set_yticks(range(len(names)), names, parse_math=False, fontsize=8)
    outcomes = _outcome_names(result)
    table.set_xticks(range(len(outcomes)), outcomes, fontsize=8)
    table.set(xlabel="outcome", ylabel="setting")
    figure.colorbar(image, ax=table, label="coefficient")
    return figure


def _outcome_names(result: SteeringEvidence) -> list[str]:
    return ["".join(map(str, levels)) for levels in np.ndindex(result.counts.dims)]
