"""`qcaliper verify`."""

from pathlib import Path


def verify(certificate: Path, /, *, json: bool = False) -> None:
    """Recheck every proof in a saved certificate, without any solver.

    Exits with 1 if a proof fails.

    Parameters
    ----------
    certificate
        A file written by --save.
    json
        Print the proven claims as JSON.
    """
    from qcaliper.cli.claims import claim_fields, claim_in_words
    from qcaliper.cli.output import print_json, print_json_list
    from qcaliper.errors import ProofError
    from qcaliper.io.certificates import load_certificates

    entries = load_certificates(certificate)
    labels = [f"[{index}] " if len(entries) > 1 else "" for index in range(len(entries))]
    for label, entry in zip(labels, entries, strict=True):
        try:
            entry.verify()
        except ProofError as error:
            raise ProofError(f"{certificate}: {label}{error}") from None
    if json and len(entries) > 1:
        print_json_list(map(claim_fields, entries))
    elif json:
        print_json(claim_fields(entries[0]))
    else:
        for label, entry in zip(labels, entries, strict=True):
            print(f"{label}Proven: {claim_in_words(entry)}.")
