"""The memory of the solver: a list of problems, and a few slots in which they take turns.

Several problems are in flight at once so that their matrices fill the SIMD lanes together. Each
slot follows its own schedule, so an answer does not depend on what else was in the pool.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qcaliper.wasserstein.anderson import History, new_history
from qcaliper.wasserstein.sectors import Sectors
from qcaliper.wasserstein.sites import Sites, site_tables

FREE = -1
ALL_SITES = -1
PARTS, DUALS = 0, 1
SINGLE, DOUBLE, CHECKED = 0, 1, 2

_FIRST_STEP = 0.8  # In units of the typical eigenvalue of a part.

PROBLEM = np.dtype(
    [
        ("site", np.intp),  # ALL_SITES, or the only site that has a part.
        ("iterations", np.intp),
        ("lower", float),
        ("upper", float),
        ("neglected", float),  # A bound on the cost of what the sectors leave out.
    ]
)

_SLOT = np.dtype(
    [
        ("problem", np.intp),
        ("step", float),
        ("stretch", float),  # The step over its first value.
        ("residual", float),
        ("last_residual", float),
        ("steps", np.intp),  # Since Anderson's memory was reset.
        ("precision", np.intp),
        ("next_balance", np.intp),
        ("next_check", np.intp),
        ("check_below", float),  # The residual at which the bracket is expected to have closed.
        ("due", np.intp),
    ]
)


class Pool(NamedTuple):
    """Matrices are packed, and a row of `point` holds the flattened blocks of a slot's parts."""

    sites: Sites
    parts: int
    blocks: int  # Of each part.
    tol: float
    first_step: float
    targets: NDArray[np.float64]
    problems: NDArray[np.void]
    admitted: NDArray[np.intp]  # One number: how many problems have been given a slot.
    slots: NDArray[np.void]
    point: NDArray[np.float64]
    clipped: NDArray[np.float64]
    residual: NDArray[np.float64]
    multiplier: NDArray[np.float64]
    history: History
    candidates: NDArray[np.float64]  # By slot, then PARTS or DUALS.
    matrices: tuple[NDArray[np.float64], ...]  # Point, clipped and candidates, as stacks of blocks.
    block_spectra: NDArray[np.float64]  # Of the candidates.
    spectra: NDArray[np.float64]  # The same numbers, with a row for each part.
    proofs: NDArray[np.float64]  # The best candidates so far.
    proof_multiplier: NDArray[np.float64]
    limits: NDArray[np.float64]
    queues: NDArray[np.intp]  # Blocks waiting, by SINGLE, DOUBLE or CHECKED.
    queued: NDArray[np.intp]


def new_pool(
    targets: NDArray[np.float64],
    sectors: Sectors,
    *,
    only_sites: NDArray[np.intp] | None,
    slots: int,
    tol: float,
) -> Pool:
    """A pool for a stack of targets, each split over all sites or confined to one."""
    blocks, size = sectors.blocks.shape
    parts, entries = len(sectors.dims) if only_sites is None else 1, blocks * size**2
    length = parts * entries
    problems = np.zeros(len(targets), PROBLEM)
    problems["site"] = ALL_SITES if only_sites is None else only_sites
    problems["upper"], problems["neglected"] = np.inf, sectors.neglected_costs(targets)
    states = np.zeros(slots, _SLOT)
    states["problem"] = FREE
    point, clipped = np.zeros((slots, length)), np.zeros((slots, length))
    candidates, spectra = np.zeros((slots, 2, length)), np.zeros((slots * 2 * parts, blocks * size))
    return Pool(
        sites=site_tables(sectors),
        parts=parts,
        blocks=blocks,
        tol=float(tol),
        first_step=_FIRST_STEP / (parts * math.sqrt(len(sectors.labels))),
        targets=sectors.reduced(targets),
        problems=problems,
        admitted=np.zeros(1, np.intp),
        slots=states,
        point=point,
        clipped=clipped,
        residual=np.zeros((slots, length)),
        multiplier=np.zeros((slots, entries)),
        history=new_history(slots, length),
        candidates=candidates,
        matrices=tuple(rows.reshape(-1, size, size) for rows in (point, clipped, candidates)),
        block_spectra=spectra.reshape(-1, size),
        spectra=spectra,
        proofs=np.zeros((slots, 2, length)),
        proof_multiplier=np.zeros((slots, entries)),
        limits=np.zeros(slots * parts * blocks),
        queues=np.zeros((3, slots * 2 * parts * blocks), np.intp),
        queued=np.zeros(3, np.intp),
    )
