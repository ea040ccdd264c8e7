"""A dataset's folder: a manifest, and shards that each appear only once they are whole."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from qcaliper.errors import InputError
from qcaliper.io.archive import Format, check_format, read_archive, write_archive
from qcaliper.io.files import PathLike, atomic_writer, reading
from qcaliper.quantum.types import Array
from qcaliper.runtime.options import check_bytes, whole_number

MANIFEST_NAME = "manifest.json"
MANIFEST, SHARD = Format("qcaliper dataset", 1), Format("qcaliper dataset shard", 1)


@dataclass(frozen=True)
class Dataset:
    """Labelled rows in a folder, which are read a shard at a time."""

    folder: Path
    settings: dict[str, Any]
    rows: int
    shard_rows: int = field(repr=False)

    def __len__(self) -> int:
        return self.rows

    def shards(self) -> Iterator[dict[str, Array]]:
        """The columns of each shard in turn."""
        if missing := sum(1 for _ in self.missing_shards()):
            raise InputError(
                f"{self.folder} lacks {missing} shards. Run its command again to finish it."
            )
        for index in range(self.shard_count):
            path = self._path(index)
            try:
                shard = read_archive(path, SHARD)
            except InputError as error:
                raise InputError(
                    f"{error} If it is damaged, delete it and resume the run."
                ) from None
            if shard.content != self._header(index):
                raise InputError(f"{path} belongs to another dataset, or to another place in it.")
            wanted = self.rows - index * self.shard_rows
            yield {name: column[:wanted] for name, column in shard.arrays.items()}

    def columns(self, *names: str) -> Sequence[Array]:
        """Whole columns, in memory."""
        pieces = []
        for shard in self.shards():
            if unknown := set(names) - shard.keys():
                raise InputError(
                    f"There is no column {unknown.pop()!r}; there are {', '.join(shard)}."
                )
            pieces.append([shard[name] for name in names])
            check_bytes(self.rows * sum(column[0].nbytes for column in pieces[0]), str(self.folder))
        return [np.concatenate(column) for column in zip(*pieces, strict=True)]

    @property
    def shard_count(self) -> int:
        return math.ceil(self.rows / self.shard_rows)

    def missing_shards(self) -> Iterator[int]:
        return (index for index in range(self.shard_count) if not self._path(index).exists())

    def write_shard(self, index: int, columns: dict[str, Array]) -> None:
        write_archive(self._path(index), SHARD, self._header(index), columns)

    def write_manifest(self) -> None:
        content = {"settings": self.settings, "rows": self.rows, "shard_rows": self.shard_rows}
        manifest = {"format": MANIFEST.name, "version": MANIFEST.version, **content}
        with atomic_writer(self.folder / MANIFEST_NAME) as file:
            file.write(json.dumps(manifest, indent=1).encode())

    def _path(self, index: int) -> Path:
        return self.folder / f"shard-{index:06d}.npz"

    def _header(self, index: int) -> dict[str, Any]:
        return {"settings": self.settings, "index": index}


def open_dataset(folder: PathLike) -> Dataset:
    """The dataset that `make_dataset` or `qcaliper dataset` wrote to a folder."""
    path = Path(folder) / MANIFEST_NAME
    with reading(path, "a dataset's manifest"):
        manifest = json.loads(path.read_bytes())
        check_format(manifest, MANIFEST, path)
        sizes = (
            whole_number(manifest[name], f"{name} in {path}", 1) for name in ("rows", "shard_rows")
        )
        return Dataset(Path(folder), dict(manifest["settings"]), *sizes)
