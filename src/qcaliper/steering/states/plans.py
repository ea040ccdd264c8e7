"""Which proofs to try for a state, and in what order."""

import math
from typing import NamedTuple

from qcaliper.quantum.types import Dims
from qcaliper.runtime.ascent import Schedule
from qcaliper.steering.states.search import HOPEFUL_GAIN, Search


class Effort(NamedTuple):
    most_strategies: int  # If the steered party is a qutrit.
    schedule: Schedule
    model_tol: float
    until_decided: bool


EFFORTS = {
    "decide": Effort(3**7, Schedule(4, 30, 1e-3), 1e-3, until_decided=True),
    "medium": Effort(3**7, Schedule(4, 60, 1e-4), 3e-4, until_decided=False),
    "high": Effort(3**9, Schedule(6, 60, 1e-4), 3e-5, until_decided=False),
}

_TO_CONVERGENCE = Schedule(6, 300, 1e-7)
_FIRST_LOOK = Schedule(4, 12, 1e-2)
_DEAR_STRATEGIES, _FEW_ROUNDS = 3**7, Schedule(4, 12, 1e-4)
_STRATEGIES_IN_ALL_STARTS = 4000


def climb(search: Search, effort: Effort) -> None:
    """The see-saw with more and more settings. Models are tried before the dear steps."""

    def is_done() -> bool:
        return search.is_over or (effort.until_decided and search.is_decided)

    dims, most = search.state.dims, _most_settings(search.state.dims, effort)
    # Two settings come with many starts, which is what finds the steerable PPT states.
    for settings, starts, schedule in [
        (3, 8, _FIRST_LOOK),
        (2, 64, effort.schedule._replace(tol=1e-5)),
        (4, 16, effort.schedule),
    ]:
        if not is_done():
            search.try_see_saw(settings, starts, schedule)
    improve_model(search, effort)
    for settings in range(5, most + 1):
        before = search.best.upper
        if is_done():
            return
        strategies = dims[0] ** settings
        schedule = effort.schedule if strategies <= _DEAR_STRATEGIES else _FEW_ROUNDS
        search.try_see_saw(settings, _start_count(strategies, 8, 32), schedule)
        gain, missing = before - search.best.upper, abs(search.best.upper - 1)
        if effort.until_decided and not HOPEFUL_GAIN * gain > max(missing, 1e-6):
            return


def converge(search: Search, settings: int, effort: Effort) -> None:
    """The best inequality with exactly this many settings."""
    starts = _start_count(search.state.dims[0] ** settings // 8, 8, 64)
    search.try_see_saw(settings, starts, _TO_CONVERGENCE)
    improve_model(search, effort)


def improve_model(search: Search, effort: Effort) -> None:
    cannot_decide = search.is_decided or search.best.upper < 1
    if not (search.is_over or (effort.until_decided and cannot_decide)):
        search.try_terms(effort.model_tol, until_decided=effort.until_decided)


def _most_settings(dims: Dims, effort: Effort) -> int:
    strategies = effort.most_strategies * min(1, (3 / dims[1]) ** 3)
    return int(math.log(strategies + 0.5, dims[0]))


def _start_count(strategies: int, least: int, most: int) -> int:
    return min(max(_STRATEGIES_IN_ALL_STARTS // max(strategies, 1) // 8 * 8, least), most)
