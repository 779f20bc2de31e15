"""Opening the gradebook."""

import os
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from nbgrader.api import Gradebook
from sqlalchemy import Connection, Engine, NullPool, create_engine, inspect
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
    """nbgrader's own interface. Opening it makes the file, and any table that is missing."""
    # nbgrader runs `alembic` to create a gradebook, also when the environment is not activated.
    if not course.gradebook_file.exists():
        os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    with _in_plain_words(), Gradebook(_url(course), course.id) as gradebook:
        OURS.create_all(gradebook.engine)
        yield gradebook


@contextmanager
def connect(course: Course) -> Iterator[Connection]:
    """For work on a whole class: nbgrader's own methods query and commit row by row."""
    with _in_plain_words():
        engine = _engine(_url(course))
        if (
            not course.gradebook_file.exists()
            or OURS.tables.keys() - inspect(engine).get_table_names()
        ):
            with open_gradebook(course):
                pass
        with engine.connect() as connection:
            connection.info["course"] = course
            yield connection


def _url(course: Course) -> str:
    return f"{gradebook_url(course.root)}?timeout={BUSY_SECONDS}"


@lru_cache(maxsize=8)
def _engine(url: str) -> Engine:
    """It keeps the statements that it has compiled, and no connection."""
    return create_engine(url, poolclass=NullPool)


@contextmanager
def _in_plain_words() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        raise WorkbookError(
            f"gradebook.db cannot be used ({error.orig}). No mark is lost; "
            "close whatever is using it, and run the command again."
            if isinstance(error, OperationalError)
            else f"gradebook.db is damaged ({error.orig}). Put your last copy of it back."
        ) from error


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
