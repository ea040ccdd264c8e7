"""`qcaliper study`."""

from pathlib import Path
from typing import Literal

Name = Literal[
    "measurement-bound", "error-rate-bound", "gate-noise", "w1-prediction", "steering-detection"
]


def study(
    name: Name,
    /,
    *,
    out: Path | None = None,
    data: Path | None = None,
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

    page, numbers = destinations(out or Path(f"{name}.html"))
    settings = Settings.checked(name, quick, seed, workers, data)
    report = importlib.import_module(f"qcaliper.studies.{name.replace('-', '_')}").run(settings)
    write_report(report, page, numbers)
    if json:
        output.print_json(report.summary)
    else:
        print(*report.findings, f"Wrote {page} and {numbers}.", sep="\n")
