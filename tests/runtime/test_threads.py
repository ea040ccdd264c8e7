import threading

import numpy as np  # noqa: F401 (loads the BLAS whose threads are counted)
import pytest
from threadpoolctl import threadpool_info

from qcaliper.runtime.threads import map_in_order, thread_pool


def test_answers_keep_their_order_and_jobs_are_drawn_lazily():
    drawn, leads = [], []

    def jobs():
        for job in range(200):
            drawn.append(job)
            yield job

    answers = map_in_order(lambda job, _: [job], jobs(), 2, lambda n: leads.append(len(drawn) - n))
    assert answers == [[job] for job in range(200)]
    assert max(leads) <= 9


@pytest.mark.parametrize("jobs", [[0], [0, 1]])
def test_an_interrupt_ends_the_running_jobs(jobs):
    started, ended = threading.Event(), threading.Event()

    def endless(_, checkpoint):
        started.set()
        try:
            while True:
                checkpoint()
        finally:
            ended.set()

    def interrupt(_):
        started.wait()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        map_in_order(endless, jobs, 1, interrupt)
    assert ended.wait(60)


def test_overlapping_pools_leave_blas_as_it_was():
    before = threadpool_info()
    first, second = thread_pool(1), thread_pool(1)
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"} == {1}
    second.__exit__(None, None, None)
    assert threadpool_info() == before
