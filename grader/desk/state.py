"""What the server keeps between requests. Every mark, link and claim is in the gradebook."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, create_engine

from grader.course.course import Course
from grader.desk.access import Access
from grader.desk.units import Units
from grader.errors import WorkbookError
from grader.gradebook.database import connect
from grader.operations.tasks import Task, run_task
from grader.report.views import view_templates

MAX_JOBS_SHOWN = 3
# Enough for the pages that one question of 3,000 students is spread over.
CACHE_KB = 64_000


@dataclass
class Job:
    task: Task
    # Whether it worked, and what it printed.
    outcome: Future[tuple[bool, str]]


class Desk:
    def __init__(self, course: Course, access: Access) -> None:
        self.root, self.access, self.units = course.root, access, Units()
        self.templates = view_templates("grader.desk")
        self.templates.tests["finished"] = Future.done
        # Opening the gradebook through nbgrader checks every table, which is too slow for each key.
        with connect(course) as database:
            self._engine = create_engine(database.engine.url, pool_use_lifo=True, max_overflow=-1)
        self.uploads = TemporaryDirectory(prefix="workbook-desk-")
        self._runner = ThreadPoolExecutor(1)
        self.jobs: list[Job] = []

    @contextmanager
    def opened(self) -> Iterator[tuple[Course, Connection]]:
        """The settings are read each time, so that an edit to them shows at once."""
        course = Course.open(self.root)
        with self._engine.connect() as database:
            database.info["course"] = course
            database.exec_driver_sql(f"PRAGMA cache_size = -{CACHE_KB}")
            yield course, database

    def start(self, marker: str, task: Task) -> None:
        """Jobs run one at a time, in the order in which they were asked for."""

        def run() -> tuple[bool, str]:
            with self.opened() as (course, database):
                return run_task(course, database, marker, task)

        running = [job for job in self.jobs if not job.outcome.done()]
        if task not in [job.task for job in running]:
            done = [job for job in self.jobs if job not in running][1 - MAX_JOBS_SHOWN :]
            self.jobs = [*done, *running, Job(task, self._runner.submit(_reported, run))]

    def dismiss_jobs(self) -> None:
        self.jobs = [job for job in self.jobs if not job.outcome.done()]

    def close(self) -> None:
        self._runner.shutdown(cancel_futures=True)
        self.uploads.cleanup()
        self._engine.dispose()


def _reported(run: Callable[[], tuple[bool, str]]) -> tuple[bool, str]:
    try:
        return run()
    except Exception as error:
        if not isinstance(error, WorkbookError):
            logging.exception("A job failed")
        return False, str(error)
