"""`qcaliper predict`."""

from pathlib import Path


def predict(
    a: str, b: str, /, *, model: Path | None = None, workers: int | None = None, json: bool = False
) -> None:
    """Estimate W1 between states of qubits with a model. An estimate is not a proof.

    Parameters
    ----------
    a
        A state or a stack, as for `w1`.
    b
        Likewise.
    model
        A file from `qcaliper train`. By default, the pretrained model for 2 to 6 qubits.
    workers
        Threads to use. By default, one for each core.
    json
        Print the numbers as JSON.
    """
    from qcaliper.cli import arguments, output
    from qcaliper.learn.w1_surrogate import W1Estimates, W1Surrogate
    from qcaliper.wasserstein.distance import w1_dims

    pair = arguments.state_argument(a), arguments.state_argument(b)
    sites = len(w1_dims(*pair, None))
    surrogate = W1Surrogate.pretrained(sites) if model is None else W1Surrogate.load(model)
    rows = zip(*surrogate.predict_interval(*pair, workers=workers), strict=True)
    is_stack = any(given.leading for given in pair)
    records = (dict(zip(W1Estimates._fields, row, strict=True)) for row in rows)
    if json and is_stack:
        output.print_json_list(records)
    elif json:
        output.print_json(next(records))
    elif is_stack:
        cells = ([str(k), *(f"{value:#.4g}" for value in row)] for k, row in enumerate(rows))
        output.print_table(["index", "W1 estimate", "95% from", "95% to"], cells)
    else:
        estimate, low, high = (f"{value:#.4g}" for value in next(rows))
        output.print_fields(
            [("W1 estimate", f"{estimate}, not proven"), ("95% interval", f"{low} to {high}")]
        )
