"""How `qcaliper steer` lays out a stack."""

from collections.abc import Sequence

from qcaliper.cli.steer_screen import Ranking
from qcaliper.report import numbers
from qcaliper.report.content import Table
from qcaliper.steering.states.steerability import Steerability
from qcaliper.steering.verdicts import Verdict

_COLUMNS = ["verdict", "lower", "upper", "margin", "uncertainty", "white noise"]


def stack_table(results: Sequence[Steerability], ranking: Ranking | None) -> Table:
    if ranking is None:
        return Table(["index", *_COLUMNS], [[str(k), *_cells(r)] for k, r in enumerate(results)])
    rows = [
        [str(k), f"{ranking.probabilities[k]:.3f}", *_cells(result)]
        for k, result in zip(ranking.promising, results, strict=True)
    ]
    return Table(["index", "probability", *_COLUMNS], rows)


def screening_summary(ranking: Ranking, results: Sequence[Steerability]) -> str:
    proven = sum(result.verdict == Verdict.STEERABLE for result in results)
    return (
        f"Proven steerable: {proven:,} of the {len(results):,} promising states. Not examined: "
        f"{len(ranking.order) - len(results):,}, which may or may not be steerable."
    )


def _cells(result: Steerability) -> list[str]:
    return [
        result.verdict,
        numbers.rounded_down(result.lower),
        numbers.rounded_up(result.upper),
        f"{result.margin:.3g}",
        f"{result.uncertainty:.2g}",
        numbers.percentage(result.white_noise),
    ]
