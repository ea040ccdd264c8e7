"""Making the missing shards of a dataset. Workers only compute; this process alone writes."""

import contextlib
import itertools
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

import filelock

from qcaliper.datasets.store import MANIFEST_NAME, Dataset, open_dataset
from qcaliper.errors import InputError
from qcaliper.io.files import PARTIAL_FILES, PathLike
from qcaliper.quantum.types import Array
from qcaliper.runtime.extras import import_extra
from qcaliper.runtime.options import whole_number
from qcaliper.runtime.progress import Progress
from qcaliper.runtime.threads import thread_pool, worker_count

MAX_ROWS = 10**9

_SHARDS_PER_WORKER = 2  # In flight at once, which bounds the memory.
_HEARTBEAT_SECONDS = 0.2
_CONNECTION_SECONDS = 10


class Recipe(Protocol):
    """What the rows of a dataset are. A shard's rows depend only on this and on its index."""

    @property
    def description(self) -> dict[str, Any]:
        """The settings, as JSON. Runs with different settings are never mixed."""

    @property
    def shard_rows(self) -> int: ...

    def shard(self, index: int) -> dict[str, Array]:
        """Columns of `shard_rows` rows."""


def make_dataset(
    folder: PathLike,
    recipe: Recipe,
    rows: int,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
) -> Dataset:
    """Write labelled rows to a folder, or finish or extend an earlier run with the same recipe.

    The rows are the same for any workers, and a larger `rows` continues a smaller one.

    Args:
        workers: Local threads, or how many of a cluster's to keep busy. By default, all.
        scheduler: The address of a Dask scheduler. Its workers need qcaliper, but no shared disk.
    """
    count = whole_number(rows, "rows", 1, MAX_ROWS)
    wanted = Dataset(Path(folder), recipe.description, count, recipe.shard_rows)
    with (
        _executor(scheduler, workers) as (executor, threads),
        _claimed(wanted) as dataset,
        Progress(enabled=progress) as status,
    ):
        show_count = status.counter("Dataset", "rows", dataset.rows)
        done = dataset.shard_count - sum(1 for _ in dataset.missing_shards())
        missing = dataset.missing_shards()
        running: dict[Future[dict[str, Array]], int] = {}
        while True:
            for index in itertools.islice(missing, _SHARDS_PER_WORKER * threads - len(running)):
                running[executor.submit(recipe.shard, index)] = index
            if not running:
                return wanted
            for future in wait(running, _HEARTBEAT_SECONDS, FIRST_COMPLETED).done:
                dataset.write_shard(running.pop(future), future.result())
                done += 1
            show_count(min(done * dataset.shard_rows, dataset.rows))


@contextlib.contextmanager
def _claimed(wanted: Dataset) -> Iterator[Dataset]:
    """Hold the folder against other runs. A dataset in it must match, and never gets shorter."""
    folder, manifest = wanted.folder, wanted.folder / MANIFEST_NAME
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not manifest.exists() and any(
            not entry.match(".qcaliper-*") for entry in folder.iterdir()
        ):
            raise InputError(f"{folder} is neither empty nor a dataset.")
        lock = filelock.FileLock(folder / ".qcaliper-lock").acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(f"Another run is writing to {folder}.") from None
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from None
    with lock:
        if manifest.exists():
            existing = open_dataset(folder)
            if any(folder.glob("shard-*.npz")):
                _check_same_settings(existing, wanted)
                wanted = replace(wanted, rows=max(wanted.rows, existing.rows))
        for leftover in folder.glob(PARTIAL_FILES):
            leftover.unlink()
        wanted.write_manifest()
        yield wanted


def _check_same_settings(existing: Dataset, wanted: Dataset) -> None:
    old, new = (each.settings | {"shard_rows": each.shard_rows} for each in (existing, wanted))
    changes = [
        f"{name} is {old.get(name)}, not {new[name]}" for name in new if old.get(name) != new[name]
    ]
    if changes:
        raise InputError(
            f"{existing.folder} holds a dataset with other settings: {'; '.join(changes)}. Use "
            "those, or another folder."
        )


@contextlib.contextmanager
def _executor(scheduler: str | None, workers: int | None) -> Iterator[tuple[Executor, int]]:
    """An executor, and the number of its threads."""
    if scheduler is None:
        with thread_pool(worker_count(workers)) as threads:
            yield threads, worker_count(workers)
        return
    distributed = import_extra("distributed", "cluster")
    try:
        client = distributed.Client(scheduler, timeout=_CONNECTION_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {scheduler}: {error}") from None
    with client:
        count = (
            max(sum(client.nthreads().values()), 1) if workers is None else worker_count(workers)
        )
        yield client.get_executor(pure=False), count
