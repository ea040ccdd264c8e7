"""Named noise, such as `bit-flip:0.01`, or `amplitude-damping:0.1@0,2` on chosen sites."""

import functools
import math
from collections.abc import Callable, Sequence

import numpy as np

from qcaliper.errors import InputError
from qcaliper.quantum.choi import choi_from_kraus, kraus_from_choi
from qcaliper.quantum.gates import PAULIS, pauli_rotation
from qcaliper.quantum.matrices import all_products, keep_sites, kron
from qcaliper.quantum.types import Array, Dims
from qcaliper.quantum.vocabulary import Entry, Vocabulary
from qcaliper.runtime.options import real_number

Noise = Callable[[Dims], Array]  # From the dims of the noisy sites to Kraus operators.


def noise_in_turn(names: Sequence[str], dims: Dims) -> Array:
    """The Kraus operators of each named noise after the one before."""
    nothing = np.eye(math.prod(dims), dtype=complex)[None]
    return functools.reduce(
        _followed_by, (_named_noise(str(name), dims) for name in names), nothing
    )


def _named_noise(text: str, dims: Dims) -> Array:
    """Kraus operators on all the sites. Without `@`, the noise acts on every one."""
    name, at, listed = text.partition("@")
    noise, _ = NOISE_NAMES.build(name)
    words = [word.strip() for word in listed.split(",")]
    sites = [int(word) for word in words if word.isdecimal()] if at else list(range(len(dims)))
    if at and (len(set(sites)) < len(words) or max(sites) >= len(dims)):
        raise InputError(f"In {text!r}: after @, list different sites from 0 to {len(dims) - 1}.")
    return _on_sites(noise(tuple(dims[site] for site in sites)), sites, dims)


def _followed_by(first: Array, second: Array) -> Array:
    """Long lists are composed as superoperators, so that they stay within D² operators."""
    size = first.shape[-1]
    if len(first) * len(second) <= size**2:
        return (second[:, None] @ first).reshape(-1, size, size)
    early, late = (choi_from_kraus(kraus).reshape((size,) * 4) for kraus in (first, second))
    composed = np.einsum("iajb,acbd->icjd", early, late, optimize=True)
    return kraus_from_choi(composed.reshape(size**2, size**2))


def _on_sites(kraus: Array, sites: Sequence[int], dims: Dims) -> Array:
    order = [*sites, *(site for site in range(len(dims)) if site not in sites)]
    padded = kron(kraus, np.eye(math.prod(dims) // kraus.shape[-1]))
    return keep_sites(padded, tuple(dims[site] for site in order), np.argsort(order).tolist())


def _on_each_qubit(kraus: Array) -> Noise:
    def noise(dims: Dims) -> Array:
        if set(dims) != {2}:
            raise InputError(f"That noise acts on qubits, but its sites have dims {dims}.")
        return all_products([kraus] * len(dims))

    return noise


def _sometimes(error: Array, probability: float) -> Array:
    """The Kraus operators `error` with this probability, and otherwise nothing."""
    weight = real_number(probability, "The probability", 0, 1)
    nothing = np.eye(error.shape[-1])[None]
    kraus = np.concatenate([math.sqrt(1 - weight) * nothing, math.sqrt(weight) * error])
    return kraus[kraus.any(axis=(1, 2))]


def _depolarising(size: int, probability: float) -> Array:
    """White noise is the mean over the size² products of shifts and phases, the identity too."""
    shift, phase, level = np.indices((size,) * 3).reshape(3, size**2, size)
    errors = np.zeros((size**2, size, size), complex)
    errors[shift * size + phase, (level + shift) % size, level] = np.exp(
        2j * np.pi * phase * level / size
    )
    share = real_number(probability, "The probability", 0, 1) * (1 - size**-2)
    return _sometimes(errors[1:] / math.sqrt(size**2 - 1), share)


def _local_depolarising(probability: float) -> Noise:
    return lambda dims: all_products([_depolarising(d, probability) for d in dims])


def _amplitude_damping(probability: float) -> Noise:
    decay = real_number(probability, "The probability", 0, 1)
    return _on_each_qubit(np.sqrt(np.array([[[1, 0], [0, 1 - decay]], [[0, decay], [0, 0]]])))


def _flip(axis: int) -> Entry:
    return Entry("P", "", lambda p: _on_each_qubit(_sometimes(PAULIS[[axis]], p)))


def _rotation(axis: int) -> Entry:
    def build(angle: float, probability: float = 1.0) -> Noise:
        return _on_each_qubit(_sometimes(pauli_rotation([axis], angle)[None], probability))

    return Entry("A", "P", build)


NOISE_NAMES = Vocabulary(
    "noise",
    {
        "bit-flip": _flip(1),
        "phase-flip": _flip(3),
        "x-rotation": _rotation(1),
        "z-rotation": _rotation(3),
        "depolarising": Entry("P", "", _local_depolarising),
        "joint-depolarising": Entry(
            "P", "", lambda p: lambda dims: _depolarising(math.prod(dims), p)
        ),
        "amplitude-damping": Entry("P", "", _amplitude_damping),
    },
    {"depolarizing": "depolarising", "joint-depolarizing": "joint-depolarising"},
)
