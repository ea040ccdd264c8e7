"""How `qcaliper gate` lays out its results."""

from typing import Any

import numpy as np

from qcaliper.cli import output
from qcaliper.quantum.types import Array, Dims
from qcaliper.wasserstein.distance import W1Result
from qcaliper.wasserstein.gates.distance import GateResult

_AMPLITUDES_SHOWN = 8
_VISIBLE = 5e-5


def record(result: GateResult, choi: W1Result | None) -> dict[str, Any]:
    names = ["lower", "upper", "value", "converged", "dims", "repair_distance"]
    fields = {name: getattr(result, name) for name in names}
    fields |= {f"error_rate_{end}": fields[end] / len(result.dims) for end in ("lower", "upper")}
    if choi is not None:
        fields |= {
            f"choi_{name}": getattr(choi, name)
            for name in ("lower", "upper", "converged", "trace_distance")
        }
    return fields


def print_result(result: GateResult, choi: W1Result | None, tol: float) -> None:
    sites = len(result.dims)
    fields = [
        ("Worst-case W1", _interval(result, tol)),
        ("Error rate", output.bracket(result.lower / sites, result.upper / sites, tol)),
    ]
    if choi is not None:
        fields.append(("Choi states, W1", _interval(choi, tol)))
        fields.append(("Choi states, trace distance", output.significant(choi.trace_distance)))
    for name, moved in zip(["IDEAL", "ACTUAL"], result.repair_distance, strict=True):
        if moved > output.NOTABLE_REPAIR:
            fields.append((f"Repair of {name}", f"moved by {moved:.3g}"))
    if result.lower > 0:
        lines = _ket_lines(result.state, result.dims)
        fields += [("Worst input found", lines[0]), *(("", line) for line in lines[1:])]
    output.print_fields(fields)


def _interval(result: GateResult | W1Result, tol: float) -> str:
    remark = "" if result.converged else ", not closed"
    return output.bracket(result.lower, result.upper, tol) + remark


def _ket_lines(ket: Array, dims: Dims) -> list[str]:
    """The largest amplitudes, in the order of the basis."""
    visible = np.flatnonzero(np.abs(ket) > _VISIBLE)
    shown = np.sort(visible[np.argsort(-np.abs(ket[visible]))[:_AMPLITUDES_SHOWN]])
    separator, ket = "," if max(dims) > 10 else "", output.without_global_phase(ket)
    labels = (separator.join(map(str, np.unravel_index(index, dims))) for index in shown)
    lines = [
        f"|{label}> {output.complex_number(ket[k])}" for label, k in zip(labels, shown, strict=True)
    ]
    left = len(visible) - len(shown)
    return lines + ([f"and {left} smaller amplitudes, which --save keeps"] if left else [])
