"""The options of `qcaliper steer`."""

from pathlib import Path
from typing import Literal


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
    save
        Write the proofs to this file, for `qcaliper verify`.
    json
        Print the numbers as JSON.
    """
    from qcaliper.cli import arguments, output, steer_findings, steer_text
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
    results = steer_findings.examine(given, options)
    if save is not None:
        save_certificates(save, results)
    if given.leading and json:
        output.print_json_list(map(steer_findings.record, results))
    elif given.leading:
        steer_text.print_stack(results)
    elif json:
        output.print_json(steer_findings.record(results[0]))
    else:
        steer_text.print_state(results[0], results[-1])
