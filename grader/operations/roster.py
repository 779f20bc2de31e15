"""Enrolling students."""

from collections.abc import Iterator
from pathlib import Path

from grader.collect.worksheets import apply_worksheet
from grader.course.course import Course
from grader.export.columns import read_exemptions
from grader.export.upload import mark_stale_uploads
from grader.gradebook.database import editing
from grader.gradebook.exports import mark_stale_exports
from grader.gradebook.folders import adopt_folders
from grader.lms.enrol import enrol


def roster(
    course: Course, path: Path, id_column: str | None = None, renamed: bool = False
) -> Iterator[str]:
    with editing(course) as database:
        lines = [
            *enrol(course, database, path, id_column, renamed),
            *adopt_folders(course, database),
        ]
        lines += read_exemptions(course, database, course.units(), is_new_roster=True)
        for unit in filter(course.submitters, course.units()):
            lines += apply_worksheet(course, database, unit)
            lines += mark_stale_uploads(course, database, unit)
        yield from [*lines, *mark_stale_exports(course, database)]
