"""How `qcaliper w1` lays out a stack."""

from collections.abc import Callable

from qcaliper.cli.w1_rows import Rows
from qcaliper.report import numbers
from qcaliper.report.content import Table
from qcaliper.report.views.w1 import marginal


def stack_table(rows: Rows, tol: float) -> Table:
    """Its rows are made as they are read, once."""
    columns: dict[str, Callable[..., str]] = {
        "W1": lambda row: numbers.significant(row.value, tol),
        "lower": lambda row: numbers.rounded_down(row.lower, tol),
        "upper": lambda row: numbers.rounded_up(row.upper, tol),
        "trace distance": lambda row: numbers.significant(row.trace_distance),
    }
    for site in range(len(rows.dims)):
        columns[f"site {site}"] = lambda row, k=site: marginal(row.marginal_distances[k], row.upper)
    for side, name in enumerate("AB"):
        if rows.columns["repair_distance"][:, side].max() > numbers.NOTABLE_REPAIR:
            columns[f"repair of {name}"] = lambda row, k=side: f"{row.repair_distance[k]:.2g}"
    if not rows.columns["converged"].all():
        columns["converged"] = lambda row: "yes" if row.converged else "no"
    lines = ([str(k), *(cell(row) for cell in columns.values())] for k, row in enumerate(rows))
    return Table(["index", *columns], lines)
