"""`qcaliper train`."""

from pathlib import Path


def train(dataset: Path, /, *, out: Path, seed: int = 0, json: bool = False) -> None:
    """Train a model that estimates W1, for `qcaliper predict --model`.

    Parameters
    ----------
    dataset
        A folder written by `qcaliper dataset`, with W1 labels.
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
    from qcaliper.learn.w1_surrogate import FORMAT
    from qcaliper.learn.w1_training import train_w1_surrogate

    check_destination(out, FORMAT)
    model, scores = train_w1_surrogate(open_dataset(dataset), seed=seed)
    model.save(out)
    if json:
        output.print_json(scores._asdict())
    else:
        print(
            f"Wrote {out}. On the rows held out, R² is {scores.r2:.5f} and the median relative "
            f"error is {scores.median_relative_error:.2%}."
        )
