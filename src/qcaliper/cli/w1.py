"""The options of `qcaliper w1`."""

from pathlib import Path

from qcaliper.runtime.limits import W1_ITERATIONS


def w1(
    a: str,
    b: str,
    /,
    *,
    dims: str | None = None,
    tol: float = 1e-6,
    time_limit: float | None = None,
    max_iterations: int = W1_ITERATIONS,
    workers: int | None = None,
    repair: bool = False,
    save: Path | None = None,
    json: bool = False,
) -> None:
    """Bracket the quantum Wasserstein distance W1 between two states, or two stacks of them.

    Parameters
    ----------
    a
        A .npy, .npz, .mat or HDF5 file, with a variable and an index if needed, as in
        `'file.h5:rho[3]'`. Or a named state, such as `ghz:4`, `basis:011` or `isotropic:3:0.5`.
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
    save
        Write the proofs to this file, for `qcaliper verify`.
    json
        Print the numbers as JSON.
    """
    from qcaliper.cli import arguments, output, w1_rows, w1_text
    from qcaliper.io.certificates import check_certificate_path

    if save is not None:
        check_certificate_path(save)
    pair = arguments.state_argument(a), arguments.state_argument(b)
    options = {
        "tol": tol,
        "time_limit": time_limit,
        "max_iterations": max_iterations,
        "workers": workers,
    }
    rows = w1_rows.compare(pair, arguments.dims_argument(dims), options, repair=repair, save=save)
    is_stack = any(given.leading for given in pair)
    if json and is_stack:
        output.print_json_list(row._asdict() for row in rows)
    elif json:
        output.print_json(next(iter(rows))._asdict())
    elif is_stack:
        w1_text.print_stack(rows, tol)
    else:
        w1_text.print_pair(next(iter(rows)), tol)
