import math
from dataclasses import replace

import numpy as np
import pytest

import qcaliper as qc
from tests.steering.examples import one_way_state, random_assemblage

SIGMA = random_assemblage(rank=3)


def assert_caught(certificate, message, **changes):
    with pytest.raises(qc.ProofError, match=message):
        replace(certificate, **changes).verify()


@pytest.mark.parametrize(
    "quantity", [qc.critical_visibility, qc.steering_weight, qc.steering_robustness]
)
def test_forged_claims_about_assemblages(quantity):
    result = quantity(SIGMA)
    middle, spike = result.value, np.diag([1e-3, 0, 0])
    assert_caught(result, "`lower`", lower=middle)
    assert_caught(result, "`upper`", upper=middle)
    assert_caught(result, "not positive", hidden_states=result.hidden_states - spike)
    assert_caught(result, "shape", hidden_states=result.hidden_states[1:])
    assert_caught(result, "signals", assemblage=SIGMA + np.eye(3)[0, :, None, None, None] * spike)
    harmful = 1 if quantity is qc.steering_robustness else -1
    assert_caught(result, "A strategy breaks", inequality=result.inequality + harmful * spike)


def test_forged_inequalities_of_states():
    result = qc.steerability(qc.random_state(9, rank=4, seed=0), method="see-saw")
    proof = result.proof
    assert_caught(result, "`upper`", upper=0.999 * result.upper)
    assert_caught(result, "`upper`", proof=None)
    assert_caught(result, "`lower`", direction="B->A")
    assert_caught(result, "orthonormal", proof=replace(proof, bases=1.001 * proof.bases))
    assert_caught(result, "A strategy", proof=replace(proof, terms=proof.terms - 1e-3 * np.eye(3)))
    assert_caught(result, "negative", uncertainty=-1.0)


def test_cancelling_constants_buy_no_margin():
    result = qc.steerability("isotropic:2:0.4", settings=2)
    terms = result.inequality + 1e17 * np.array([1, -1])[:, None, None, None] * np.eye(2)
    assert replace(result, proof=replace(result.proof, terms=terms)).margin == 0


def test_forged_twirlings():
    result = qc.steerability("isotropic:3:0.5")
    assert_caught(result, "no family", proof=replace(result.proof, family="qubit"))
    assert_caught(result, "`upper`", proof=replace(result.proof, family="werner"))
    assert_caught(result, "normalised", proof=replace(result.proof, ket=0 * result.proof.ket))


def test_forged_models():
    result = qc.steerability("werner:3:0.6")
    model = result.model
    assert_caught(result, "do not sum", lower=result.lower * (1 - 1e-7))
    assert_caught(result, "more than noise", model=None)
    assert_caught(result, "finite", lower=math.inf)
    assert_caught(
        result, "unitary", model=replace(model, frames=2 * model.frames, kets=model.kets / 2)
    )
    assert_caught(result, "do not sum", model=replace(model, families=("product",) * 9))
    assert_caught(result, "do not fit", model=replace(model, families=model.families[1:]))

    qubits = qc.steerability(one_way_state())
    assert_caught(qubits, "does not give `lower`", lower=1.001 * qubits.lower)
    assert_caught(qubits, "does not apply", model=replace(qubits.model, balance=-1.0))
    assert_caught(result, "does not apply", model=qubits.model)


def test_huge_terms_prove_nothing_about_assemblages():
    paulis = qc.mub_measurements(2, 2)
    weight = qc.steering_weight(qc.assemblage("zero:2", paulis))
    terms = np.zeros((2, 2, 2, 2), complex)
    terms[0, 1] = 1e15 * np.eye(2)
    nothing = 0 * weight.hidden_states
    assert_caught(weight, "`lower`", lower=1.0, upper=1.0, inequality=terms, hidden_states=nothing)

    visibility = qc.critical_visibility(qc.assemblage("isotropic:2:0.3", paulis))
    terms = visibility.inequality + 2.0**49 * np.array([1, -1])[:, None, None, None] * np.eye(2)
    assert_caught(visibility, "`upper`", inequality=terms)
