import itertools

import numpy as np
import pytest
import qutip

import qcaliper as qc
from qcaliper.quantum.measurements import as_measurements


@pytest.mark.parametrize("d", [2, 3, 4, 5, 7])
def test_bases_are_mutually_unbiased(d):
    effects = qc.mub_measurements(d)
    assert effects.shape == (d + 1, d, d, d)
    for first, second in itertools.combinations(effects, 2):
        np.testing.assert_allclose(np.einsum("aij,bji->ab", first, second), 1 / d, atol=1e-14)


@pytest.mark.parametrize("d", [2, 3, 4])
def test_spins_against_qutip(d):
    spin = (d - 1) / 2
    (effects,) = qc.spin_measurements([(2, -3, 6)], d)
    expected = sum(
        n / 7 * qutip.jmat(spin, axis) for n, axis in zip((2, -3, 6), "xyz", strict=True)
    )
    observable = np.tensordot(np.arange(d) - spin, effects, 1)
    np.testing.assert_allclose(observable, expected.full(), atol=1e-14)


def test_the_user_s_own_measurements():
    exact = qc.random_measurements(3, 2, seed=0)
    mended = as_measurements(exact.round(3))
    np.testing.assert_allclose(mended.sum(axis=1), [np.eye(3)] * 2, atol=1e-14)
    np.testing.assert_allclose(mended, exact, atol=2e-3)
    ragged = as_measurements([[qutip.Qobj(effect) for effect in exact[0]], [np.eye(3)]])
    np.testing.assert_allclose(ragged[1], [np.eye(3), np.zeros((3, 3)), np.zeros((3, 3))])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: as_measurements([[np.eye(2), np.eye(2)]]), "do not sum"),
        (lambda: as_measurements([[np.diag([2, 0]), np.diag([-1, 1])]]), "negative"),
        (lambda: as_measurements([[[[1, 1], [0, 0]], [[0, -1], [0, 1]]]]), "not Hermitian"),
        (lambda: as_measurements(np.eye(2)), "shape"),
        (lambda: qc.basis_measurements([[[1, 1], [0, 1]]]), "not a POVM"),
        (lambda: qc.mub_measurements(6), "prime"),
        (lambda: qc.mub_measurements(3, 5), "settings"),
        (lambda: qc.spin_measurements([(0, 0, 0)]), "non-zero"),
        (lambda: qc.platonic_measurements("ball"), "icosahedron"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(qc.InputError, match=message):
        call()
