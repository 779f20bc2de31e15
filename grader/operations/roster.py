"""Enrolling students."""

from collections.abc import Iterator
from pathlib import Path

from grader.course.course import Course
from grader.gradebook.database import editing
from grader.lms.enrol import enrol


def roster(course: Course, path: Path, id_column: str | None = None) -> Iterator[str]:
    with editing(course) as database:
        yield from enrol(course, database, path, id_column)
