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
    screen: bool = False,
    least_probability: float | None = None,
    model: Path | None = None,
    workers: int | None = None,
    bases: str | None = None,
    plan_for: float | None = None,
    save: Path | None = None,
    report: Path | None = None,
    json: bool = False,
) -> None:
    """Decide whether a state is steerable, and say what to measure to show it.

    Parameters
    ----------
    state
        A file, as for `w1`, or a named state such as `isotropic:3:0.5`. A stack gives a table,
        and a file of counts a p-value.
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
        Of the random starts, or of the split of the shots.
    repair
        Use the nearest state even if the input is more than 0.1 away. The move is uncertainty.
    screen
        Rank a stack of two-qutrit states with a model, and examine only the promising ones.
    least_probability
        With `--screen`: the model's probability of a proof from which a state is promising, 0.2 by
        default.
    model
        With `--screen`: a file from `qcaliper train`. By default, the pretrained model.
    workers
        Threads to use for a stack. By default, one for each core.
    bases
        For counts: a file of the steered party's unitaries, or `mub:D`. By default X, Y and Z.
    plan_for
        A p-value. Say how many shots of the measurements found would reach it nine times in ten.
    report
        Write an HTML page with the answer, its figures and its inequality.
    save
        Write the proofs to this file, for `qcaliper verify`.
    json
        Print the numbers as JSON.
    """
    from qcaliper.cli import arguments, reports, steer_actions
    from qcaliper.cli.steer_screen import Screen
    from qcaliper.io.certificates import check_certificate_path
    from qcaliper.io.count_tables import holds_counts

    reports.check(report)
    sites = arguments.dims_argument(dims)
    if not screen:
        arguments.refuse_options(
            "use without --screen", model=model, least_probability=least_probability
        )
    if holds_counts(state):
        from qcaliper.cli import counts

        arguments.refuse_options(
            "counts",
            settings=settings,
            effort=arguments.unless_default(effort, "decide"),
            method=arguments.unless_default(method, "auto"),
            uncertainty=uncertainty,
            time_limit=time_limit,
            repair=repair,
            screen=screen,
            plan_for=plan_for,
            save=save,
        )
        testing = {"direction": direction, "seed": seed}
        counts.examine(state, bases, sites, testing, report, as_json=json)
        return
    arguments.refuse_options("states, only for counts", bases=bases)
    if save is not None:
        check_certificate_path(save)
    given = arguments.state_argument(state)
    options = {
        "dims": sites,
        "direction": direction,
        "settings": settings,
        "effort": effort,
        "method": method,
        "uncertainty": uncertainty,
        "repair": repair,
        "time_limit": time_limit,
        "seed": seed,
    }
    outputs = steer_actions.Outputs(save, report, json)
    if given.leading or screen:
        arguments.refuse_options("a stack", plan_for=plan_for)
        screening = (
            Screen(0.2 if least_probability is None else least_probability, model)
            if screen
            else None
        )
        steer_actions.examine_stack(given, options, screening, workers, outputs)
    else:
        steer_actions.examine_state(given, options, plan_for, outputs)
