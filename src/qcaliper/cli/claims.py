"""What a certificate claims, for people and for programs."""

from typing import Any

from qcaliper.cli.output import bracket
from qcaliper.io.certificates import Certificate, kind_of

_QUANTITIES = {
    "w1": "W1 between the stored states",
    "lipschitz": "the Lipschitz constant of the stored observable",
}


def claim_in_words(certificate: Certificate) -> str:
    interval = bracket(certificate.lower, certificate.upper)
    return f"{_QUANTITIES[kind_of(certificate)]}, with dims {certificate.dims}, is in {interval}"


def claim_fields(certificate: Certificate) -> dict[str, Any]:
    return {
        "kind": kind_of(certificate),
        "verified": True,
        "lower": certificate.lower,
        "upper": certificate.upper,
        "dims": certificate.dims,
    }
