"""The kinds of panel that reports share. They leave Matplotlib's global state alone."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from qcaliper.quantum.types import Array

_BOUNDARY = {"color": "crimson", "linestyle": "--", "linewidth": 1}


def panels(rows: int, columns: int) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(10, 3.8 * rows), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False).flat)
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


def scatter_about_diagonal(
    panel: Axes, x: Array, series: Mapping[str, Array], labels: tuple[str, str]
) -> None:
    for name, y in series.items():
        panel.scatter(x, y, s=10, alpha=0.6, linewidths=0, label=name)
    panel.axline((0, 0), slope=1, label="equal").set(**_BOUNDARY)
    panel.set(xlabel=labels[0], ylabel=labels[1], xlim=(0, None), ylim=(0, None))
    panel.legend(frameon=False)


def ratio_histogram(panel: Axes, series: Mapping[str, Array], label: str) -> None:
    """Ratios of a quantity to its bound, which fails to the right of the line."""
    edges = np.linspace(0, 1.05 * max(1, *map(np.max, series.values())), 43).tolist()
    for name, ratios in series.items():
        panel.hist(ratios, edges, alpha=0.55, label=name)
    panel.axvline(1).set(**_BOUNDARY)
    panel.set(xlabel=label, ylabel="trials")
    panel.legend(frameon=False)


def bracket_bars(
    panel: Axes, groups: Sequence[str], series: Mapping[str, Array], label: str
) -> None:
    """Each series has a (lower, upper) for each group. A bar is solid as far as its lower end."""
    width = 0.8 / len(series)
    for k, (name, brackets) in enumerate(series.items()):
        places = np.arange(len(groups)) + (k - (len(series) - 1) / 2) * width
        panel.bar(places, brackets[:, 1], width, color=f"C{k}", alpha=0.35)
        panel.bar(places, brackets[:, 0], width, color=f"C{k}", label=name)
    panel.set_xticks(range(len(groups)), groups)
    panel.set_ylabel(label)
    panel.legend(frameon=False, ncols=len(series), loc="lower center", bbox_to_anchor=(0.5, 1))


def ranked_bars(panel: Axes, values: Mapping[str, float], label: str, *, log: bool = False) -> None:
    """Horizontal bars, with the first at the top."""
    panel.barh(list(values), list(values.values()), log=log)
    panel.invert_yaxis()
    panel.tick_params(axis="y", labelsize=8)
    panel.set_xlabel(label)
