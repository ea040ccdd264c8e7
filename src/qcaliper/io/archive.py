"""The container of everything that qcaliper saves: plain arrays and a JSON header in a .npz file.

The member `header` is a string of JSON with the format's name, its version and the scalar content.
"""

import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from qcaliper.errors import InputError
from qcaliper.io.files import atomic_writer, check_writable, reading
from qcaliper.quantum.types import Array
from qcaliper.runtime.options import check_bytes


class Format(NamedTuple):
    """A kind of archive, and the version of it that this release writes."""

    name: str
    version: int


class Archive(NamedTuple):
    version: int
    content: Any
    arrays: dict[str, Array]


def write_archive(path: Path, kind: Format, content: Any, arrays: Mapping[str, Array]) -> None:
    """Save atomically. What could not be read back is refused."""
    check_destination(path, kind)
    header = json.dumps({"format": kind.name, "version": kind.version, "content": content})
    members: dict[str, Any] = {"header": np.array(header), **arrays}
    check_bytes(sum(array.nbytes for array in members.values()), f"The {kind.name}")
    with atomic_writer(path) as file:
        np.savez(file, **members)


def read_archive(path: Path, kind: Format) -> Archive:
    """Load an archive of this kind, written by this release or an earlier one."""
    with reading(path, f"a {kind.name}"):
        check_unpacked_size(path)
        with np.load(path, allow_pickle=False) as members:
            header = json.loads(members["header"].item()) if "header" in members else {}
            check_format(header, kind, path)
            arrays = {name: members[name] for name in members if name != "header"}
        return Archive(header["version"], header["content"], arrays)


def check_unpacked_size(path: Path) -> None:
    """Refuse a .npz file that is too large, before any of it is unpacked."""
    with zipfile.ZipFile(path) as members:
        check_bytes(sum(member.file_size for member in members.infolist()), str(path))


def check_format(header: Any, kind: Format, path: Path) -> None:
    if "format" not in header or header["format"] != kind.name:
        raise InputError(f"{path} is not a {kind.name}.")
    if header["version"] not in range(1, kind.version + 1):
        raise InputError(
            f"{path} has format version {header['version']}, and this release reads up to version "
            f"{kind.version}. Upgrade qcaliper."
        )


def check_destination(path: Path, kind: Format) -> None:
    """Refuse a path that cannot be written, or that holds something else."""
    check_writable(path)
    if path.exists() and path.stat().st_size and not _is_archive(path, kind):
        raise InputError(f"{path} exists and is not a {kind.name}, so it will not be replaced.")


def _is_archive(path: Path, kind: Format) -> bool:
    """Whether the file is a zip archive whose header names this kind."""
    if not zipfile.is_zipfile(path):
        return False
    with reading(path, "a .npz file"), np.load(path, allow_pickle=False) as members:
        return "header" in members and kind.name in str(members["header"])
