"""W1 between two states."""

from typing import Any

from qcaliper.report import figures, numbers
from qcaliper.report.content import Section
from qcaliper.report.views.observables import leading_terms, terms_section
from qcaliper.wasserstein.distance import W1Result


def title(result: W1Result) -> str:
    return "W1 between two states"


def fields(result: Any, tol: float = 1e-6) -> list[tuple[str, str]]:
    """Of a `W1Result`, or of anything with its scalar fields."""
    remark = "" if result.converged else ", not converged"
    listed = [
        ("W1", numbers.significant(result.value, tol) + remark),
        ("Proven bracket", numbers.bracket(result.lower, result.upper, tol)),
        ("Trace distance", numbers.significant(result.trace_distance)),
    ]
    return (
        listed
        + site_fields(result)
        + numbers.repairs(dict(zip("AB", result.repair_distance, strict=True)))
    )


def site_fields(result: Any) -> list[tuple[str, str]]:
    distances = enumerate(result.marginal_distances)
    return [(f"Marginal, site {k}", marginal(distance, result.upper)) for k, distance in distances]


def marginal(distance: float, upper: float) -> str:
    return f"{distance:#.4g}" if distance > 1e-12 * upper else "0"


def details(result: W1Result) -> list[Section]:
    remark = (
        "Its Lipschitz constant is at most 1, and its two expectations differ by the lower end."
    )
    return [terms_section(result.observable, result.dims, remark)]


def draw(result: W1Result, figure: Any) -> Any:
    ends = {"W1": (result.lower, result.upper), "Trace distance": (result.trace_distance,) * 2}
    return draw_with(ends, result, result.observable, figure)


def draw_with(ends: dict[str, Any], states: W1Result, observable: Any, figure: Any) -> Any:
    figure, (bracket, sites, terms) = figures.panels(1, 3, figure)
    figures.intervals(bracket, ends, "distance")
    distances = {f"site {k}": each for k, each in enumerate(states.marginal_distances.round(12))}
    figures.ranked_bars(sites, distances, "marginal trace distance")
    sites.set_xlim(0, max(1.05 * max(distances.values()), states.upper / len(distances)) or 1)
    figures.ranked_bars(terms, leading_terms(observable, states.dims), "term of the observable")
    return figure
