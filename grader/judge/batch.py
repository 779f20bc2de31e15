"""Grading a class: workers grade, and one writer records."""

import gc
import multiprocessing
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial

from grader.course.course import Course
from grader.errors import WorkbookError
from grader.gradebook.database import connect
from grader.gradebook.writer import Change, Writer
from grader.judge.notebook import Grader
from grader.judge.submission import Job, grade_folder
from grader.run.nursery import Nursery
from grader.verdicts import Result

_work: Callable[[Job], Result]


def grade_class(
    course: Course, unit: str, students: Sequence[str], version: str, nursery: Nursery, jobs: int
) -> Iterator[tuple[Result, Change]]:
    """Grade and record each student in turn. The caller holds the course's lock."""
    work = partial(grade_folder, course, unit, Grader(course, unit, nursery), version)
    with connect(course) as database:
        writer = Writer(database, unit, course.masters(unit))
        queue = [Job(student, writer.aliases(student)) for student in students]
        for result in _results(work, queue, min(jobs, len(queue))):
            yield result, writer.record(result)


def _results(work: Callable[[Job], Result], queue: list[Job], jobs: int) -> Iterator[Result]:
    if jobs <= 1:
        yield from map(work, queue)
        return
    gc.freeze()
    # Forked workers inherit the masters and their expected values, which are worked out once.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _start_worker, (work,))
    try:
        yield from pool.map(_do, queue)
    except BrokenProcessPool as error:
        raise WorkbookError(
            "A grading process was killed. Run the command again to carry on."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[Job], Result]) -> None:
    global _work
    _work = work
    threading.Thread(target=_end_with, args=[os.getppid()], daemon=True).start()


def _end_with(parent: int) -> None:
    """A worker that outlived a killed grader would hold the course's lock for ever."""
    while os.getppid() == parent:
        time.sleep(0.1)
    os._exit(1)


def _do(job: Job) -> Result:
    return _work(job)
