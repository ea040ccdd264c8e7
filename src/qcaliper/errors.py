"""The errors that qcaliper raises on purpose."""


class InputError(ValueError):
    """An argument or a file cannot be used. The message names it, the defect and the mend."""


class ProofError(ValueError):
    """A proof does not establish the bound that is claimed for it."""
