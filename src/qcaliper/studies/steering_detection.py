"""The paper on detecting qutrit steering: its models, and their claims against proofs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from qcaliper.learn.steering_surrogate import SteeringSurrogate
from qcaliper.quantum.types import Array
from qcaliper.report import figures
from qcaliper.report.content import Report, Section, Table
from qcaliper.studies import steering_boundaries as boundaries
from qcaliper.studies import steering_sets as sets
from qcaliper.studies.steering_models import FEATURES, Job, Outcome, evaluate, models_for
from qcaliper.studies.steering_published import ACCURATE, LARGE, PUBLISHED, SOURCES
from qcaliper.studies.trials import Settings


class _Size(NamedTuple):
    numbers_of_settings: Sequence[int]
    per_class: int
    large_per_class: int  # At m = 4.
    per_kind: int  # In the accurate set and the other families.
    angles: boundaries.Angles


_FULL = _Size(
    range(3, 8),
    4000,
    10_000,
    2000,
    boundaries.Angles(np.pi / 12 * np.arange(1, 4), np.pi / 20 * np.arange(1, 10)),
)
_QUICK = _Size((3, 4), 80, 120, 40, boundaries.Angles(np.array([np.pi / 4]), np.array([0.9, 1.0])))

_METHOD = [
    "States are HH†/Tr HH†, with the real and imaginary entries of H uniform on [0, 1). The paper "
    "names no distribution, and with Gaussian entries its procedure detects almost nothing. A "
    "state is labelled steerable once one of 100 random sets of m spin measurements gives a "
    "checked proof. The other label means only that none did.",
    "Features are standardised for the SVM and the network, which stops after 100 of its 1,000 "
    "epochs without a gain on held-out rows. Grids, widths and tree sizes are not published; they "
    "were fixed in advance, and not tuned towards the published numbers. A sixth of each set "
    "tests. Accuracies are in percent, with 95% Wilson intervals for the number of rows.",
]
_SCREENING = (
    "The undetected states are an unscreened sample, each tried with all 100 sets. Once there are "
    "enough of them, only the third of the states with the most negative partial transposes are "
    "tried, each with its 32 likeliest sets. That may raise the accuracies a little, as it leaves "
    "out some barely detectable states. The last column estimates their share, from the steerable "
    "states that were found without the screen."
)
_ACCURATE_LABELS = (
    "After the paper's Tables 1 to 3. The other family is the partially entangled states, with the "
    "paper's labels: steerable above p = 0.4818. That number holds when Bob measures in four "
    "unbiased bases, and proves nothing about unsteerability. Here Alice measures, as everywhere "
    "else in the paper. Of the {total:,} states on the lines of the last figure, {wrong:,} are "
    "proven to have the other label, and {unproven:,} that it calls steerable have no proof. So a "
    "high score there is no merit."
)
_UNTABULATED = {
    "Boosted trees": "The paper says only that no decision tree can classify these features.",
    "VQC": "Not in the paper: qcaliper's classifier, with a qubit for each feature.",
}
_SCORES = ["Cross-validation", "Test", "Other family"]


def run(settings: Settings) -> Report:
    size, seed = _QUICK if settings.quick else _FULL, settings.seed
    rng = np.random.default_rng(seed)
    training, screenings = _random_sets(size, settings)
    random_names = list(training)
    small = [training[name] for name in random_names if name != LARGE]
    training[ACCURATE] = sets.accurate_set(size.per_kind, small, rng)
    isotropic = sets.isotropic_set(size.per_kind, rng)
    partial = sets.partially_entangled_set(size.per_kind, rng)
    lines = np.array([boundaries.isotropic_line(), *size.angles.lines()])

    def train(job: Job) -> Outcome:
        family, own_lines = (
            (partial, lines[1:]) if job.dataset == ACCURATE else (isotropic, lines[:1])
        )
        return evaluate(job, training[job.dataset], family, own_lines, seed)

    kinds = [(model, features) for features in FEATURES for model in models_for(features, seed)]
    jobs = [Job(*kind, dataset) for dataset in training for kind in kinds]
    outcomes = dict(zip(jobs, settings.each(train, jobs), strict=True))
    proven = settings.each(lambda line: boundaries.proven_boundary(line, seed), list(lines))
    line_sections, new_states = _boundary_sections(outcomes, size, lines, proven, seed)

    sections = [
        Section("Method", _METHOD),
        _screening_section(screenings),
        *(_accuracy_section(*kind, random_names, outcomes) for kind in kinds),
        _spread_section(training["m = 3"].states, isotropic.states),
        _accurate_section(kinds, outcomes, proven[1:]),
        *line_sections,
    ]
    accuracies = {", ".join(job): outcome.accuracies for job, outcome in outcomes.items()}
    summary = {
        "test accuracy": {name: scores[1].value for name, scores in accuracies.items()},
        "new steerable states": new_states,
    }
    data = {"accuracies": accuracies, "screening": screenings, "boundaries": proven}
    findings = [_range_finding(*kind, random_names, outcomes) for kind in kinds]
    findings += [
        f"New steerable states, {family}, {model}: "
        + ", ".join(f"{count:,} {outcome}" for outcome, count in counts.items())
        + "."
        for family, by_model in new_states.items()
        for model, counts in by_model.items()
    ]
    described = settings.described() | {"states of each class": size.per_class}
    return Report(
        "Can a model detect qutrit steering?", described, findings, sections, summary, data
    )


def _random_sets(
    size: _Size, settings: Settings
) -> tuple[dict[str, sets.Labelled], dict[str, sets.Screening]]:
    """The large set for m = 4 continues the small one."""
    training, screenings = {}, {}
    for m in size.numbers_of_settings:
        sizes = {f"m = {m}": size.per_class} | ({LARGE: size.large_per_class} if m == 4 else {})
        for name, per_class in sizes.items():
            training[name], screenings[name] = sets.random_set(m, per_class, settings)
    return training, screenings


def _range_finding(
    model: str, features: str, datasets: Sequence[str], outcomes: Mapping[Job, Outcome]
) -> str:
    ours = [outcomes[Job(model, features, name)].accuracies[1].value for name in datasets]
    theirs = [
        row[1] for name, row in PUBLISHED.get((model, features), {}).items() if name in datasets
    ]
    beside = f"; published, {min(theirs)} to {max(theirs)}%" if theirs else ""
    return f"{model} on {features}, random states: {min(ours):.1f} to {max(ours):.1f}%{beside}."


def _screening_section(screenings: Mapping[str, sets.Screening]) -> Section:
    header = ["Set", "States of each class", "Steerable, found with the screen", "It would drop"]
    rows = [
        [name, s.screened + s.unscreened, s.screened, f"{s.would_drop} of {s.unscreened}"]
        for name, s in screenings.items()
    ]
    return Section("Screening", [_SCREENING], Table(header, rows))


def _published(job: Job) -> list[float]:
    numbers = PUBLISHED.get((job.model, job.features), {}).get(job.dataset, ())
    return [*numbers, np.nan, np.nan, np.nan][:3]


def _table(labelled_jobs: Mapping[str, Job], outcomes: Mapping[Job, Outcome]) -> Table:
    header = ["", *(name for score in _SCORES for name in (score, "Published"))]
    rows = []
    for name, job in labelled_jobs.items():
        pairs = zip(outcomes[job].accuracies, _published(job), strict=True)
        rows.append([name, *(c for a, b in pairs for c in (str(a), "" if np.isnan(b) else b))])
    return Table(header, rows)


def _accuracy_section(
    model: str, features: str, datasets: Sequence[str], outcomes: Mapping[Job, Outcome]
) -> Section:
    jobs = {name: Job(model, features, name) for name in datasets}
    series = {
        score: np.array(
            [[*outcomes[job].accuracies[k], _published(job)[k]] for job in jobs.values()]
        )
        for k, score in enumerate([*_SCORES[:2], "Isotropic"])
    }
    figure, (panel,) = figures.panels(1, 1)
    figures.grouped_bars(panel, datasets, series, "accuracy (%)", "Published")
    panel.set_ylim(40, 100)
    source = SOURCES.get((model, features))
    text = f"After the paper's {source}." if source else _UNTABULATED[model]
    paragraph = f"{text} The other family is the isotropic states."
    return Section(f"{model} on {features}", [paragraph], _table(jobs, outcomes), figure)


def _spread_section(random: Array, isotropic: Array) -> Section:
    figure, axes = figures.panels(1, 2)
    titles = ["Random states, m = 3", "Isotropic states"]
    for panel, states, title in zip(axes, [random, isotropic], titles, strict=True):
        spreads = np.tril(states.real.std(axis=0)) + np.triu(states.imag.std(axis=0), 1)
        figures.heat_map(panel, spreads, title, "standard deviation")
    text = (
        "After the paper's Figure 2: real parts on and below the diagonal, imaginary parts above. "
        "Isotropic states lie far outside the random ones, so a model of F1 can only extrapolate."
    )
    return Section("The spread of F1", [text], figure=figure)


def _accurate_section(
    kinds: Sequence[tuple[str, str]],
    outcomes: Mapping[Job, Outcome],
    proven: Sequence[boundaries.Boundary],
) -> Section:
    cut = int(np.searchsorted(boundaries.WEIGHTS, sets.FOUR_BASES_THRESHOLD))
    wrong = sum(max(low - cut, 0) + max(cut - high, 0) for low, high, _ in proven)
    unproven = sum(max(high - cut, 0) for _, high, _ in proven)
    text = _ACCURATE_LABELS.format(
        wrong=wrong, unproven=unproven, total=len(proven) * len(boundaries.WEIGHTS)
    )
    jobs = {f"{model} on {features}": Job(model, features, ACCURATE) for model, features in kinds}
    return Section("Accurate labels", [text], _table(jobs, outcomes))


def _boundary_sections(
    outcomes: Mapping[Job, Outcome],
    size: _Size,
    lines: Array,
    proven: Sequence[boundaries.Boundary],
    seed: int,
) -> tuple[list[Section], dict[str, dict[str, dict[str, int]]]]:
    names = {m: LARGE if m == 4 else f"m = {m}" for m in size.numbers_of_settings}
    on_isotropic = {
        model: {m: outcomes[Job(model, "F2", name)].on_lines[0] for m, name in names.items()}
        for model in models_for("F2", seed)
    }
    on_partial = {
        model: outcomes[Job(model, "F1", ACCURATE)].on_lines for model in models_for("F1", seed)
    }
    surrogate = SteeringSurrogate.pretrained()
    on_partial["SteeringSurrogate"] = np.array([surrogate.predict(line) for line in lines[1:]])
    first, isotropic = boundaries.isotropic_section(on_isotropic, proven[0], seed)
    second, partial = boundaries.partially_entangled_section(on_partial, size.angles, proven[1:])
    return [first, second], {"isotropic": isotropic, "partially entangled": partial}
