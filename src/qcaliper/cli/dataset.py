"""`qcaliper dataset`."""

import dataclasses
from pathlib import Path
from typing import Any, Literal

from qcaliper.errors import InputError


def dataset(
    folder: Path,
    /,
    *,
    rows: int,
    task: Literal["w1", "steering"] = "w1",
    families: str = "all",
    label: Literal["w1", "trace-distance", "see-saw", "random-spin"] | None = None,
    qubits: int | None = None,
    uniform: bool | None = None,
    tol: float | None = None,
    settings: int | None = None,
    balanced: bool | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    json: bool = False,
) -> None:
    """Write labelled states. Run it again to resume or to extend.

    Parameters
    ----------
    folder
        A new or empty folder, or one from an earlier run with the same settings.
    rows
        How many pairs or states.
    task
        Pairs of states of qubits with their distance, or two-qutrit states with their steering.
    families
        A list such as `ghz,w`, or for steering `rank-6,werner`. A wrong name lists them all.
    label
        `w1` (the default) or `trace-distance`; for steering, `see-saw` (the default) or
        `random-spin`.
    qubits
        For W1: from 2 to 8.
    uniform
        For W1: move the second states towards the first, so that the labels are spread evenly.
    tol
        For W1: the relative width of each bracket, 1e-6 by default.
    settings
        For steering: the number of measurements, 5 by default.
    balanced
        For steering: as many states that are proven steerable as are not.
    seed
        The same seed gives the same rows, for any workers.
    workers
        Threads to use. By default, one for each core.
    scheduler
        The address of a Dask scheduler, whose workers then do the labelling.
    json
        Print the settings as JSON.
    """
    from qcaliper.cli.output import print_json
    from qcaliper.datasets.making import make_dataset
    from qcaliper.datasets.store import open_dataset

    options: dict[str, Any] = {
        "families": families,
        "label": label,
        "seed": seed,
    }
    options |= {"qubits": qubits, "uniform": uniform, "tol": tol}
    options |= {"settings": settings, "balanced": balanced}
    recipe = _recipe(task, {name: value for name, value in options.items() if value is not None})
    make_dataset(folder, recipe, rows, workers=workers, scheduler=scheduler)
    made = open_dataset(folder)
    if json:
        print_json({"folder": str(folder), "rows": len(made), **made.settings})
    else:
        kind = f"pairs of {qubits}-qubit states" if task == "w1" else "two-qutrit states"
        print(f"{folder} holds {len(made):,} labelled {kind}.")


def _recipe(task: str, options: dict[str, Any]) -> Any:
    import qcaliper

    kind = qcaliper.W1Pairs if task == "w1" else qcaliper.SteeringStates
    if foreign := sorted(options.keys() - {field.name for field in dataclasses.fields(kind)}):
        raise InputError(f"--{foreign[0]} is not an option of --task {task}.")
    if task == "w1" and "qubits" not in options:
        raise InputError("Give --qubits for pairs of states, or --task steering.")
    return kind(**options)
