"""`qcaliper predict`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from qcaliper.errors import InputError


def predict(
    a: str,
    b: str | None = None,
    /,
    *,
    model: Path | None = None,
    direction: str | None = None,
    repair: bool = False,
    workers: int | None = None,
    json: bool = False,
) -> None:
    """Estimate W1 between two states, or the steering of one, with a model. That is not a proof.

    Parameters
    ----------
    a
        A state or a stack, as for `w1`.
    b
        Likewise, for W1 between states of qubits. Leave it out for the steering of two qutrits.
    model
        A file from `qcaliper train`. By default, a pretrained model.
    direction
        For steering: `AB` if the first party measures, which is the default, or `BA`.
    repair
        Use the nearest state even if the input is more than 0.1 away from it.
    workers
        Threads to use. By default, one for each core.
    json
        Print the numbers as JSON.
    """
    from qcaliper import learn
    from qcaliper.cli.arguments import refuse_options, state_argument

    given = [state_argument(text) for text in (a, b) if text is not None]
    options: dict[str, Any] = {"repair": repair, "workers": workers}
    found: Any
    if b is None:
        if given[0].size != 9:
            raise InputError(f"Give a second state for W1. For steering, {a} must be two qutrits.")
        steering = learn.SteeringSurrogate
        classifier = steering.load(model) if model else steering.pretrained()
        found = classifier.estimate(given[0], direction=direction or "AB", **options)
        header = ["probability of a proof of steering", "visibility"]
        caution = "A low probability does not mean unsteerable."
    else:
        refuse_options("W1, only for the steering of one state", direction=direction)
        if given[0].size.bit_count() != 1:
            raise InputError("Models of W1 are for qubits. For steering, give one state or stack.")
        qubits, w1 = given[0].size.bit_length() - 1, learn.W1Surrogate
        regressor = w1.load(model) if model else w1.pretrained(qubits)
        found = regressor.predict_interval(*given, **options)
        header = ["W1 estimate", "95% from", "95% to"]
        caution = "Intervals may cover less on states unlike the model's own."
    if json:
        _print_json(found, is_stack=any(states.leading for states in given))
    else:
        _print_table(found, header)
        print(f"Estimates are not proven. {caution}")


def _print_json(found: Any, *, is_stack: bool) -> None:
    from qcaliper.cli import output

    records = (dict(zip(found._fields, row, strict=True)) for row in zip(*found, strict=True))
    if is_stack:
        output.print_json_list(records)
    else:
        output.print_json(next(records))


def _print_table(found: Any, header: Sequence[str]) -> None:
    from qcaliper.cli import output
    from qcaliper.report.numbers import NOTABLE_REPAIR

    if found.repair_distance.max(initial=0) > NOTABLE_REPAIR:
        header = [*header, "repair"]
    rows = enumerate(zip(*found[: len(header)], strict=True))
    output.print_table(
        ["index", *header], ([str(k), *(f"{value:#.4g}" for value in row)] for k, row in rows)
    )
