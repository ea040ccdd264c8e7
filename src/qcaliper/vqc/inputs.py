"""Users' files as the inputs of a route, new or trained."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from qcaliper.errors import InputError
from qcaliper.io.samples import Samples, read_samples, same_spelling
from qcaliper.quantum.types import Array
from qcaliper.vqc.features import TableFeatures


def labels_of(samples: Samples, path: Path) -> Array:
    """Labels that a classifier can be trained on."""
    if samples.labels is None:
        raise InputError(f"{path} has no labels. Give a file with one on each line as --labels.")
    classes, counts = np.unique(samples.labels, return_counts=True)
    if len(classes) < 2:
        raise InputError(f"Training needs two classes or more, but {path} has one.")
    if counts.min() == 1:
        raise InputError(
            f"Only one sample in {path} has the label {str(classes[counts.argmin()])[:40]!r}. If "
            "that is a header, or the wrong column, name the right one as --label."
        )
    return samples.labels


def feature_matrix(samples: Samples) -> Any:
    if samples.layout is None:
        return samples.inputs
    return TableFeatures(samples.layout.kinds).fit_transform(samples.inputs)


def samples_for(model: Any, path: Path, labels: Path | None) -> Samples:
    """With the model's columns, and its spelling of the classes."""
    first = model.steps[0][1] if hasattr(model, "steps") else model
    classes = tuple(map(str, model.classes_))
    if isinstance(first, TableFeatures):
        samples = read_samples(path, labels=labels, like=first.layout._replace(classes=classes))
        if samples.layout is None or samples.layout.used != first.layout.used:
            raise InputError(f"The model needs a table with the columns {first.layout}.")
    else:
        samples = read_samples(path, labels=labels)
        if not sparse.issparse(samples.inputs) or not hasattr(first, "n_features_in_"):
            raise InputError("This model was not trained on a table, so it needs svmlight or .npz.")
        if path.suffix.lower() != ".npz":  # The file's width is only that of its last entry.
            samples.inputs.resize(samples.inputs.shape[0], first.n_features_in_)
        if (width := samples.inputs.shape[1]) != first.n_features_in_:
            raise InputError(
                f"{path} has {width:,} columns; the model has {first.n_features_in_:,}."
            )
    if samples.labels is None:
        return samples
    return samples._replace(labels=same_spelling(samples.labels.tolist(), classes))
