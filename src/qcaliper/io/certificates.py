"""Saving and loading certificates. `docs/formats.md` describes the file."""

import dataclasses
import math
import typing
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from qcaliper.errors import InputError
from qcaliper.io.archive import Format, check_destination, read_archive, write_archive
from qcaliper.io.files import PathLike, reading
from qcaliper.quantum.dims import as_dims
from qcaliper.quantum.types import Array, Dims
from qcaliper.steering.certificate import (
    RobustnessCertificate,
    VisibilityCertificate,
    WeightCertificate,
)
from qcaliper.steering.states.certificate import SteeringCertificate
from qcaliper.steering.states.models import Decomposition, QubitCriterion
from qcaliper.steering.states.witnesses import Inequality, Twirling
from qcaliper.wasserstein.certificate import LipschitzCertificate, W1Certificate

FORMAT = Format("qcaliper certificate", 1)

Certificate: TypeAlias = (
    W1Certificate
    | LipschitzCertificate
    | VisibilityCertificate
    | WeightCertificate
    | RobustnessCertificate
    | SteeringCertificate
)

_KINDS: dict[str, type[Any]] = {
    "w1": W1Certificate,
    "lipschitz": LipschitzCertificate,
    "visibility": VisibilityCertificate,
    "weight": WeightCertificate,
    "robustness": RobustnessCertificate,
    "steering": SteeringCertificate,
    # These occur only inside the above.
    "inequality": Inequality,
    "twirling": Twirling,
    "decomposition": Decomposition,
    "qubit-criterion": QubitCriterion,
}


def save_certificates(path: PathLike, results: Certificate | Iterable[Certificate]) -> None:
    """Write the claims and proofs of one result or several to a file, atomically."""
    listed = results if isinstance(results, Iterable) else [results]
    arrays: dict[str, Array] = {}
    entries = [_encode(result, str(index), arrays) for index, result in enumerate(listed)]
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
    for name, kind in _KINDS.items():
        if isinstance(certificate, kind):
            return name
    raise InputError(f"A {type(certificate).__name__} carries no proofs to save.")


def _encode(certificate: object, prefix: str, arrays: dict[str, Array]) -> dict[str, Any]:
    entry: dict[str, Any] = {"kind": kind_of(certificate)}
    for field in dataclasses.fields(_KINDS[entry["kind"]]):
        value, name = getattr(certificate, field.name), f"{prefix}/{field.name}"
        if isinstance(value, np.ndarray):
            arrays[name] = value
        elif dataclasses.is_dataclass(value):
            entry[field.name] = _encode(value, name, arrays)
        else:
            entry[field.name] = "inf" if value == math.inf else value
    return entry


def _decode(entry: dict[str, Any], allowed: Any, prefix: str, arrays: dict[str, Array]) -> Any:
    kind = _KINDS.get(entry["kind"])
    if kind is None or kind not in typing.get_args(allowed):
        raise InputError(f"The kind of proof {entry['kind']!r} is unknown. Upgrade qcaliper.")
    fields: dict[str, Any] = {}
    for name, declared in typing.get_type_hints(kind).items():
        if declared == Array:  # In double precision, so that the checks are made in it.
            fields[name] = arrays[f"{prefix}/{name}"].astype(complex, casting="safe", copy=False)
        elif type(None) in typing.get_args(declared):
            is_absent = entry[name] is None
            fields[name] = (
                None if is_absent else _decode(entry[name], declared, f"{prefix}/{name}", arrays)
            )
        else:
            fields[name] = (as_dims if declared == Dims else declared)(entry[name])
    return kind(**fields)
