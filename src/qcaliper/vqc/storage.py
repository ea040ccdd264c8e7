"""A fitted classifier or route as plain arrays and JSON. Loading builds only known stages."""

from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from qcaliper.errors import InputError
from qcaliper.io.archive import Format, read_archive, write_archive
from qcaliper.io.files import PathLike, reading
from qcaliper.quantum.types import Array
from qcaliper.vqc.angles import AngleScaler
from qcaliper.vqc.classifier import VQC
from qcaliper.vqc.components import PrincipalComponents
from qcaliper.vqc.features import DNAFeatures, TableFeatures, TextFeatures
from qcaliper.vqc.forest import ForestFilter
from qcaliper.vqc.forest_stages import GroupedVotes, LeafEmbedding

FORMAT = Format("qcaliper VQC model", 1)

_STAGES = {
    stage.__name__: stage
    for stage in (
        *(Pipeline, TextFeatures, DNAFeatures, TableFeatures, ForestFilter),
        *(GroupedVotes, LeafEmbedding, PrincipalComponents, AngleScaler, VQC),
    )
}


def save_model(path: PathLike, model: Any) -> None:
    """Write a fitted `VQC`, or a pipeline of qcaliper's stages, atomically and without pickle."""
    check_is_fitted(model)
    arrays: dict[str, Array] = {}
    write_archive(Path(path), FORMAT, _encoded(model, arrays), arrays)


def load_model(path: PathLike) -> Any:
    """The model that `save_model` or `qcaliper vqc train` wrote."""
    archive = read_archive(Path(path), FORMAT)
    with reading(Path(path), f"a {FORMAT.name}"):
        return _decoded(archive.content, archive.arrays)


def _encoded(value: Any, arrays: dict[str, Array]) -> Any:
    if isinstance(value, FrozenEstimator):
        return _encoded(value.estimator, arrays)
    if isinstance(value, BaseEstimator):
        if type(value) not in _STAGES.values():
            raise InputError(f"A {type(value).__name__} cannot be saved; {', '.join(_STAGES)} can.")
        fitted = {name: own for name, own in vars(value).items() if _is_fitted_attribute(name)}
        parts = {"options": value.get_params(deep=False), "fitted": fitted}
        return {"stage": type(value).__name__} | {k: _encoded(v, arrays) for k, v in parts.items()}
    if isinstance(value, np.ndarray):
        arrays[name := str(len(arrays))] = (
            np.array(value.tolist()) if value.dtype == object else value
        )
        return {"array": name}
    if isinstance(value, dict):
        return {"pairs": [_encoded(pair, arrays) for pair in value.items()]}
    if isinstance(value, list | tuple):
        return [_encoded(item, arrays) for item in value]
    if isinstance(value, np.random.RandomState):
        return None  # A generator that has been drawn from would not repeat the fit anyway.
    if value is None or isinstance(value, str | int | float | np.generic):
        return value.item() if isinstance(value, np.generic) else value
    raise InputError(f"A {type(value).__name__} cannot be saved in a model.")


def _decoded(entry: Any, arrays: dict[str, Array]) -> Any:
    if isinstance(entry, list):
        return [_decoded(item, arrays) for item in entry]
    if not isinstance(entry, dict):
        return entry
    if "array" in entry:
        return arrays[entry["array"]]
    if "pairs" in entry:
        return dict(_decoded(entry["pairs"], arrays))
    stage = _STAGES[entry["stage"]](**_decoded(entry["options"], arrays))
    fitted = _decoded(entry["fitted"], arrays)
    for name in filter(_is_fitted_attribute, fitted):
        setattr(stage, name, fitted[name])
    if isinstance(stage, Pipeline):
        stage.steps = list(map(tuple, stage.steps))
    if isinstance(stage, ForestFilter) and fitted:
        stage.check()
    return stage


def _is_fitted_attribute(name: str) -> bool:
    return name.endswith("_") and not name.startswith("_")
