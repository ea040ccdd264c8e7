"""The paper on predicting W1: its twelve models on its features, with three kinds of label."""

import warnings
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from sklearn import metrics
from sklearn.exceptions import ConvergenceWarning

from qcaliper.datasets.w1_recipe import W1Pairs
from qcaliper.learn.pair_features import FLOOR, PairFeatures
from qcaliper.learn.w1_training import repeats, train_w1_surrogate
from qcaliper.learn.zoo import published_regressors
from qcaliper.quantum.types import Array
from qcaliper.report import figures
from qcaliper.report.content import Report, Section, Table
from qcaliper.studies.trials import Settings
from qcaliper.studies.w1_published import PUBLISHED

_RECIPES: dict[str, dict[str, Any]] = {
    "Haar-pure pairs": {"families": ["pure"], "label": "trace-distance"},
    "Uniform labels": {"families": ["combined"], "label": "trace-distance", "uniform": True},
    "True W1": {"families": ["all"], "label": "w1"},
}
_FULL, _QUICK = ((2, 3, 4), (10_000, 2000, 2000)), ((2,), (420, 100, 100))
_SURROGATE = "W1Surrogate"
_METRICS = {
    "MSE": metrics.mean_squared_error,
    "MAE": metrics.mean_absolute_error,
    "R²": metrics.r2_score,
}
_FEATURES_SHOWN = 20

_METHOD = [
    "The paper's label is the trace distance T, and not W1. It describes uniform labels, but its "
    "tables imply a far smaller variance, MSE/(1 − R²), which fits Haar-random pure pairs. For "
    "those, T = √(1 − Tr ρσ) is a function of one feature. So its models are run on three kinds of "
    "label: T of Haar-pure pairs; T of its combined pairs, spread uniformly; and proven W1 of all "
    "the families of qcaliper's datasets. With W1, a W1Surrogate is trained on the same rows.",
    f"Eigenvalues are floored at {FLOOR:g} inside logarithms, because the relative entropy of pure "
    "states is infinite. Settings that the paper leaves open have their libraries' defaults, and "
    "nothing is tuned. The SVR ignores errors under its default of 0.1. The network alone uses the "
    "validation rows. Test pairs that also occur in training are left out.",
]


class Outcome(NamedTuple):
    label_variance: float
    scores: dict[str, dict[str, float]]
    correlations: dict[str, float]  # The strongest, in modulus.

    @property
    def best(self) -> str:
        return min(PUBLISHED[2], key=lambda name: self.scores[name]["MAE"])


def run(settings: Settings) -> Report:
    sizes, split = _QUICK if settings.quick else _FULL
    findings, sections, summary, data = [], [Section("Method", _METHOD)], {}, {}
    for kind, options in _RECIPES.items():
        for qubits in sizes:
            outcome = _experiment(W1Pairs(qubits, seed=settings.seed, **options), split, settings)
            heading = f"{kind}, {qubits} qubits"
            leaders = [name for name in (outcome.best, _SURROGATE) if name in outcome.scores]
            summary[heading] = {name: outcome.scores[name] for name in leaders}
            data[heading] = outcome._asdict()
            errors = "; ".join(f"{name}, {outcome.scores[name]['MAE']:.2g}" for name in leaders)
            findings.append(f"{heading}. The least mean absolute error: {errors}.")
            sections.append(_table_section(heading, outcome, qubits))
            if qubits == min(3, max(sizes)):
                sections += _figure_sections(heading, outcome)
    described_settings = settings.described() | {"rows": "/".join(map(str, split))}
    return Report("Can a model predict W1?", described_settings, findings, sections, summary, data)


def _experiment(recipe: W1Pairs, split: tuple[int, int, int], settings: Settings) -> Outcome:
    train, validation, test = np.split(np.arange(sum(split)), np.cumsum(split[:2]))
    name = f"{recipe.label}{'-uniform' * recipe.uniform}-{recipe.qubits}"
    with settings.dataset(name, recipe, sum(split)) as dataset:
        rho, sigma, labels = dataset.columns("rho", "sigma", "label")
        differences = (rho - sigma).reshape(len(rho), -1)
        test = test[~repeats(differences[test], differences[train])]
        predictions = {}
        if recipe.label == "w1":
            model, _ = train_w1_surrogate(replace(dataset, rows=len(train)), seed=settings.seed)
            predictions[_SURROGATE] = model.predict(rho[test], sigma[test])
    transformer = PairFeatures()
    features = transformer.fit_transform(np.stack([rho, sigma], axis=1))
    models = published_regressors(settings.seed)

    def predict(name: str) -> Array:
        is_network = name == "Neural Network"
        extras = {"validation": (features[validation], labels[validation])} if is_network else {}
        return models[name].fit(features[train], labels[train], **extras).predict(features[test])

    with warnings.catch_warnings():
        # Some features repeat others, so the penalised fits have no unique solution to settle on.
        warnings.simplefilter("ignore", ConvergenceWarning)
        predictions = (
            dict(zip(models, settings.each(predict, list(models)), strict=True)) | predictions
        )
    scores = {
        name: {key: float(metric(labels[test], predicted)) for key, metric in _METRICS.items()}
        for name, predicted in predictions.items()
    }
    names = transformer.get_feature_names_out()
    return Outcome(
        float(labels.var()), scores, _correlations(features[train], labels[train], names)
    )


def _correlations(features: Array, labels: Array, names: Array) -> dict[str, float]:
    varies = features.std(axis=0) > FLOOR
    centred = features[:, varies] - features[:, varies].mean(axis=0)
    strengths = np.abs(labels @ centred) / (len(labels) * labels.std() * centred.std(axis=0))
    return {names[varies][k]: float(strengths[k]) for k in np.argsort(-strengths)[:_FEATURES_SHOWN]}


def _table_section(heading: str, outcome: Outcome, qubits: int) -> Section:
    header = ["Model", *_METRICS, *(f"Published {name}" for name in _METRICS)]
    rows = [
        [
            name,
            *(f"{value:.5g}" for value in scores.values()),
            *PUBLISHED[qubits].get(name, ("",) * 3),
        ]
        for name, scores in outcome.scores.items()
    ]
    text = f"After the paper's Table {qubits - 1}. Label variance: {outcome.label_variance:.2g}."
    return Section(heading, [text], Table(header, rows))


def _figure_sections(heading: str, outcome: Outcome) -> list[Section]:
    ranking, axes = figures.panels(1, 3)
    ranked = sorted(outcome.scores, key=lambda name: outcome.scores[name]["MSE"])
    for panel, metric in zip(axes, _METRICS, strict=True):
        values = {name: outcome.scores[name][metric] for name in ranked}
        figures.ranked_bars(panel, values, metric, log=metric != "R²")
    correlations, (panel,) = figures.panels(1, 1)
    figures.ranked_bars(panel, outcome.correlations, "|Pearson correlation| with the label")
    remark = (
        "After the paper's Figure 2, where Pauli features lead at 0.85 to 0.95. For an ensemble "
        "that local unitaries keep, no expectation, nor a difference of two, can correlate with "
        "the label."
    )
    return [
        Section(f"{heading}: ranking", ["After the paper's Figure 1."], figure=ranking),
        Section(f"{heading}: features", [remark], figure=correlations),
    ]
