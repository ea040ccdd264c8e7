"""Saving and loading certificates. `docs/formats.md` describes the file."""

import dataclasses
import math
import operator
import typing
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from qcaliper.errors import InputError
from qcaliper.io.archive import Format, check_destination, read_archive, write_archive
from qcaliper.io.files import PathLike, reading
from qcaliper.quantum.dims import as_dims
from qcaliper.quantum.types import Array
from qcaliper.steering.certificate import (
    RobustnessCertificate,
    VisibilityCertificate,
    WeightCertificate,
)
from qcaliper.steering.states.certificate import SteeringCertificate
from qcaliper.steering.states.models import Decomposition, QubitCriterion
from qcaliper.steering.states.witnesses import Inequality, Twirling
from qcaliper.wasserstein.certificate import LipschitzCertificate, W1Certificate
from qcaliper.wasserstein.gates.certificate import GateCertificate
from qcaliper.wasserstein.gates.covers import NormBound, Splitting

FORMAT = Format("qcaliper certificate", 1)

Certificate: TypeAlias = (
    W1Certificate
    | LipschitzCertificate
    | GateCertificate
    | VisibilityCertificate
    | WeightCertificate
    | RobustnessCertificate
    | SteeringCertificate
)

_KINDS: dict[str, type[Any]] = {
    "w1": W1Certificate,
    "lipschitz": LipschitzCertificate,
    "gate": GateCertificate,
    "visibility": VisibilityCertificate,
    "weight": WeightCertificate,
    "robustness": RobustnessCertificate,
    "steering": SteeringCertificate,
    # These occur only inside the above.
    "splitting": Splitting,
    "norm-bound": NormBound,
    "inequality": Inequality,
    "twirling": Twirling,
    "decomposition": Decomposition,
    "qubit-criterion": QubitCriterion,
}


def save_certificates(path: PathLike, results: Certificate | Iterable[Certificate]) -> None:
    """Write the claims and proofs of one result or several to a file, atomically."""
    listed = results if isinstance(results, Iterable) else [results]
    arrays: dict[str, Array] = {}
    entries = []
    for index, result in enumerate(listed):
        if not isinstance(result, Certificate):
            raise InputError(f"A {type(result).__name__} carries no proofs to save.")
        entries.append(_encode(result, str(index), arrays))
    if not entries:
        raise InputError("There are no results to save.")
    write_archive(Path(path), FORMAT, entries, arrays)


def check_certificate_path(path: Path) -> None:
    """Fail now, and not after the work, if certificates could not be saved there."""
    check_destination(path, FORMAT)


def load_certificates(path: PathLike) -> list[Certificate]:
    """The certificates in a file. Nothing is proven until their `verify()` has passed."""
    archive = read_archive(Path(path), FORMAT)
    with reading(Path(path), f"a {FORMAT.name}"):
        if not archive.content:
            raise InputError(f"{path} holds no certificates.")
        entries = enumerate(archive.content)
        return [_decode(entry, Certificate, str(index), archive.arrays) for index, entry in entries]


def kind_of(certificate: object) -> str:
    """The name under which a certificate is stored."""
    return next(name for name, kind in _KINDS.items() if isinstance(certificate, kind))


def _encode(value: Any, name: str, arrays: dict[str, Array]) -> Any:
    """The value as JSON. The arrays within it go into `arrays`, under their paths."""
    if isinstance(value, tuple):
        return [_encode(item, f"{name}/{index}", arrays) for index, item in enumerate(value)]
    if not dataclasses.is_dataclass(value):
        return "inf" if value == math.inf else value
    entry: dict[str, Any] = {"kind": kind_of(value)}
    for field in dataclasses.fields(_KINDS[entry["kind"]]):
        content, path = getattr(value, field.name), f"{name}/{field.name}"
        if isinstance(content, np.ndarray):
            arrays[path] = content
        else:
            entry[field.name] = _encode(content, path, arrays)
    return entry


def _decode(stored: Any, declared: Any, name: str, arrays: dict[str, Array]) -> Any:
    """The value of the declared type."""
    options = typing.get_args(declared)
    if typing.get_origin(declared) is tuple:
        return tuple(
            _decode(item, options[0], f"{name}/{k}", arrays) for k, item in enumerate(stored)
        )
    if not options:
        return operator.index(stored) if declared is int else declared(stored)
    if stored is None and type(None) in options:
        return None
    if (kind := _KINDS.get(stored["kind"])) not in options:
        raise InputError(f"The kind of proof {stored['kind']!r} is unknown. Upgrade qcaliper.")
    return _decode_fields(stored, kind, name, arrays)


def _decode_fields(stored: dict[str, Any], kind: Any, name: str, arrays: dict[str, Array]) -> Any:
    fields: dict[str, Any] = {}
    for field, declared in typing.get_type_hints(kind).items():
        if declared == Array:  # In double precision, so that the checks are made in it.
            fields[field] = arrays[f"{name}/{field}"].astype(complex, casting="safe", copy=False)
        elif field == "dims":
            fields[field] = as_dims(stored[field])
        else:
            fields[field] = _decode(stored[field], declared, f"{name}/{field}", arrays)
    return kind(**fields)
