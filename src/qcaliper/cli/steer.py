"""The options of `qcaliper steer`."""

from pathlib import Path
from typing import Literal

from qcaliper.errors import InputError


def steer(
    state: str,
    /,
    *,
    dims: str | None = None,
    direction: str = "AB",
    settings: int | None = None,
    effort: Literal["decide", "medium", "high"] = "decide",
    method: Literal["auto", "see-saw", "random-spin"] = "auto",
    uncertainty: float | None = None,
    time_limit: float | None = None,
    seed: int = 0,
    repair: bool = False,
    screen: bool = False,
    least_probability: float = 0.2,
    model: Path | None = None,
    workers: int | None = None,
    save: Path | None = None,
    json: bool = False,
) -> None:
    """Decide whether a state is steerable, and say what to measure to show it.

    Parameters
    ----------
    state
        A file, as for `w1`, or a named state such as `isotropic:3:0.5`. A stack gives a table.
    dims
        The two parties' dimensions, such as `2,3`. By default they are equal.
    direction
        `AB` if the first party measures and the second is steered, or `BA`.
    settings
        Search for the best inequality with exactly this many measurements.
    effort
        `decide` stops at a verdict. The others go on to tighten the bracket.
    method
        `see-saw` accepts only proofs of steering that a lab can measure. `random-spin` tries 100
        random sets of spin measurements.
    uncertainty
        How far the state may be off, in trace distance. By default it is judged by its digits.
    time_limit
        Seconds for each search, after which it reports what it has proven.
    seed
        Of the random starts.
    repair
        Use the nearest state even if the input is more than 0.1 away. The move is uncertainty.
    screen
        Rank a stack of two-qutrit states with a model, and examine only the promising ones.
    least_probability
        With `--screen`: the model's probability of a proof from which a state is promising.
    model
        With `--screen`: a file from `qcaliper train`. By default, the pretrained model.
    workers
        Threads to use for a stack. By default, one for each core.
    save
        Write the proofs to this file, for `qcaliper verify`.
    json
        Print the numbers as JSON.
    """
    from qcaliper.cli import arguments, output, steer_findings, steer_screen, steer_text
    from qcaliper.io.certificates import check_certificate_path, save_certificates

    if save is not None:
        check_certificate_path(save)
    given = arguments.state_argument(state)
    options = {
        "dims": arguments.dims_argument(dims),
        "direction": direction,
        "settings": settings,
        "effort": effort,
        "method": method,
        "uncertainty": uncertainty,
        "repair": repair,
        "time_limit": time_limit,
        "seed": seed,
    }
    ranking = (
        steer_screen.rank(given, options, least_probability, model, workers) if screen else None
    )
    if ranking is None and model is not None:
        raise InputError("--model is for --screen.")
    chosen = None if ranking is None else ranking.promising
    results = steer_findings.examine(given, options, workers, chosen)
    if save is not None and results:
        save_certificates(save, results)
    if ranking is not None and json:
        output.print_json_list(ranking.records(results))
    elif ranking is not None:
        steer_text.print_screened(ranking, results)
    elif given.leading and json:
        output.print_json_list(map(steer_findings.record, results))
    elif given.leading:
        steer_text.print_stack(results)
    elif json:
        output.print_json(steer_findings.record(results[0]))
    else:
        steer_text.print_state(results[0], results[-1])
