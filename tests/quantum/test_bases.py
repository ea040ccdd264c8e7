import itertools

import numpy as np
import pytest
from qiskit.quantum_info import Pauli

import qcaliper as qc


@pytest.mark.parametrize("d", [2, 3, 5])
def test_gell_mann_matrices_are_orthogonal_and_hermitian(d):
    basis = qc.gell_mann_matrices(d)
    gram = np.einsum("aij,bji->ab", basis, basis)
    np.testing.assert_allclose(gram, np.diag([d] + [2] * (d * d - 1)), atol=1e-14)
    np.testing.assert_array_equal(basis, basis.conj().swapaxes(1, 2))


def test_qutrit_matrices_have_the_textbook_structure_constants():
    basis = qc.gell_mann_matrices(3)

    def constant(a, b, c):
        return np.trace((basis[a] @ basis[b] - basis[b] @ basis[a]) @ basis[c]) / 4j

    found = [constant(1, 2, 3), constant(1, 4, 7), constant(1, 5, 6), constant(6, 7, 8)]
    np.testing.assert_allclose(found, [1, 0.5, -0.5, np.sqrt(3) / 2])


def test_pauli_coefficients_are_expectations():
    rhos = qc.random_state(8, count=2, seed=0)
    strings = [Pauli("".join(word)).to_matrix() for word in itertools.product("IXYZ", repeat=3)]
    coefficients = qc.pauli_coefficients(rhos)
    np.testing.assert_allclose(coefficients, np.einsum("nij,pji->np", rhos, strings).real)
    np.testing.assert_allclose(qc.from_pauli_coefficients(coefficients), rhos, atol=1e-15)


def test_mixed_dimensions():
    rho = qc.random_state(6, seed=0)
    products = itertools.product(qc.gell_mann_matrices(3), qc.gell_mann_matrices(2))
    coefficients = qc.gell_mann_coefficients(rho, (3, 2))
    np.testing.assert_allclose(coefficients, [np.trace(rho @ np.kron(*p)).real for p in products])
    np.testing.assert_allclose(qc.from_gell_mann_coefficients(coefficients, (3, 2)), rho)


def test_refusals():
    with pytest.raises(qc.InputError, match="not Hermitian"):
        qc.pauli_coefficients([[0, 1], [0, 0]])
    with pytest.raises(qc.InputError, match="coefficients"):
        qc.from_pauli_coefficients(np.ones(8))
