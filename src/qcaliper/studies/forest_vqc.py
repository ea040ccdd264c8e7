"""The forest-compressed VQC: its three routes by qubit count, beside classical controls."""

import collections
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from qcaliper.io.columns import DNA, LABEL, Layout
from qcaliper.io.samples import Samples
from qcaliper.quantum.types import Array
from qcaliper.report import figures
from qcaliper.report.content import Report, Section, Table
from qcaliper.studies.trials import Settings
from qcaliper.studies.vqc_folds import (
    DEFAULTS,
    LINEAR,
    NO_ROUTE,
    PUBLISHED,
    Key,
    Plan,
    Result,
    Split,
    run_fold,
)
from qcaliper.vqc.inputs import feature_matrix, labels_of
from qcaliper.vqc.routes import ROUTES
from qcaliper.vqc.scores import SCORE_NAMES, Interval, duplicate_groups, grouped_folds, rarest_class

_FOLDS = 3
_FULL, _QUICK = (Plan((2, 4, 8), (1, 2, 3)), 3, 3000), (Plan((2, 4), (1,)), 1, 300)
_MOTIFS = ["GGTATAAAAGGC", "ACCAATCAGCGT", "TGGGGCGGGGCC"]
_CARRIER_SHARE, _MUTATION_RATE, _LENGTHS = 0.3, 0.04, (30, 50)

_METHOD = [
    "Folds are stratified, and samples with the same features stay on one side. Every stage is "
    "fitted on the training rows alone. A quarter of those choose the feature map and the "
    "repetitions, for each route, qubit count and protocol. Each seed draws new folds, forests and "
    "first weights. The two forest routes share one forest, with 30 trees for each qubit of the "
    "widest circuit.",
    "The published protocol is min-max scaling, COBYLA with 500 evaluations, and qubit 0 as the "
    "class; its PCA standardises the columns. The defaults clip 1% of the values at each end, use "
    "L-BFGS and a trained softmax of every qubit's ⟨Z⟩, and weight counts by TF-IDF for PCA. "
    "Logistic regression sees the same angles as the default VQC. The controls are not tuned, "
    "which favours the circuit.",
    "With two classes F1 is the rarer one's; with more, F1 and AUC are means over the classes. "
    "Intervals are at 95% over all folds and seeds, with Nadeau and Bengio's correction. Seconds "
    "are for one fit and its test on one thread, without the validation.",
]


def run(settings: Settings) -> Report:
    plan, seeds, rows = _QUICK if settings.quick else _FULL
    source, samples = settings.samples or ("synthetic DNA", _built_in(rows, settings.seed))
    labels, matrix = labels_of(samples, Path(source)), feature_matrix(samples)
    plan = plan._replace(
        qubit_counts=_feasible(plan.qubit_counts, len(set(labels)), matrix.shape[1])
    )
    groups = duplicate_groups(matrix)
    jobs = [
        (seed, *fold)
        for seed in np.random.SeedSequence(settings.seed).generate_state(seeds).tolist()
        for fold in grouped_folds(labels, groups, _FOLDS, seed)
    ]

    def one_fold(job: tuple[int, Array, Array]) -> dict[Key, Result]:
        seed, seen, held = job
        return run_fold(
            Split.of(matrix, labels, seen, held, rarest_class(labels)), groups[seen], plan, seed
        )

    folds = settings.each(one_fold, jobs)
    results = {key: [fold[key] for fold in folds] for key in folds[0]}
    intervals = {key: _intervals(own) for key, own in results.items()}
    sections = [
        Section("Method", _METHOD),
        _figure_section(intervals, plan.qubit_counts),
        Section("All results", [], _table(results, intervals)),
    ]
    described = settings.described() | {"data": source, "samples": len(labels)}
    described |= {"columns": matrix.shape[1], "folds": _FOLDS, "seeds": seeds}
    summary = {_title(key): own[1]._asdict() for key, own in intervals.items()}
    data = {_title(key): [each._asdict() for each in own] for key, own in results.items()}
    title = "Does a forest make wide data fit a quantum classifier?"
    return Report(title, described, _findings(results, intervals), sections, summary, data)


def _feasible(qubit_counts: Sequence[int], classes: int, columns: int) -> list[int]:
    """Votes need a qubit for all classes but one, and PCA a column for each qubit."""
    return [count for count in qubit_counts if classes - 1 <= count <= columns] or [classes - 1]


