"""Opening the gradebook."""

from collections.abc import Iterator
from contextlib import contextmanager

from nbgrader.api import Gradebook
from sqlalchemy import Boolean, Column, Connection, MetaData, String, Table
from sqlalchemy.exc import OperationalError

from grader.course.course import Course
from grader.errors import WorkbookError
from grader.gradebook import BUSY_SECONDS, RESULTS_TABLE

# It lives beside the marks, so that one transaction writes both.
RESULTS = Table(
    RESULTS_TABLE,
    MetaData(),
    Column("unit", String, primary_key=True),
    Column("student", String, primary_key=True),
    Column("work", String, nullable=False),
    Column("course", String, nullable=False),
    Column("readable", Boolean, nullable=False),
    Column("result", String, nullable=False),
)


@contextmanager
def open_gradebook(course: Course) -> Iterator[Gradebook]:
    url = f"sqlite:///{course.gradebook_file}?timeout={BUSY_SECONDS}"
    try:
        with Gradebook(url, course.id) as gradebook:
            RESULTS.create(gradebook.engine, checkfirst=True)
            yield gradebook
    except OperationalError as error:
        raise WorkbookError(
            f"gradebook.db cannot be used ({error.orig}). No mark is lost; "
            "close whatever is using it, and run the command again."
        ) from error


@contextmanager
def connect(course: Course) -> Iterator[Connection]:
    """For work on a whole class: nbgrader's own methods query and commit row by row."""
    with open_gradebook(course) as gradebook, gradebook.engine.connect() as connection:
        yield connection
