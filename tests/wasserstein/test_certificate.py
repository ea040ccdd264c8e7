import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import qcaliper as qc

ZI, ZZ = np.diag([1, 1, -1, -1]), np.diag([1, -1, -1, 1])
UPPER_CORNER = np.eye(4, k=3)


@pytest.fixture(scope="module", params=[1, 1e-9])
def result(request):
    rho, tau = qc.random_state(4, count=2, seed=0)
    return qc.w1(rho, rho + request.param * (tau - rho))


FORGERIES = {
    "do not cost": lambda r: {"upper": r.upper * (1 - 1e-8)},
    "does not give": lambda r: {"lower": r.lower * (1 + 1e-8)},
    "off by nan": lambda r: {"lower": np.nan},
    "do not sum": lambda r: {"decomposition": 0.999 * r.decomposition, "upper": 0.999 * r.upper},
    "trace over site 0": lambda r: {"decomposition": r.decomposition[::-1]},
    "too far": lambda r: {
        "observable": 1.001 * r.observable,
        "site_terms": 1.001 * r.site_terms,
        "lower": 1.001 * r.lower,
    },
    "acts on its own site": lambda r: {"site_terms": np.array([r.observable] * 2)},
    "too large": lambda r: {
        "observable": r.observable + 1e17 * np.eye(4),
        "site_terms": r.site_terms + 1e17 * np.eye(4),
    },
    "not Hermitian": lambda r: {"observable": r.observable + UPPER_CORNER},
    "NaN": lambda r: {"site_terms": np.nan * r.site_terms},
    "shape": lambda r: {"site_terms": r.site_terms[:1]},
    "negative eigenvalue": lambda r: {"rho": r.rho + ZZ, "sigma": r.sigma + ZZ},
    "trace of rho": lambda r: {"rho": r.rho + np.eye(4)},
}


@pytest.mark.parametrize("message", FORGERIES)
def test_each_forgery_is_caught(result, message):
    with pytest.raises(qc.ProofError, match=message):
        replace(result, **FORGERIES[message](result)).verify()


@pytest.mark.parametrize(
    ("message", "change"),
    [
        ("too far", {"upper": 1.99}),
        ("does not give", {"lower": 2.01}),
        ("too large", {"witness": ZI / 1.9}),
        ("trace over site 1", {"site": 1}),
        ("no site", {"site": 2}),
        ("acts on its own site", {"site_terms": np.array([ZI, ZI])}),
        ("finite", {"upper": np.inf}),
    ],
)
def test_lipschitz_forgeries(message, change):
    with pytest.raises(qc.ProofError, match=message):
        replace(qc.lipschitz(ZI), **change).verify()


def test_checking_loads_no_solver():
    code = "import sys, qcaliper.cli.claims; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    "claim", [{"upper": 1.9999}, {"lower": 12.0, "upper": 1e12}, {"lower": 0.0, "upper": 0.0}]
)
def test_a_multiple_of_the_identity_hides_nothing(claim):
    offset = 2.0**36 * np.eye(4)
    result = qc.lipschitz(ZI)
    shifted = replace(result, observable=ZI + offset, site_terms=result.site_terms + offset)
    with pytest.raises(qc.ProofError):
        replace(shifted, **claim).verify()
