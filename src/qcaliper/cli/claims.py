"""What a certificate claims, for people and for programs."""

from typing import TYPE_CHECKING, Any

from qcaliper.io.certificates import Certificate, kind_of
from qcaliper.report.numbers import bracket
from qcaliper.steering.states.certificate import SteeringCertificate
from qcaliper.steering.verdicts import Verdict

if TYPE_CHECKING:  # `verify` loads no solver.
    from qcaliper.steering.states.steerability import Steerability

_QUANTITIES = {
    "w1": "W1 between the stored states",
    "lipschitz": "the Lipschitz constant of the stored observable",
    "gate": "the worst-case W1 between the stored gate and channel",
    "visibility": "the critical visibility of the stored assemblage",
    "weight": "the steering weight of the stored assemblage",
    "robustness": "the steering robustness of the stored assemblage",
    "steering": "the critical visibility of the stored state",
}


def claim_in_words(certificate: Certificate) -> str:
    sites = f", with dims {certificate.dims}," if hasattr(certificate, "dims") else ""
    interval = bracket(certificate.lower, certificate.upper)
    per_site = ", per site" if getattr(certificate, "is_rate", False) else ""
    claim = f"{_QUANTITIES[kind_of(certificate)]}{per_site}{sites} is in {interval}"
    if not isinstance(certificate, SteeringCertificate):
        return claim
    verdict = certificate.verdict.in_words(certificate.direction)
    is_model = certificate.verdict == Verdict.UNSTEERABLE
    uncertainty = certificate.model_uncertainty if is_model else certificate.uncertainty
    return f"{claim}. At its stated uncertainty of {uncertainty:.2g}, it is {verdict}"


def claim_fields(certificate: Certificate) -> dict[str, Any]:
    fields: dict[str, Any] = {"kind": kind_of(certificate), "verified": True}
    fields |= {"lower": certificate.lower, "upper": certificate.upper}
    fields |= {
        name: getattr(certificate, name)
        for name in ("dims", "is_rate")
        if hasattr(certificate, name)
    }
    if isinstance(certificate, SteeringCertificate):
        fields |= steering_fields(certificate)
    return fields


def steering_fields(certificate: SteeringCertificate) -> dict[str, Any]:
    names = ["verdict", "direction", "margin", "white_noise", "uncertainty"]
    names += ["model_margin", "model_uncertainty"]
    settings = None if certificate.bases is None else len(certificate.bases)
    return {name: getattr(certificate, name) for name in names} | {"settings": settings}


def steering_record(result: "Steerability") -> dict[str, Any]:
    bracket = {"lower": result.lower, "upper": result.upper, "dims": result.dims}
    return steering_fields(result) | bracket | {"repair_distance": result.repair_distance}