def _built_in(rows: int, seed: int) -> Samples:
    """Random DNA. The carriers have one of a few motifs somewhere, with mutations."""
    rng, bases = np.random.default_rng(seed), list("ACGT")
    is_carrier, sequences = rng.random(rows) < _CARRIER_SHARE, []
    for carries in is_carrier:
        letters = rng.choice(bases, rng.integers(*_LENGTHS))
        if carries:
            motif = np.array(list(rng.choice(_MOTIFS)))
            start = rng.integers(len(letters) - len(motif))
            place = letters[start : start + len(motif)]
            np.copyto(place, motif, where=rng.random(len(motif)) > _MUTATION_RATE)
        sequences.append(["".join(letters)])
    labels = np.where(is_carrier, "carrier", "other")
    return Samples(np.array(sequences, object), labels, Layout((DNA, LABEL)))


def _intervals(results: Sequence[Result]) -> list[Interval]:
    columns = zip(*(result.scores for result in results), strict=True)
    return [Interval.over_folds(column, _FOLDS) for column in columns]


def _title(key: Key) -> str:
    return key.model if key.route == NO_ROUTE else f"{key.route}, {key.qubits} qubits, {key.model}"


def _findings(
    results: Mapping[Key, Sequence[Result]], intervals: Mapping[Key, Sequence[Interval]]
) -> list[str]:
    def best(keys: Sequence[Key]) -> Key:
        return max(keys, key=lambda key: intervals[key][1].mean)

    findings = []
    for route in ROUTES:
        key = best([key for key in results if key.route == route and key.model == DEFAULTS])
        f1 = [intervals[key._replace(model=name)][1] for name in (DEFAULTS, PUBLISHED, LINEAR)]
        findings.append(
            f"F1 of {route}, at its best {key.qubits} qubits: {f1[0]}; by the published protocol, "
            f"{f1[1]}; by logistic regression, {f1[2]}."
        )
    is_quantum = {key: key.model in {DEFAULTS, PUBLISHED} for key in results}
    quantum, classical = (
        best([key for key in results if is_quantum[key] == wanted]) for wanted in (True, False)
    )
    pairs = zip(results[quantum], results[classical], strict=True)
    lead = Interval.over_folds([a.scores.f1 - b.scores.f1 for a, b in pairs], _FOLDS)
    conclusion = (
        "That leads these controls, but the circuit is simulated cheaply: it is no quantum "
        "advantage."
        if lead.mean > lead.half_width
        else "The controls show no advantage for the circuit."
    )
    comparison = (
        f"The best circuit ({_title(quantum)}) minus the best control ({_title(classical)})"
    )
    return [*findings, f"{comparison}, in F1: {lead}. {conclusion}"]


def _table(
    results: Mapping[Key, Sequence[Result]], intervals: Mapping[Key, Sequence[Interval]]
) -> Table:
    header = ["Route", "Qubits", "Model", *SCORE_NAMES, "Most chosen", "Forest, s"]
    rows = []
    for key, own in results.items():
        ((chosen, _),) = collections.Counter(result.chosen for result in own).most_common(1)
        seconds = np.mean([result.seconds for result in own], axis=0)
        cells = [key.route, key.qubits or "", key.model, *map(str, intervals[key]), chosen]
        rows.append(cells + [f"{each:.2f}" if each else "" for each in seconds])
    return Table([*header, "Reduction, s", "Classifier, s"], rows)


def _figure_section(intervals: Mapping[Key, Sequence[Interval]], counts: Sequence[int]) -> Section:
    figure, axes = figures.panels(1, len(ROUTES))
    control = max(own[1].mean for key, own in intervals.items() if key.route == NO_ROUTE)
    for panel, route in zip(axes, ROUTES, strict=True):
        for k, model in enumerate([DEFAULTS, PUBLISHED, LINEAR]):
            means, widths = np.transpose([intervals[Key(route, n, model)][1] for n in counts])
            places = np.arange(len(counts)) + 0.08 * (k - 1)
            panel.errorbar(places, means, widths, marker="o", capsize=2, label=model)
        panel.axhline(control, color="gray", linestyle="--", label="Best control with no route")
        panel.set(title=route, xlabel="qubits", ylabel="F1", ylim=(-0.02, 1.02))
        panel.set_xticks(range(len(counts)), list(map(str, counts)))
    figures.shared_legend(figure)
    return Section("F1 by route and qubit count", [], figure=figure)
