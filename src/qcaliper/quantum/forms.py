"""The conventions by which a D²×D² matrix stands for a channel."""

import math

from qcaliper.errors import InputError
from qcaliper.quantum.bases import gell_mann_matrices
from qcaliper.quantum.boundary import REPAIR_LIMIT
from qcaliper.quantum.matrices import all_products
from qcaliper.quantum.types import Array

FORMS = {
    "choi": "Σ |i⟩⟨j| ⊗ Φ(|i⟩⟨j|)",
    "choi-output-first": "Σ Φ(|i⟩⟨j|) ⊗ |i⟩⟨j|",
    "superoperator": "it acts on stacked columns",
    "superoperator-by-rows": "it acts on stacked rows",
    "chi": "Σ χ[m, n] P_m ρ P_n†, over I, X, Y, Z with site 0 the most significant",
    "chi-minus-iy": "Σ χ[m, n] P_m ρ P_n†, over I, X, −iY, Z with site 0 the most significant",
    "pauli-transfer": "Tr P_m Φ(P_n)/D, over I, X, Y, Z with site 0 the most significant",
}

# How the four axes are ordered to make (input, output, input, output).
_AXES = {
    "choi": (0, 1, 2, 3),
    "choi-output-first": (1, 0, 3, 2),
    "superoperator": (3, 1, 2, 0),
    "superoperator-by-rows": (2, 0, 3, 1),
}


def choi_from_form(matrix: Array, form: str, name: str) -> Array:
    """A Choi matrix may have trace 1 or D, and a χ matrix 1, D or D²."""
    size = math.isqrt(len(matrix))
    if form in _AXES:
        choi = matrix.reshape((size,) * 4).transpose(_AXES[form]).reshape(matrix.shape)
        return _rescaled(choi, [size]) if form.startswith("choi") else choi
    if size.bit_count() != 1:
        raise InputError(f"The form {form} is for qubits, but {name} acts on dimension {size}.")
    paulis = gell_mann_matrices(2)
    paulis[2] *= -1j if form == "chi-minus-iy" else 1
    strings = all_products([paulis] * (size.bit_length() - 1))
    columns = strings.swapaxes(1, 2).reshape(len(matrix), -1).T
    changed = columns @ matrix @ columns.conj().T
    if form == "pauli-transfer":
        return choi_from_form(changed / size, "superoperator", name)
    return _rescaled(changed, [1 / size, 1 / size**2])


def _rescaled(choi: Array, factors: list[float]) -> Array:
    """By the factor, if any, that gives it about the trace of a channel."""
    share = choi.trace() / math.isqrt(len(choi))
    return choi * next((each for each in factors if abs(each * share - 1) <= 2 * REPAIR_LIMIT), 1)
