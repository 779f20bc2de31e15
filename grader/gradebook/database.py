"""Opening the gradebook."""

import os
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager

from nbgrader.api import Gradebook
from sqlalchemy import Connection
from sqlalchemy.exc import DatabaseError, OperationalError

from grader.course.course import Course
from grader.course.deadlines import Deadlines
from grader.course.layout import gradebook_url
from grader.errors import WorkbookError
from grader.gradebook import BUSY_SECONDS
from grader.gradebook.schedule import Schedule
from grader.gradebook.tables import OURS


@contextmanager
def open_gradebook(course: Course) -> Iterator[Gradebook]:
    url = f"{gradebook_url(course.root)}?timeout={BUSY_SECONDS}"
    # nbgrader runs `alembic` to create a gradebook, also when the environment is not activated.
    if not course.gradebook_file.exists():
        os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    try:
        with Gradebook(url, course.id) as gradebook:
            OURS.create_all(gradebook.engine)
            yield gradebook
    except DatabaseError as error:
        raise WorkbookError(
            f"gradebook.db cannot be used ({error.orig}). No mark is lost; "
            "close whatever is using it, and run the command again."
            if isinstance(error, OperationalError)
            else f"gradebook.db is damaged ({error.orig}). Put your last copy of it back."
        ) from error


@contextmanager
def connect(course: Course) -> Iterator[Connection]:
    """For work on a whole class: nbgrader's own methods query and commit row by row."""
    with open_gradebook(course) as gradebook, gradebook.engine.connect() as connection:
        connection.info["course"] = course
        yield connection


@contextmanager
def editing(course: Course) -> Iterator[Connection]:
    """A connection for an operation that changes the course, which takes the course's lock."""
    with course.locked(), connect(course) as database:
        yield database


@contextmanager
def writing(database: Connection) -> Iterator[None]:
    """One short transaction, in which nobody can write between what it reads and what it writes."""
    database.exec_driver_sql("BEGIN IMMEDIATE")
    try:
        yield
        database.commit()
    finally:
        database.rollback()


def schedule_of(database: Connection, unit: str) -> Schedule:
    """A unit's deadlines, under the late policy of the course that `connect` was given."""
    return Schedule(database, Deadlines.of(database.info["course"]), unit)
