"""`qcaliper study`."""

from pathlib import Path
from typing import Literal

from qcaliper.cli.vqc import FOUND, ColumnOptions
from qcaliper.errors import InputError

Name = Literal[
    "measurement-bound",
    "error-rate-bound",
    "gate-noise",
    "w1-prediction",
    "steering-detection",
    "forest-vqc",
    "lab-coverage",
]


def study(
    name: Name,
    /,
    *,
    out: Path | None = None,
    data: Path | None = None,
    table: Path | None = None,
    columns: ColumnOptions = FOUND,
    quick: bool = False,
    seed: int = 0,
    workers: int | None = None,
    json: bool = False,
) -> None:
    """Run a published experiment, and write a self-contained HTML report and its numbers as JSON.

    Parameters
    ----------
    name
        The study.
    out
        The report's path, `NAME.html` by default. The JSON file goes beside it.
    data
        A folder in which to keep the labelled datasets, so that another run can resume them.
    table
        For `forest-vqc`: labelled samples, as for `vqc train`. By default, a built-in set.
    quick
        A small size that takes under a minute.
    seed
        The same seed gives the same numbers, for any number of workers.
    workers
        Threads to use. By default, one for each core.
    json
        Print the summary as JSON.
    """
    import importlib

    from qcaliper.cli import output
    from qcaliper.report.files import destinations, write_report
    from qcaliper.studies.trials import Settings

    if (table or columns != FOUND) and (name != "forest-vqc" or not table):
        raise InputError("--table and the options on its columns are for the study forest-vqc.")
    page, numbers = destinations(out or Path(f"{name}.html"))
    settings = Settings.checked(name, quick, seed, workers, data)
    if table is not None:
        settings = settings._replace(samples=(table.name, columns.read(table)))
    report = importlib.import_module(f"qcaliper.studies.{name.replace('-', '_')}").run(settings)
    write_report(report, page, numbers)
    if json:
        output.print_json(report.summary)
    else:
        print(*report.findings, f"Wrote {page} and {numbers}.", sep="\n")
