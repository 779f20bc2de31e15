"""Writing final marks to a file."""

from collections.abc import Iterator

from grader.course.course import Course
from grader.export.summary import export_summary
from grader.export.upload import export_upload
from grader.gradebook.database import editing, schedule_of
from grader.lms.rosters import SYSTEMS


def export(
    course: Course, units: list[str], to: str = "csv", column: str | None = None
) -> Iterator[str]:
    with editing(course) as database:
        for unit in units:
            schedule_of(database, unit).charge()
        database.commit()
        if to not in SYSTEMS:
            yield from export_summary(course, database, units)
            return
        for unit in course.collected(units):
            yield from export_upload(course, database, unit, SYSTEMS[to], column)
