"""The QL algorithm for real symmetric tridiagonal matrices, one matrix per lane.

Shifts are explicit. That gives errors relative to the matrix's norm, which is all that is needed,
and lets a sweep pass through zero couplings, so that each lane deflates at its own pace.
"""

import math
from typing import Any

from qcaliper.kernels.jit import step
from qcaliper.kernels.lanes import any_lane, copysign, sqrt, where, zero_like

_SWEEPS_PER_EIGENVALUE = 30
_NEGLIGIBLE_COUPLING = 1e-17


@step
def diagonalise(
    diagonal: Any, coupling: Any, size: int, accuracy: float, vectors: Any, columns: int
) -> None:
    """Replace `diagonal` by the eigenvalues, unsorted, and rotate `vectors[:, :columns]` along.

    Rows of an identity become the eigenvectors. Couplings below `accuracy` times the norm are
    dropped. A lane that fails to converge gets NaN eigenvalues.
    """
    coupling[size - 1] = 0.0
    norm = zero_like(diagonal[0])
    for i in range(size):
        row_sum = abs(diagonal[i]) + abs(coupling[i])
        norm = where(row_sum > norm, row_sum, norm)
    negligible = accuracy * norm + _NEGLIGIBLE_COUPLING

    first = 0
    for _ in range(_SWEEPS_PER_EIGENVALUE * size):
        shift = _deflate_and_choose_shift(diagonal, coupling, first, size, negligible)
        while first < size - 1 and not any_lane(abs(coupling[first]) > 0.0):
            first += 1
        if first == size - 1:
            return
        _sweep(diagonal, coupling, first, size, shift, vectors, columns)
    for i in range(size):
        diagonal[i] = where(abs(coupling[i]) > negligible, math.nan, diagonal[i])


@step
def _deflate_and_choose_shift(
    diagonal: Any, coupling: Any, first: int, size: int, negligible: Any
) -> Any:
    """Zero negligible couplings; return Wilkinson's shift for each lane's first coupled pair."""
    top = below = link = zero_like(negligible)
    for i in range(size - 2, first - 1, -1):
        coupled = abs(coupling[i]) > negligible
        coupling[i] = where(coupled, coupling[i], 0.0)
        top = where(coupled, diagonal[i], top)
        below = where(coupled, diagonal[i + 1], below)
        link = where(coupled, coupling[i], link)
    half_gap = 0.5 * (below - top)
    radius = copysign(sqrt(half_gap * half_gap + link * link), half_gap)
    return where(abs(link) > 0.0, top - link * link / (half_gap + radius), 0.0)


@step
def _sweep(
    diagonal: Any, coupling: Any, first: int, size: int, shift: Any, vectors: Any, columns: int
) -> None:
    """One shifted QL step, by plane rotations from the last row up to row `first`."""
    sine = zero_like(shift)
    cosine = sine + 1.0
    pivot = diagonal[size - 1] - shift
    for i in range(size - 2, first - 1, -1):
        link, shifted = coupling[i], diagonal[i] - shift
        coupled = abs(link) > 0.0
        # An entry that is already an eigenvalue stays bit for bit, whatever other lanes need.
        moves = coupled | (abs(sine) > 0.0)
        carried_link, carried_pivot = cosine * link, cosine * pivot

        squared = pivot * pivot + link * link
        radius = sqrt(squared)
        inverse = radius * (1.0 / squared)
        coupling[i + 1] = sine * where(coupled, radius, pivot)
        cosine = where(coupled, pivot * inverse, 1.0)
        sine = where(coupled, link * inverse, 0.0)
        pivot = cosine * shifted - sine * carried_link
        rotated = carried_pivot + sine * (cosine * carried_link + sine * shifted)
        diagonal[i + 1] = where(moves, rotated + shift, diagonal[i + 1])

        upper, lower = vectors[i], vectors[i + 1]
        for j in range(columns):
            above, beneath = upper[j], lower[j]
            lower[j] = sine * above + cosine * beneath
            upper[j] = cosine * above - sine * beneath
    coupling[first] = sine * pivot
    diagonal[first] = where(abs(sine) > 0.0, cosine * pivot + shift, diagonal[first])
