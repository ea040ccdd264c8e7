"""The kinds of panel that reports share. They leave Matplotlib's global state alone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from qcaliper.quantum.types import Array

if TYPE_CHECKING:  # Matplotlib is slow to import, and most commands draw nothing.
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_BOUNDARY = {"color": "crimson", "linestyle": "--", "linewidth": 1}


def panels(rows: int, columns: int, figure: Figure | None = None) -> tuple[Figure, list[Axes]]:
    from matplotlib.figure import Figure

    figure = figure or Figure()
    figure.set(size_inches=(10, 3.8 * rows), layout_engine="constrained")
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
    legend_above(panel, columns=2)


def ratio_histogram(panel: Axes, series: Mapping[str, Array], label: str) -> None:
    """Ratios of a quantity to its bound, which fails to the right of the line."""
    edges = np.linspace(0, 1.05 * max(1, *map(np.max, series.values())), 43).tolist()
    for name, ratios in series.items():
        panel.hist(ratios, edges, alpha=0.55, label=name)
    panel.axvline(1).set(**_BOUNDARY)
    panel.set(xlabel=label, ylabel="trials")
    legend_above(panel, columns=1)


def bracket_bars(
    panel: Axes, groups: Sequence[str], series: Mapping[str, Array], label: str
) -> None:
    """Each series has a (lower, upper) for each group. A bar is solid as far as its lower end."""
    width, all_places = _grouped(panel, groups, len(series), label)
    for k, (places, (name, brackets)) in enumerate(zip(all_places, series.items(), strict=True)):
        panel.bar(places, brackets[:, 1], width, color=f"C{k}", alpha=0.35)
        panel.bar(places, brackets[:, 0], width, color=f"C{k}", label=name)
    legend_above(panel)


def grouped_bars(
    panel: Axes, groups: Sequence[str], series: Mapping[str, Array], label: str, marks: str
) -> None:
    """Each series has, for each group, a value, its interval, and a number to mark or NaN."""
    width, all_places = _grouped(panel, groups, len(series), label)
    for places, (name, table) in zip(all_places, series.items(), strict=True):
        errors = np.abs(table[:, 1:3].T - table[:, 0])
        panel.bar(places, table[:, 0], width, yerr=errors, ecolor="dimgray", label=name)
    marked = np.array([table[:, 3] for table in series.values()])
    if not np.isnan(marked).all():
        panel.plot(all_places.ravel(), marked.ravel(), "kD", markersize=4, label=marks)
    legend_above(panel)


def intervals(
    panel: Axes, ends: Mapping[str, tuple[float, float]], label: str, threshold: float | None = None
) -> None:
    """One above the other, each with its numbers. An infinite end runs off the panel."""
    finite = [end for pair in ends.values() for end in (*pair, threshold or 0) if end < np.inf]
    edge = 1.3 * max(finite) or 1
    for k, (low, high) in enumerate(ends.values()):
        panel.plot(
            np.minimum([low, high], 2 * edge),
            [k, k],
            "|-",
            linewidth=4,
            markersize=16,
            solid_capstyle="butt",
            color="C0",
        )
        text = " to ".join(dict.fromkeys(f"{end:.4g}" for end in (low, high)))
        middle = min((low + min(high, edge)) / 2, edge)
        panel.annotate(text, (middle, k), (0, 11), textcoords="offset points", ha="center")
    if threshold is not None:
        panel.axvline(threshold).set(**_BOUNDARY)
    panel.set_yticks(range(len(ends)), list(ends))
    panel.locator_params("x", nbins=4)
    panel.set(xlabel=label, xlim=(0, edge), ylim=(len(ends) - 0.5, -0.7))


def heat_map(panel: Axes, values: Array, title: str, label: str) -> None:
    image = panel.imshow(values, vmin=0)
    panel.set(title=title, xticks=range(values.shape[1]), yticks=range(len(values)))
    panel.figure.colorbar(image, ax=panel, label=label)


def legend_above(panel: Axes, columns: int = 4) -> None:
    panel.legend(frameon=False, ncols=columns, loc="lower center", bbox_to_anchor=(0.5, 1))


def shared_legend(figure: Figure) -> None:
    """The first panel's, for them all."""
    entries = figure.axes[0].get_legend_handles_labels()
    figure.legend(*entries, frameon=False, ncols=4, loc="outside upper center")


def ranked_bars(panel: Axes, values: Mapping[str, float], label: str, *, log: bool = False) -> None:
    """Horizontal bars, with the first at the top."""
    panel.barh(list(values), list(values.values()), log=log)
    panel.invert_yaxis()
    panel.tick_params(axis="y", labelsize=8)
    panel.tick_params(axis="x", which="minor", labelbottom=False)
    panel.set_xlabel(label)


def _grouped(panel: Axes, groups: Sequence[str], count: int, label: str) -> tuple[float, Array]:
    """Label the axes, and find the width of a bar and the places of each series."""
    panel.set_xticks(range(len(groups)), groups)
    panel.set_ylabel(label)
    width = 0.8 / count
    return width, np.arange(len(groups)) + (np.arange(count)[:, None] - (count - 1) / 2) * width
