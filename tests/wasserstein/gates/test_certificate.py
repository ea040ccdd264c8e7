from dataclasses import replace

import numpy as np
import pytest

import qcaliper as qc
from qcaliper.wasserstein.gates.covers import NormBound


@pytest.fixture(scope="module")
def result():
    return qc.gate_error_rate("cnot", qc.noisy_gate("cnot", "x-rotation:0.3:0.5", before=True))


def with_cover(result, **changes):
    return {"covers": (replace(result.covers[0], **changes),)}


FORGERIES = {
    "`upper`": lambda r: {"upper": r.upper * (1 - 1e-7)},
    "`lower`": lambda r: {"lower": r.lower * (1 + 1e-7)},
    "give `lower`": lambda r: {"state": np.eye(4)[0]},
    "give `upper`": lambda r: {"is_rate": False},
    "covers do not": lambda r: {"covers": (NormBound((0,)), NormBound((1,)))},
    "not normalised": lambda r: {"state": 2 * r.state},
    "not unitary": lambda r: {"gate": 0.9 * r.gate},
    "keep the trace": lambda r: {"kraus": r.kraus[1:]},
    "too far": lambda r: {"observable": 1.01 * r.observable, "site_terms": 1.01 * r.site_terms},
    "partition": lambda r: {"covers": ()},
    "do not sum": lambda r: with_cover(r, positive=0.99 * r.covers[0].positive),
    "not positive": lambda r: with_cover(r, positive=r.covers[0].positive - 1e-4 * np.eye(16)),
    "trace over site": lambda r: with_cover(
        r, positive=r.covers[0].positive[::-1], transposed=r.covers[0].transposed[::-1]
    ),
}


@pytest.mark.parametrize("message", FORGERIES)
def test_each_forgery_is_caught(result, message):
    with pytest.raises(qc.ProofError, match=message):
        replace(result, **FORGERIES[message](result)).verify()


def test_a_factor_may_not_use_a_bound_that_ignores_entanglement():
    alone = qc.gate_distance("identity:1", "depolarising:0.1")
    among_two = qc.gate_distance("identity:2", "depolarising:0.1@0")
    assert alone.upper < among_two.lower
    with pytest.raises(qc.ProofError, match="completely positive"):
        replace(among_two, covers=(alone.covers[0], NormBound((1,)))).verify()
