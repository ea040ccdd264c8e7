"""Running serial kernels on several cores.

Threads last for one call, so nothing is left behind for a forked child to trip over.
"""

import collections
import contextlib
import functools
import itertools
import math
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from qcaliper.runtime.options import whole_number

Job = TypeVar("Job")
Answer = TypeVar("Answer", bound=Sized)
Checkpoint = Callable[[], None]

_JOBS_AHEAD_PER_WORKER = 4
_HEARTBEAT_SECONDS = 0.2


def worker_count(workers: int | None) -> int:
    """The number asked for, or by default every core that this process may use."""
    if workers is not None:
        return whole_number(workers, "workers", 1)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextlib.contextmanager
def thread_pool(workers: int) -> Iterator[ThreadPoolExecutor]:
    """Threads that each run BLAS serially, and that Ctrl-C does not wait for."""
    threads = ThreadPoolExecutor(workers, thread_name_prefix="qcaliper")
    with serial_blas:
        try:
            yield threads
        except BaseException:
            threads.shutdown(wait=False, cancel_futures=True)
            raise
        threads.shutdown()


def piece_length(total: int | None, taken: int, workers: int, shortest: int, longest: int) -> int:
    """How many items the next job should hold: fewer towards the end, so workers end together."""
    if total is None or workers == 1:
        return longest
    share = math.ceil((total - taken) / (2 * workers))
    return min(max(share, min(shortest, math.ceil(total / workers)), 1), longest)


def map_in_order(
    work: Callable[[Job, Checkpoint], Answer],
    jobs: Iterable[Job],
    workers: int,
    heartbeat: Callable[[int], None] = lambda _: None,
) -> list[Answer]:
    """Do the jobs on threads, drawing only a few ahead so that they need not all fit in memory.

    `work` calls its checkpoint often, which ends it if the caller has failed or been interrupted.
    `heartbeat` hears the total length of the answers so far, a few times a second. A lone job
    runs in the caller's thread, and the heartbeat is then its checkpoint.
    """
    waiting = iter(jobs)
    first_two = list(itertools.islice(waiting, 2))
    if len(first_two) < 2:  # Starting a thread can take longer than the job.
        with serial_blas:
            return [work(job, lambda: heartbeat(0)) for job in first_two]
    abandoned = threading.Event()
    running: collections.deque[Future[Answer]] = collections.deque()
    answers: list[Answer] = []
    done = 0

    def checkpoint() -> None:
        if abandoned.is_set():
            raise CancelledError

    def collect_until(remaining: int) -> None:
        nonlocal done
        while len(running) > remaining:
            if wait([running[0]], _HEARTBEAT_SECONDS).done:
                answers.append(running.popleft().result())
                done += len(answers[-1])
            heartbeat(done)

    with thread_pool(workers) as threads:
        try:
            for job in itertools.chain(first_two, waiting):
                running.append(threads.submit(work, job, checkpoint))
                collect_until(_JOBS_AHEAD_PER_WORKER * workers)
            collect_until(0)
        finally:
            abandoned.set()
    return answers


class _SerialBlas:
    """Holds BLAS to one thread while any caller needs that. The setting is process-wide."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders = 0
        self._limit: Any = None
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._replace_lock)

    def __enter__(self) -> None:
        with self._lock:
            if self._holders == 0:
                self._limit = _blas_controller(len(sys.modules)).limit(limits=1, user_api="blas")
            self._holders += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._holders -= 1
            if self._holders == 0:
                self._limit.restore_original_limits()

    def _replace_lock(self) -> None:
        self._lock = threading.Lock()


@functools.lru_cache(maxsize=1)
def _blas_controller(modules_loaded: int) -> Any:
    """Finding the libraries is slow, and only an import can bring another."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


serial_blas = _SerialBlas()
