"""Grading many submissions at once, in worker processes."""

import gc
import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool

from grader.errors import WorkbookError
from grader.grading.submission import Job
from grader.results import SubmissionResult
from grader.run.workers import may_fork

# Windows allows no more.
MAX_SPAWNED = 61
BATCH_SECONDS = 0.3
_work: Callable[[Job], SubmissionResult]


def in_parallel(
    work: Callable[[Job], SubmissionResult], queue: list[Job], jobs: int
) -> Iterator[list[SubmissionResult]]:
    """The results in order, a few at a time: storing each alone takes over twice as long."""
    if jobs <= 1:
        yield from ([work(job)] for job in queue)
        return
    gc.freeze()
    # Forked workers inherit the masters and their expected values, which are worked out once.
    method, jobs = ("fork", jobs) if may_fork() else ("spawn", min(jobs, MAX_SPAWNED))
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context(method), _start_worker, (work,))
    try:
        waiting = deque(pool.submit(_do, job) for job in queue)
        while waiting:
            batch = [waiting.popleft().result()]
            wait([waiting[-1]] if waiting else [], BATCH_SECONDS)
            while waiting and waiting[0].done() and not waiting[0].exception():
                batch.append(waiting.popleft().result())
            yield batch
    except BrokenProcessPool as error:
        raise WorkbookError(
            "A grading process was killed. Run the command again to carry on."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[Job], SubmissionResult]) -> None:
    global _work
    _work = work
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker that outlived a killed grader would hold the course's lock for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(1)


def _do(job: Job) -> SubmissionResult:
    return _work(job)
