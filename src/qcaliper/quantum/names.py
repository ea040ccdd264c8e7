"""States written as text, such as `ghz:4` or `isotropic:3:0.5`."""

import math

from qcaliper.quantum import states
from qcaliper.quantum.types import Array, Dims
from qcaliper.quantum.vocabulary import Entry, Vocabulary


def _basis(levels: list[int], d: int = 2) -> Array:
    return states.basis_state(levels, states.equal_sites(len(levels), d))


_FAMILIES = {
    "zero": Entry("N", "D", lambda n, d=2: states.dicke_state(n, 0, d)),
    "basis": Entry("L", "D", _basis),
    "plus": Entry("N", "D", states.plus_state),
    "ghz": Entry("N", "D", states.ghz_state),
    "ghz-minus": Entry("N", "", lambda n: states.ghz_state(n, phase=math.pi)),
    "w": Entry("N", "D", states.w_state),
    "dicke": Entry("NK", "D", states.dicke_state),
    "cluster": Entry("N", "D", states.cluster_state),
    "mixed": Entry("N", "D", states.maximally_mixed_state),
    "bell": Entry("", "D", states.maximally_entangled_state),
    "singlet": Entry("", "", lambda: states.werner_state(2, 1)),
    "isotropic": Entry("DV", "", states.isotropic_state),
    "werner": Entry("DV", "", states.werner_state),
}

STATE_NAMES = Vocabulary("state", _FAMILIES)


def named_state(text: str) -> tuple[Array, Dims]:
    """The ket or matrix that the text names, and its dims."""
    state, parameters = STATE_NAMES.build(text)
    d = parameters.get("D", 2)
    return state, (d,) * round(math.log(len(state), d))
