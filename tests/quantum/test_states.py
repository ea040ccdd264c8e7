import numpy as np
import pytest
import qutip

import qcaliper as qc
from qcaliper.quantum.names import named_state


@pytest.mark.parametrize(
    ("name", "expected", "dims"),
    [
        ("zero:2:3", np.eye(9)[0], (3, 3)),
        ("basis:012:3", np.eye(27)[5], (3, 3, 3)),
        ("plus:2", np.full(4, 0.5), (2, 2)),
        (" GHZ : 3 ", qutip.ghz_state(3).full().ravel(), (2, 2, 2)),
        ("ghz-minus:2", np.array([1, 0, 0, -1]) / np.sqrt(2), (2, 2)),
        ("w:4", qutip.w_state(4).full().ravel(), (2, 2, 2, 2)),
        ("dicke:3:2", np.array([0, 0, 0, 1, 0, 1, 1, 0]) / np.sqrt(3), (2, 2, 2)),
        ("cluster:3", np.array([1, 1, 1, -1, 1, 1, -1, 1]) / np.sqrt(8), (2, 2, 2)),
        ("bell:3", np.eye(3).ravel() / np.sqrt(3), (3, 3)),
        ("singlet", qutip.singlet_state().proj().full(), (2, 2)),
        ("mixed:1:5", np.eye(5) / 5, (5,)),
        ("isotropic:3:0", np.eye(9) / 9, (3, 3)),
    ],
)
def test_names(name, expected, dims):
    state, sites = named_state(name)
    np.testing.assert_allclose(state, expected, atol=1e-15)
    assert sites == dims


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("ghz", r"form ghz:N\[:D\]"),
        ("ghz:2:2:2", "form"),
        ("ghz:two", "form"),
        ("ghz:99999999999", "from 1 to 12"),
        ("ghz:12:1000000", "limit"),
        ("basis:012", "level"),
        ("isotropic:3:1.5", "visibility"),
        ("werner:3:nan", "visibility"),
        ("cat:3", "The names are"),
    ],
)
def test_bad_names(name, message):
    with pytest.raises(qc.InputError, match=message):
        named_state(name)


def test_isotropic_and_werner_states_have_their_symmetries():
    u = qc.random_unitary(3, seed=1)
    for state, local in [
        (qc.isotropic_state(3, 0.4), np.kron(u, u.conj())),
        (qc.werner_state(3, 0.4), np.kron(u, u)),
    ]:
        np.testing.assert_allclose(local @ state @ local.conj().T, state, atol=1e-15)
    assert qc.fidelity(qc.isotropic_state(3, 0.4), "bell:3") == pytest.approx(0.4 + 0.6 / 9)
    assert np.linalg.eigvalsh(qc.werner_state(3, 0.4))[-1] == pytest.approx(0.4 / 3 + 0.6 / 9)


@pytest.mark.parametrize("rank", [1, 2, 6])
def test_ginibre_states_have_the_right_rank_and_mean_purity(rank):
    states = qc.random_state((2, 3), rank=rank, count=4000, seed=0)
    assert (np.linalg.matrix_rank(states, tol=1e-12) == rank).all()
    assert qc.purity(states).mean() == pytest.approx((6 + rank) / (6 * rank + 1), rel=0.01)


def test_unitaries_have_haar_moments():
    unitaries = qc.random_unitary(3, count=8000, seed=0)
    np.testing.assert_allclose(unitaries[0] @ unitaries[0].conj().T, np.eye(3), atol=1e-14)
    assert np.abs(unitaries.mean(axis=0)).max() < 0.03
    assert np.mean(np.abs(unitaries.trace(axis1=1, axis2=2)) ** 2) == pytest.approx(1, abs=0.05)


def test_product_states_are_products():
    state = qc.random_product_state((2, 3), seed=0)
    factors = (qc.partial_trace(state, site, (2, 3)) for site in (0, 1))
    np.testing.assert_allclose(np.kron(*factors), state, atol=1e-15)


@pytest.mark.parametrize(
    "draw", [qc.random_ket, qc.random_state, qc.random_product_state, qc.random_unitary]
)
def test_a_seed_fixes_the_sequence(draw):
    five = draw((2, 3), count=5, seed=3)
    np.testing.assert_allclose(draw((2, 3), count=2, seed=3), five[:2], atol=1e-15)
    np.testing.assert_allclose(draw((2, 3), seed=3), five[0], atol=1e-15)
    assert not np.allclose(five[0], five[1])


@pytest.mark.parametrize("options", [{"seed": "a"}, {"seed": -1}, {"count": 10**6}])
def test_bad_options_of_ensembles(options):
    with pytest.raises(qc.InputError):
        qc.random_state(4096, **options)
