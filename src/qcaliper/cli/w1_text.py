"""How `qcaliper w1` lays out its numbers."""

from collections.abc import Callable

from qcaliper.cli import output
from qcaliper.cli.w1_rows import Row, Rows


def print_pair(row: Row, tol: float) -> None:
    remark = "" if row.converged else ", not converged"
    fields = [
        ("W1", output.significant(row.value, tol) + remark),
        ("Proven bracket", output.bracket(row.lower, row.upper, tol)),
        ("Trace distance", output.significant(row.trace_distance)),
    ]
    for site, distance in enumerate(row.marginal_distances):
        fields.append((f"Marginal, site {site}", _marginal(distance, row)))
    for name, moved in zip("AB", row.repair_distance, strict=True):
        if moved > output.NOTABLE_REPAIR:
            fields.append((f"Repair of {name}", f"moved by {moved:.3g} in trace distance"))
    output.print_fields(fields)


def print_stack(rows: Rows, tol: float) -> None:
    columns: dict[str, Callable[..., str]] = {
        "W1": lambda row: output.significant(row.value, tol),
        "lower": lambda row: output.rounded_down(row.lower, tol),
        "upper": lambda row: output.rounded_up(row.upper, tol),
        "trace distance": lambda row: output.significant(row.trace_distance),
    }
    for site in range(len(rows.dims)):
        columns[f"site {site}"] = lambda row, k=site: _marginal(row.marginal_distances[k], row)
    for side, name in enumerate("AB"):
        if rows.columns["repair_distance"][:, side].max() > output.NOTABLE_REPAIR:
            columns[f"repair of {name}"] = lambda row, k=side: f"{row.repair_distance[k]:.2g}"
    if not rows.columns["converged"].all():
        columns["converged"] = lambda row: "yes" if row.converged else "no"
    lines = ([str(k), *(cell(row) for cell in columns.values())] for k, row in enumerate(rows))
    output.print_table(["index", *columns], lines)


def _marginal(distance: float, row: Row) -> str:
    return f"{distance:#.4g}" if distance > 1e-12 * row.upper else "0"
