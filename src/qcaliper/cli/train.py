"""`qcaliper train`."""

from pathlib import Path
from typing import Any


def train(datasets: list[Path], /, *, out: Path, seed: int = 0, json: bool = False) -> None:
    """Train a model that estimates W1 or steering, for `qcaliper predict --model`.

    Parameters
    ----------
    datasets
        Folders written by `qcaliper dataset`, with W1 labels or with see-saw labels.
    out
        The model's file. It holds plain arrays.
    seed
        Of the first weights, and of the rows that are held out.
    json
        Print the scores as JSON.
    """
    from qcaliper.cli import output
    from qcaliper.datasets.store import open_dataset
    from qcaliper.io.archive import check_destination
    from qcaliper.learn import steering_surrogate, steering_training, w1_surrogate, w1_training

    opened = [open_dataset(folder) for folder in datasets]
    scores: Any
    if opened[0].settings.get("task") == "steering":
        check_destination(out, steering_surrogate.FORMAT)
        classifier, scores = steering_training.train_steering_surrogate(*opened, seed=seed)
        classifier.save(out)
        quality = f"the accuracy is {scores.accuracy:.1%} and the visibility's"
    else:
        check_destination(out, w1_surrogate.FORMAT)
        regressor, scores = w1_training.train_w1_surrogate(*opened, seed=seed)
        regressor.save(out)
        quality = f"R² is {scores.r2:.5f} and the"
    if json:
        output.print_json(scores._asdict())
    else:
        print(
            f"Wrote {out}. On the {scores.rows:,} rows held out, {quality} median relative error "
            f"is {scores.median_relative_error:.2%}."
        )
