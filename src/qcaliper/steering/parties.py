"""Operators on two parties, of which the first measures and the second is steered."""

import math
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from qcaliper.errors import InputError
from qcaliper.quantum.boundary import ROUND_OFF
from qcaliper.quantum.matrices import from_spectrum, hermitian_part, keep_sites, kron, sandwich
from qcaliper.quantum.types import Array, Dims

Direction: TypeAlias = Literal["A->B", "B->A"]

# A marginal's smaller eigenvalues count as zero, because a filter would magnify their round-off.
SUPPORT_FLOOR = 1e-11


class Filter(NamedTuple):
    """The local filter that takes the steered party's marginal to the identity on its support."""

    forward: Array
    backward: Array  # The square root of the marginal.
    kernel: Array  # The projector onto what lies outside the support.

    def loses(self, operators: Array) -> Array:
        """Which operators on the steered party have more than round-off outside the support."""
        return np.abs(self.kernel @ operators).max(axis=(-2, -1)) > ROUND_OFF


def filter_for(marginal: Array, floor: Array | float = SUPPORT_FLOOR) -> Filter:
    values, vectors = np.linalg.eigh(marginal)
    inside, roots = values > floor, np.sqrt(np.maximum(values, SUPPORT_FLOOR))
    return Filter(*from_spectrum(np.array([inside / roots, inside * roots, ~inside]), vectors))


def as_equal_parties(size: int) -> Dims:
    """Read a perfect square as two equal parties."""
    if math.isqrt(size) ** 2 != size:
        raise InputError(
            f"Dimension {size} is not a perfect square, so the parties are unknown. Give their "
            "dimensions, such as dims=(2, 3) or --dims 2,3."
        )
    return (math.isqrt(size),) * 2


def check_two_parties(dims: Dims) -> None:
    if len(dims) != 2:
        half = len(dims) // 2
        raise InputError(
            f"Steering needs two parties, but the sites are {dims}. Group them with dims, such as "
            f"{(math.prod(dims[:half]), math.prod(dims[half:]))}."
        )


def as_direction(text: str) -> Direction:
    """ "A->B" if the first party measures. Case, spaces and the arrow do not matter."""
    letters = "".join(letter for letter in str(text).upper() if letter not in " ->→")
    if letters not in {"AB", "BA"}:
        raise InputError(f'direction must be "A->B" or "B->A"; got {text!r}.')
    return "A->B" if letters == "AB" else "B->A"


def measuring_party_first(operator: Array, dims: Dims, direction: str) -> tuple[Array, Dims]:
    """Swap the parties if the second one measures. Doing so twice changes nothing."""
    if direction == "A->B":
        return operator, dims
    return keep_sites(operator, dims, [1, 0]), dims[::-1]


def steering_noise(operator: Array, dims: Dims) -> Array:
    """1/d ⊗ Tr_A: what is left if the measuring party's system is replaced by white noise."""
    return kron(np.eye(dims[0]) / dims[0], keep_sites(operator, dims, [1]))


def filtered(operator: Array, dims: Dims, local: Array) -> Array:
    """(1⊗G) X (1⊗G)†."""
    return sandwich(kron(np.eye(dims[0]), local), operator)


def steered(operator: Array, dims: Dims, effects: Array) -> Array:
    """Tr_A[(M⊗1) X] for each effect M."""
    return _contract(effects, operator.reshape(*dims, *dims).transpose(2, 0, 1, 3))


def pulled_back(operator: Array, dims: Dims, observables: Array) -> Array:
    """Tr_B[(1⊗F) X] for each observable F."""
    return _contract(observables, operator.reshape(*dims, *dims).transpose(3, 1, 0, 2))


def sum_of_products(first: Array, second: Array) -> Array:
    """Σ first ⊗ second, over all leading axes."""
    products = kron(first, second)
    return hermitian_part(products.reshape(-1, *products.shape[-2:]).sum(axis=0))


def _contract(matrices: Array, tensor: Array) -> Array:
    inside, outside = tensor.shape[0] ** 2, tensor.shape[2:]
    flat = matrices.reshape(-1, inside) @ tensor.reshape(inside, -1)
    return flat.reshape(*matrices.shape[:-2], *outside)
