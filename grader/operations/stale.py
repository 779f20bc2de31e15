"""The last step of every operation that can change a mark."""

from collections.abc import Iterator

from grader.course.course import Course
from grader.course.layout import EXPORTS
from grader.gradebook.database import editing
from grader.gradebook.exports import mark_stale_exports


def rename_stale_exports(course: Course) -> Iterator[str]:
    if (course.root / EXPORTS).is_dir():
        with editing(course) as database:
            yield from mark_stale_exports(course, database)
