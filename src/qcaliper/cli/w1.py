"""The options of `qcaliper w1`."""

from pathlib import Path

from qcaliper.runtime.limits import W1_ITERATIONS, W1_TOL


def w1(
    a: str,
    b: str,
    /,
    *,
    dims: str | None = None,
    tol: float = W1_TOL,
    time_limit: float | None = None,
    max_iterations: int = W1_ITERATIONS,
    workers: int | None = None,
    repair: bool = False,
    bases: str | None = None,
    confidence: float | None = None,
    seed: int = 0,
    save: Path | None = None,
    report: Path | None = None,
    json: bool = False,
) -> None:
    """Bracket the quantum Wasserstein distance W1 between two states, or two stacks of them.

    If A or B is a file of counts, the answer is a confidence interval.

    Parameters
    ----------
    a
        A .npy, .npz, .mat, HDF5, JSON or text file, with a variable and an index if needed, as in
        `'file.h5:rho[3]'`. Or a named state, such as `ghz:4`, `basis:011` or `isotropic:3:0.5`. Or
        counts: a table of setting, outcome and count, or JSON of Qiskit's dictionaries.
    b
        Likewise. One state is compared with each state of a stack.
    dims
        Local dimensions, such as `2,3`. By default, qubits.
    tol
        Stop once upper - lower <= tol * upper.
    time_limit
        Stop after this many seconds, with a wider bracket.
    max_iterations
        Stop after this many iterations for a pair, with a wider bracket.
    workers
        Threads to use. By default, one for each core.
    repair
        Use the nearest state even if the input is more than 0.1 away from it.
    bases
        For counts: a file of the unitaries that the settings name, or `mub:D`. By default X, Y, Z.
    confidence
        For counts: 0.95 by default.
    seed
        For counts: of the split of the shots.
    report
        Write an HTML page with the answer, its figures and its observable.
    save
        Write the proofs to this file, for `qcaliper verify`.
    json
        Print the numbers as JSON.
    """
    from qcaliper.cli import arguments, output, reports, w1_rows, w1_text
    from qcaliper.io.certificates import check_certificate_path
    from qcaliper.io.count_tables import holds_counts
    from qcaliper.report.views.w1 import fields

    texts = {"A": a, "B": b}
    reports.check(report)
    if any(map(holds_counts, texts.values())):
        from qcaliper.cli import counts

        arguments.refuse_options(
            "counts",
            dims=dims,
            tol=arguments.unless_default(tol, W1_TOL),
            time_limit=time_limit,
            max_iterations=arguments.unless_default(max_iterations, W1_ITERATIONS),
            save=save,
        )
        level = 0.95 if confidence is None else confidence
        statistical = {"confidence": level, "repair": repair, "seed": seed}
        counts.compare(texts, bases, statistical, report, as_json=json)
        return
    arguments.refuse_options("states, only for counts", bases=bases, confidence=confidence)
    if save is not None:
        check_certificate_path(save)
    pair = arguments.state_argument(a), arguments.state_argument(b)
    options = {
        "tol": tol,
        "time_limit": time_limit,
        "max_iterations": max_iterations,
        "repair": repair,
        "workers": workers,
    }
    rows = w1_rows.compare(pair, arguments.dims_argument(dims), options, save)
    is_stack = any(given.leading for given in pair)
    if report is not None and is_stack:
        reports.write_stack(report, texts, "W1", w1_text.stack_table(rows, tol), list(rows))
    elif report is not None:
        reports.write(report, texts, rows.results[0])
    if json and is_stack:
        output.print_json_list(row._asdict() for row in rows)
    elif json:
        output.print_json(next(iter(rows))._asdict())
    elif is_stack:
        output.print_table(*w1_text.stack_table(rows, tol))
    else:
        output.print_fields(fields(next(iter(rows)), tol))
