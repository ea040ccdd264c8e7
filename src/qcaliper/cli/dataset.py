"""`qcaliper dataset`."""

from pathlib import Path
from typing import Literal


def dataset(
    folder: Path,
    /,
    *,
    rows: int,
    qubits: int,
    families: str = "all",
    label: Literal["w1", "trace-distance"] = "w1",
    uniform: bool = False,
    tol: float = 1e-6,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    json: bool = False,
) -> None:
    """Write pairs of states, labelled with their distance. Run it again to resume or to extend.

    Parameters
    ----------
    folder
        A new or empty folder, or one from an earlier run with the same settings.
    rows
        How many pairs.
    qubits
        From 2 to 8.
    families
        A list such as `ghz,w`, from pure, mixed, choi, product, ghz, w, graph, thermal, circuit and
        noisy. `combined` is the first three.
    label
        A proven bracket on W1, or the trace distance.
    uniform
        Move the second states towards the first, so that the labels are spread evenly.
    tol
        The relative width of each bracket.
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
    from qcaliper.datasets.recipes import W1Pairs
    from qcaliper.datasets.store import open_dataset

    recipe = W1Pairs(qubits, families.replace(",", " ").split(), label, uniform, tol, seed)
    make_dataset(folder, recipe, rows, workers=workers, scheduler=scheduler)
    made = open_dataset(folder)
    if json:
        print_json({"folder": str(folder), "rows": len(made), **made.settings})
    else:
        print(f"{folder} holds {len(made):,} labelled pairs of {qubits}-qubit states.")
