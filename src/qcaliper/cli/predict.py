"""`qcaliper predict`."""

from pathlib import Path


def predict(
    a: str,
    b: str,
    /,
    *,
    model: Path | None = None,
    repair: bool = False,
    workers: int | None = None,
    json: bool = False,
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
    repair
        Use the nearest state even if the input is more than 0.1 away from it.
    workers
        Threads to use. By default, one for each core.
    json
        Print the numbers as JSON.
    """
    from qcaliper.cli import arguments, output
    from qcaliper.learn.w1_surrogate import W1Surrogate

    pair = [arguments.state_argument(a), arguments.state_argument(b)]
    qubits = pair[0].size.bit_length() - 1
    surrogate = W1Surrogate.load(model) if model else W1Surrogate.pretrained(qubits)
    found = surrogate.predict_interval(
        *(map(arguments.repaired, pair) if repair else pair), workers=workers
    )
    is_stack = any(given.leading for given in pair)
    records = (dict(zip(found._fields, row, strict=True)) for row in zip(*found, strict=True))
    if json and is_stack:
        output.print_json_list(records)
    elif json:
        output.print_json(next(records))
    else:
        moves = found.repair_distance.max() > output.NOTABLE_REPAIR
        header = ["index", "W1 estimate", "95% from", "95% to", "repair"][: 5 if moves else 4]
        rows = enumerate(zip(*found[: len(header) - 1], strict=True))
        output.print_table(
            header, ([str(k), *(f"{value:#.4g}" for value in row)] for k, row in rows)
        )
        print(
            "Estimates are not proven. Intervals may cover less on states unlike the model's own."
        )
