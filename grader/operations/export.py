"""Writing final marks to a file."""

from collections.abc import Iterator

from grader.course.course import Course
from grader.export.summary import export_summary
from grader.gradebook.database import editing, schedule_of
from grader.gradebook.exports import mark_stale_exports
from grader.lms import LMS_NAMES


def export(
    course: Course,
    units: list[str],
    to: str = "csv",
    column: str | None = None,
    overwrite: bool = False,
) -> Iterator[str]:
    with editing(course) as database:
        for unit in units:
            schedule_of(database, unit).charge()
        database.commit()
        if to in LMS_NAMES:
            from grader.export.upload import export_upload
            from grader.lms.rosters import SYSTEMS

            for unit in course.collected(units):
                yield from export_upload(course, database, unit, SYSTEMS[to], column, overwrite)
        else:
            yield from export_summary(course, database, units)
        yield from mark_stale_exports(course, database)
