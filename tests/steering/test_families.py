"""The families' weights, against inequalities that know nothing of them."""

import numpy as np
import pytest

import qcaliper as qc
from qcaliper.runtime.ascent import Schedule
from qcaliper.runtime.limits import Limits
from qcaliper.steering.parties import steered
from qcaliper.steering.sdp.solver import solve_visibilities
from qcaliper.steering.states.families import Terms, all_families
from qcaliper.steering.states.see_saw import SeeSaw
from tests.steering.examples import random_povms


def signal_of(family, d):
    """With a maximally entangled ket, the term is 1/d + signal."""
    k = family.levels
    term = Terms(family, np.eye(d)[None], np.eye(k)[None]).total()
    return term - np.eye(d * k) / d, (d, k)


@pytest.mark.parametrize(("d", "settings"), [(2, 9), (3, 5)])
def test_the_see_saw_cannot_steer_a_term(d, settings):
    starts = qc.random_unitary(d, count=8 * settings, seed=0).reshape(8, settings, d, d)
    for family in all_families(d)[1:]:
        found = SeeSaw(*signal_of(family, d), lambda: True).search(starts, Schedule(4, 20, 1e-3))
        assert (0.93 if d == 2 else 0.7) < found.strengths[0] <= 1 + 1e-9, family


def test_povms_cannot_steer_a_qubit_term():
    povms = random_povms(2, 5 * 16, 4, seed=0).reshape(16, 5, 4, 2, 2)
    for family in all_families(2)[1:]:
        signal, dims = signal_of(family, 2)
        signals = steered(signal + np.eye(4) / 2, dims, povms) - np.eye(2) / 4
        assert (solve_visibilities(signals, Limits(1e-6, 100), lambda: None).lower > 1).all()
