"""Several datasets as one body of training rows."""

from collections.abc import Iterator, Sequence
from typing import Any

from qcaliper.datasets.store import Dataset
from qcaliper.errors import InputError
from qcaliper.quantum.types import Array
from qcaliper.runtime.progress import Progress


def common_setting(datasets: Sequence[Dataset], label: str, name: str) -> Any:
    """The value of a setting that must agree, in datasets that must have this kind of label."""
    for k, dataset in enumerate(datasets):
        if not isinstance(dataset, Dataset):
            raise InputError(f"Training takes datasets from qc.open_dataset; got {dataset!r:.60}.")
        if (own := dataset.settings.get("label")) != label:
            raise InputError(f"Training needs {label} labels, but {dataset.folder} has {own}.")
        if any(dataset.settings["seed"] == other.settings["seed"] for other in datasets[:k]):
            raise InputError(
                f"{dataset.folder} has the seed of an earlier dataset, so it repeats the rows of "
                "that one, and none could be held out. Make each with its own --seed."
            )
    values = sorted({dataset.settings[name] for dataset in datasets})
    if len(values) != 1:
        raise InputError(f"Training needs datasets with one number of {name}; got {values}.")
    return values[0]


def training_shards(datasets: Sequence[Dataset], status: Progress) -> Iterator[dict[str, Array]]:
    show_count = status.counter("Features", "shards", sum(each.shard_count for each in datasets))
    for done, shard in enumerate(shard for dataset in datasets for shard in dataset.shards()):
        show_count(done)
        yield shard
