"""The options of `qcaliper gate`."""

from pathlib import Path
from typing import Any, Literal

from qcaliper.runtime.limits import GATE_ITERATIONS, GATE_TOL

Form = Literal[
    "choi",
    "choi-output-first",
    "superoperator",
    "superoperator-by-rows",
    "chi",
    "chi-minus-iy",
    "pauli-transfer",
]


def gate(
    ideal: str,
    actual: str = "identity",
    /,
    *,
    form: Form | None = None,
    before: bool = False,
    choi: bool = False,
    dims: str | None = None,
    tol: float = GATE_TOL,
    time_limit: float | None = None,
    max_iterations: int = GATE_ITERATIONS,
    seed: int = 0,
    save: Path | None = None,
    report: Path | None = None,
    json: bool = False,
) -> None:
    """Bracket the worst-case W1 between a gate and another gate or channel, and its error rate.

    Parameters
    ----------
    ideal
        A named gate, such as `cnot`, `toffoli` or `cphase:pi/2`, or a file with a unitary.
    actual
        Likewise; or a file with Kraus operators; or named noise to add to the ideal gate, such as
        `depolarising:0.01` or `bit-flip:0.01@0`.
    form
        What ACTUAL is, if it is one D²×D² matrix. `choi` has the input first, `superoperator` acts
        on stacked columns, and `chi` is in the basis I, X, Y, Z with site 0 the most significant.
    before
        Put named noise before the gate, and not after it.
    choi
        Also bracket W1 between the Choi states.
    dims
        Local dimensions, such as `2,3`. By default, qubits.
    tol
        Stop once upper - lower <= tol * upper.
    time_limit
        Stop after this many seconds, with a wider bracket.
    max_iterations
        Of each semidefinite program.
    seed
        Of the random starts.
    report
        Write an HTML page with the answer, its figures and its observable.
    save
        Write the proofs to this file, for `qcaliper verify`.
    json
        Print the numbers as JSON.
    """
    from dataclasses import replace

    from qcaliper.cli import arguments, output, reports
    from qcaliper.io.certificates import check_certificate_path, save_certificates
    from qcaliper.quantum.channels import as_comparison
    from qcaliper.quantum.forms import FORMS
    from qcaliper.report.views.gate import fields
    from qcaliper.runtime.limits import W1_ITERATIONS, Limits
    from qcaliper.wasserstein.gates.distance import between_choi_states, worst_case

    reports.check(report)
    if save is not None:
        check_certificate_path(save)
    limits = Limits.starting_now(tol, max_iterations, time_limit)
    given = arguments.operation_argument(ideal), arguments.operation_argument(actual)
    sites = arguments.dims_argument(dims)
    pair = as_comparison(*given, sites, form, (ideal, actual), before=before)
    result = worst_case(pair, limits, seed, is_rate=False, progress=True)
    for_states = replace(limits, max_iterations=W1_ITERATIONS)
    states = between_choi_states(pair, for_states, None, progress=True) if choi else None
    if save is not None:
        save_certificates(save, [result] if states is None else [result, states])
    convention = {"Form of ACTUAL": f"{form}: {FORMS[form]}"} if form else {}
    reports.write(report, {"IDEAL": ideal, "ACTUAL": actual} | convention, result)
    if json:
        output.print_json(_record(result, states))
    else:
        output.print_fields([*fields(result, tol, states), *convention.items()])


def _record(result: Any, choi: Any) -> dict[str, Any]:
    names = ["lower", "upper", "value", "converged", "dims", "repair_distance"]
    record = {name: getattr(result, name) for name in names}
    record |= {f"error_rate_{end}": record[end] / len(result.dims) for end in ("lower", "upper")}
    if choi is not None:
        names = ["lower", "upper", "converged", "trace_distance"]
        record |= {f"choi_{name}": getattr(choi, name) for name in names}
    return record
