"""How `qcaliper steer` lays out its results."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from qcaliper.cli import output
from qcaliper.cli.claims import verdict_in_words
from qcaliper.cli.steer_screen import Ranking
from qcaliper.quantum.types import Array
from qcaliper.steering.states.steerability import Steerability
from qcaliper.steering.verdicts import Verdict

_COLUMNS = ["verdict", "lower", "upper", "margin", "uncertainty", "white noise"]


def print_state(result: Steerability, measurable: Steerability) -> None:
    """The verdict, and then the inequality of `measurable`, which may be the same result."""
    fields = [
        ("Verdict", verdict_in_words(result)),
        ("Critical visibility", output.bracket(result.lower, result.upper)),
        *_grounds(result),
    ]
    if result.repair_distance > output.NOTABLE_REPAIR:
        fields.append(("Repair", f"moved by {result.repair_distance:.3g} in trace distance"))
    output.print_fields(fields)
    if measurable.verdict == Verdict.STEERABLE:
        print()
        _print_experiment(measurable)


def print_stack(results: Sequence[Steerability]) -> None:
    rows = ([str(k), *_cells(result)] for k, result in enumerate(results))
    output.print_table(["index", *_COLUMNS], rows)


def print_screened(ranking: Ranking, results: Sequence[Steerability]) -> None:
    rows = (
        [str(k), f"{ranking.probabilities[k]:.3f}", *_cells(result)]
        for k, result in zip(ranking.promising, results, strict=True)
    )
    output.print_table(["index", "probability", *_COLUMNS], rows)
    proven = sum(result.verdict == Verdict.STEERABLE for result in results)
    print(
        f"Proven steerable: {proven:,} of the {len(results):,} promising states. Not examined: "
        f"{len(ranking.order) - len(results):,}, which may or may not be steerable."
    )


def _cells(result: Steerability) -> list[str]:
    return [
        result.verdict,
        output.rounded_down(result.lower),
        output.rounded_up(result.upper),
        f"{result.margin:.3g}",
        f"{result.uncertainty:.2g}",
        _percentage(result.white_noise),
    ]


def _grounds(result: Steerability) -> Iterator[tuple[str, str]]:
    margin = f"{result.margin:.3g} in trace distance"
    if result.verdict == Verdict.STEERABLE:
        yield "Proof", "twirling" if result.bases is None else "an inequality"
        yield "Margin", f"{margin}; the state's uncertainty is {result.uncertainty:.2g}"
        yield "White noise", f"the proof tolerates {_percentage(result.white_noise)}"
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


def _print_experiment(result: Steerability) -> None:
    if result.bases is None or result.inequality is None:
        print("The search found no finite set of measurements that shows it.")
        return
    measuring, steered = result.direction.split("->")
    print(
        f"To show it, {measuring} measures in these {len(result.bases)} bases. For each outcome, "
        f"{steered} measures the observable beside it.\n"
        "Without steering, the means, weighted by the outcomes' probabilities, sum to 0 or more.\n"
        f"This state gives {-result.margin:.4g}, and stays below 0 with up to "
        f"{_percentage(result.white_noise)} white noise. --save keeps every digit.\n"
    )
    header = ["basis", "outcome", f"ket of {measuring}", f"observable of {steered}"]
    output.print_table(header, _experiment_rows(result.bases, result.inequality))


def _experiment_rows(bases: Array, inequality: Array) -> Iterator[list[str]]:
    """Each outcome takes several lines: its ket as a column, beside the rows of its observable."""
    for x, a in np.ndindex(inequality.shape[:2]):
        ket = output.without_global_phase(bases[x][:, a])
        amplitudes = [output.complex_number(amplitude) for amplitude in ket]
        rows = ["  ".join(map(output.complex_number, row)) for row in inequality[x, a]]
        for line in itertools.zip_longest([str(x)], [str(a)], amplitudes, rows, fillvalue=""):
            yield [line[0], line[1], f"{line[2]} |", line[3]]


def _percentage(share: float) -> str:
    return f"{100 * share:.3g}%"
