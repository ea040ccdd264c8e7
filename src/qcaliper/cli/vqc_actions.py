"""What the commands of `qcaliper vqc` do."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from qcaliper.cli import output
from qcaliper.cli.vqc import DEFAULT_ROUTE, Columns, Route
from qcaliper.errors import InputError
from qcaliper.io.archive import check_destination
from qcaliper.io.columns import Layout
from qcaliper.io.samples import Samples
from qcaliper.runtime.options import whole_number
from qcaliper.runtime.progress import Progress
from qcaliper.vqc import inputs, scores, simulators, storage
from qcaliper.vqc.classifier import VQC
from qcaliper.vqc.routes import linear_control, make_route


def train(data: Path, out: Path, columns: Columns, route: Route, *, as_json: bool) -> None:
    check_destination(out, storage.FORMAT)
    samples = columns.read(data)
    labels = inputs.labels_of(samples, data)
    model = _pipeline(route, samples.layout, labels).fit(samples.inputs, labels)
    storage.save_model(out, model)
    curve = model[-1].loss_curve_
    if as_json:
        output.print_json(_described(samples) | {"loss": curve.min(), "evaluations": len(curve)})
        return
    _print_reading(samples)
    print(f"Wrote {out}. The loss on these samples is {curve.min():.4g}.")


def cross_validate(
    data: Path, columns: Columns, route: Route, folds: int, *, as_json: bool
) -> None:
    samples = columns.read(data)
    labels, matrix = inputs.labels_of(samples, data), inputs.feature_matrix(samples)
    pipeline, rarest = _pipeline(route, None, labels), scores.rarest_class(labels)
    models = {"VQC": pipeline[-1], "Logistic regression on its angles": linear_control()}
    results: dict[str, list[scores.Scores]] = {name: [] for name in models}
    splits = scores.grouped_folds(labels, scores.duplicate_groups(matrix), folds, route.seed)
    with Progress(enabled=True) as status:
        for done, (seen, held) in enumerate(splits):
            status.counter("Cross-validation", "folds", folds)(done)
            angles = pipeline[:-1].fit_transform(matrix[seen], labels[seen])
            new_angles = pipeline[:-1].transform(matrix[held])
            for name, model in models.items():
                model.fit(angles, labels[seen])
                results[name].append(
                    scores.Scores.of_model(model, new_angles, labels[held], rarest)
                )
    table = {
        name: [scores.Interval.over_folds(column, folds) for column in zip(*rows, strict=True)]
        for name, rows in results.items()
    }
    if as_json:
        own, control = (
            {key: each._asdict() for key, each in zip(scores.Scores._fields, row, strict=True)}
            for row in table.values()
        )
        output.print_json(_described(samples) | own | {"logistic_regression": control})
        return
    _print_reading(samples)
    rows = ([name, *map(str, row)] for name, row in table.items())
    output.print_table(
        [f"{folds} folds, with 95% intervals", *_score_names(len(set(labels)), rarest)], rows
    )


def score(data: Path, path: Path, columns: Columns, route: Route, *, as_json: bool) -> None:
    if route != DEFAULT_ROUTE or columns.label or columns.columns:
        raise InputError("A model has its own route and columns. Leave out either it or them.")
    model = _load(path)
    samples = inputs.samples_for(model, data, columns.labels)
    if samples.labels is None:
        raise InputError(f"{data} has no labels to score against.")
    classes = model.classes_.astype(str)
    if len(unknown := np.setdiff1d(samples.labels, classes)):
        raise InputError(
            f"The model has no class {str(unknown[0])!r}; it has {', '.join(classes)}."
        )
    rarest = scores.least_counted(classes, _classifier(model).class_count_)
    found = scores.Scores.of_model(model, samples.inputs, samples.labels, rarest)
    if as_json:
        output.print_json({k: None if math.isnan(v) else v for k, v in found._asdict().items()})
    else:
        output.print_fields(
            zip(_score_names(len(classes), rarest), (f"{each:.3f}" for each in found), strict=True)
        )


def predict(data: Path, path: Path, *, as_json: bool) -> None:
    model = _load(path)
    classes = model.classes_.astype(str).tolist()
    angles = inputs.samples_for(model, data, None).inputs
    if hasattr(model, "steps") and len(model) > 1:
        angles = model[:-1].transform(angles)
    rows = _classifier(model).predict_proba(angles)
    if as_json:
        output.print_json_list(
            {
                "class": classes[row.argmax()],
                "probabilities": dict(zip(classes, row, strict=True)),
                "angles": own.tolist(),
            }
            for row, own in zip(rows, angles, strict=True)
        )
        return
    lines = (
        [str(k), classes[row.argmax()], *(f"{p:.4f}" for p in row)] for k, row in enumerate(rows)
    )
    output.print_table(["index", "class", *(f"P({name})" for name in classes)], lines)


def export(path: Path) -> None:
    print(_classifier(_load(path)).to_qasm(), end="")


def _pipeline(route: Route, layout: Layout | None, labels: Any) -> Any:
    """A circuit that is too large is refused now, and not after the forest has grown."""
    seed, classes = whole_number(route.seed, "seed", 0, 2**32 - 1), len(np.unique(labels))
    qubits = max(4, classes) if route.qubits is None else whole_number(route.qubits, "qubits", 1)
    pipeline = make_route(
        route.route,
        qubits,
        published=route.published,
        layout=layout,
        random_state=seed,
        workers=route.workers,
    )
    classifier = pipeline[-1]
    classifier.set_params(
        feature_map=route.feature_map or classifier.feature_map,
        reps=route.reps,
        class_weight="balanced" if route.balanced else None,
    )
    circuit, readout = classifier.layout(qubits, classes)
    simulators.check_size(circuit, readout, len(labels))
    return pipeline


def _score_names(classes: int, rarest: Any) -> list[str]:
    accuracy, f1, auc = scores.SCORE_NAMES
    return [accuracy, f"{f1} of {rarest}" if classes == 2 else f"Mean {f1}", auc]


def _load(path: Path) -> Any:
    model = storage.load_model(path)
    if not isinstance(_classifier(model), VQC):
        raise InputError(f"{path} holds stages of a route, but no classifier.")
    return model


def _classifier(model: Any) -> Any:
    return model[-1] if hasattr(model, "steps") else model


def _described(samples: Samples) -> dict[str, Any]:
    classes, counts = np.unique(np.asarray(samples.labels), return_counts=True)
    return {
        "samples": int(counts.sum()),
        "classes": dict(zip(classes.tolist(), counts.tolist(), strict=True)),
        "columns": samples.layout and samples.layout.kinds,
    }


def _print_reading(samples: Samples) -> None:
    read = _described(samples)
    classes = ", ".join(f"{count:,} {name}" for name, count in read["classes"].items())
    columns = f" Columns: {samples.layout}." if samples.layout else ""
    print(f"Read {read['samples']:,} samples: {classes}.{columns}")
