"""Saving and loading certificates. `docs/formats.md` describes the file."""

import dataclasses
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
from qcaliper.wasserstein.certificate import LipschitzCertificate, W1Certificate

FORMAT = Format("qcaliper certificate", 1)

Certificate: TypeAlias = W1Certificate | LipschitzCertificate

_KINDS: dict[str, type[Any]] = {"w1": W1Certificate, "lipschitz": LipschitzCertificate}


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
        return [_decode(entry, str(i), archive.arrays) for i, entry in enumerate(archive.content)]


def kind_of(certificate: Certificate) -> str:
    """The name under which a certificate is stored."""
    for name, kind in _KINDS.items():
        if isinstance(certificate, kind):
            return name
    raise InputError(f"A {type(certificate).__name__} carries no proofs to save.")


def _encode(certificate: Certificate, prefix: str, arrays: dict[str, Array]) -> dict[str, Any]:
    entry: dict[str, Any] = {"kind": kind_of(certificate)}
    for field in dataclasses.fields(_KINDS[entry["kind"]]):
        value = getattr(certificate, field.name)
        if isinstance(value, np.ndarray):
            arrays[f"{prefix}/{field.name}"] = value
        else:
            entry[field.name] = value
    return entry


def _decode(entry: dict[str, Any], prefix: str, arrays: dict[str, Array]) -> Certificate:
    if entry["kind"] not in _KINDS:
        raise InputError(
            f"Certificates of the kind {entry['kind']!r} are unknown. Upgrade qcaliper."
        )
    kind = _KINDS[entry["kind"]]
    fields: dict[str, Any] = {}
    for name, declared in typing.get_type_hints(kind).items():
        if declared == Array:  # In double precision, so that the checks are made in it.
            fields[name] = arrays[f"{prefix}/{name}"].astype(complex, casting="safe", copy=False)
        else:
            fields[name] = (as_dims if declared == Dims else declared)(entry[name])
    return kind(**fields)
