import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qcaliper as qc
from qcaliper.quantum.boundary import distance_moved, validate
from qcaliper.quantum.layout import one_operand, to_matrices
from qcaliper.quantum.precision import state_precision


def significant_digits(array):
    parts = [float(f"{part:.3e}") for part in array.ravel().view(float)]
    return np.array(parts).view(complex).reshape(array.shape)


ROUNDINGS = {
    "two decimals": lambda x: x.round(2),
    "three decimals": lambda x: x.round(3),
    "eight decimals": lambda x: x.round(8),
    "four digits": significant_digits,
    "single": np.complex64,
    "single, then widened": lambda x: np.complex64(x).astype(complex),
    "decimals in single": lambda x: np.complex64(x.round(4)),
}


@pytest.mark.parametrize("name", ROUNDINGS)
@given(seed=st.integers(0, 2**32), is_ket=st.booleans())
def test_the_true_state_is_within_the_uncertainty(name, seed, is_ket):
    true = qc.random_ket(9, seed=seed) if is_ket else qc.random_state(9, rank=2, seed=seed)
    given = one_operand(ROUNDINGS[name](true), "rho")
    state, moved = validate(given)
    error = distance_moved(to_matrices(one_operand(true, "rho")), state)
    assert error <= moved + state_precision(given, moved) < 100 * error + 1e-5


def test_full_precision_names_and_short_exact_numbers():
    assert state_precision(one_operand(qc.random_state(9, seed=0), "rho"), 0) < 1e-14
    assert state_precision(one_operand("isotropic:2:0.6", "rho"), 0) == 0
    assert state_precision(one_operand(np.diag([0.5, 0, 0, 0.5]), "rho"), 0) < 0.003
