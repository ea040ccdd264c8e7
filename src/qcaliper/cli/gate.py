"""The options of `qcaliper gate`."""

from pathlib import Path
from typing import Literal

from qcaliper.runtime.limits import GATE_ITERATIONS, GATE_TOL

Form = Literal["choi", "choi-output-first", "superoperator", "superoperator-by-rows"]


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
        What ACTUAL is, if it is one D²×D² matrix. `choi` has the input first, and `superoperator`
        acts on stacked columns.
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
    save
        Write the proofs to this file, for `qcaliper verify`.
    json
        Print the numbers as JSON.
    """
    from dataclasses import replace

    from qcaliper.cli import arguments, gate_text, output
    from qcaliper.io.certificates import check_certificate_path, save_certificates
    from qcaliper.quantum.channels import as_comparison
    from qcaliper.runtime.limits import W1_ITERATIONS, Limits
    from qcaliper.wasserstein.gates.distance import between_choi_states, worst_case

    if save is not None:
        check_certificate_path(save)
    limits = Limits.starting_now(tol, max_iterations, time_limit)
    given = arguments.operation_argument(ideal), arguments.operation_argument(actual)
    sites = arguments.dims_argument(dims)
    pair = as_comparison(*given, sites, form, (ideal, actual), before=before)
    result = worst_case(pair, limits, seed, is_rate=False, progress=True)
    for_states = replace(limits, max_iterations=W1_ITERATIONS)
    states = between_choi_states(pair, for_states, progress=True) if choi else None
    if save is not None:
        save_certificates(save, [result] if states is None else [result, states])
    if json:
        output.print_json(gate_text.record(result, states))
    else:
        gate_text.print_result(result, states, tol)
