"""Improving orthonormal bases against fixed operators, by rotating two kets at a time."""

import math

from qcaliper.kernels.jit import kernel, step
from qcaliper.quantum.types import Array

_SWEEPS = 30
_SETTLED = 1e-14  # The sum of the squared sines of a sweep's rotations.


@kernel
def lower_expectations(bases: Array, operators: Array) -> None:
    """Turn each basis, in place, to a local minimum of Σ_a ⟨u_a|operators[a]|u_a⟩.

    The kets u_a are columns. Their phases do not drift, so successive bases can be subtracted.
    """
    for index in range(len(bases)):
        for _ in range(_SWEEPS):
            turned = 0.0
            for a in range(bases.shape[1]):
                for b in range(a):
                    turned += _rotate_pair(bases[index], operators[index], a, b)
            if turned < _SETTLED:
                break


@step
def _rotate_pair(basis: Array, operators: Array, a: int, b: int) -> float:
    """Within their plane, u_a becomes the lowest eigenvector of operators[a] − operators[b]."""
    half_gap, coupling = 0.0, 0j
    for i in range(len(basis)):
        on_a = on_b = 0j
        for j in range(len(basis)):
            entry = operators[a, i, j] - operators[b, i, j]
            on_a += entry * basis[j, a]
            on_b += entry * basis[j, b]
        half_gap += 0.5 * (basis[i, b].conjugate() * on_b - basis[i, a].conjugate() * on_a).real
        coupling += basis[i, b].conjugate() * on_a
    size = abs(coupling)
    angle = 0.5 * math.atan2(size, half_gap)
    cosine, sine = math.cos(angle), math.sin(angle) * (coupling / size if size else 1 + 0j)
    for i in range(len(basis)):
        first, second = basis[i, a], basis[i, b]
        basis[i, a] = cosine * first - sine * second
        basis[i, b] = cosine * second + sine.conjugate() * first
    return abs(sine) ** 2
