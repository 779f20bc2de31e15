"""Recording that a person has looked at a submission."""

from collections.abc import Iterator
from datetime import datetime

from sqlalchemy import Connection

from grader.course.course import Course
from grader.course.deadlines import Deadlines
from grader.course.receipt import receipt_in, set_time
from grader.course.times import typed_time
from grader.errors import WorkbookError
from grader.gradebook.database import editing
from grader.gradebook.people import People
from grader.gradebook.standing import standings
from grader.gradebook.writer import clear_flag


def accept(course: Course, unit: str, student: str, handed_in: str | None = None) -> Iterator[str]:
    time = typed_time(handed_in, Deadlines.of(course)) if handed_in else None
    with editing(course) as database:
        yield from _accept(course, database, unit, People(course, database).one(student), time)


def _accept(
    course: Course, database: Connection, unit: str, student: str, handed_in: datetime | None
) -> Iterator[str]:
    """Clear the flag, and settle any doubt about when the work came."""
    folder = course.folder("submitted", student, unit)
    before = standings(course, database, unit, student)[student]
    if handed_in and folder.is_dir():
        set_time(folder, handed_in)
        yield f"{student}'s time is recorded. Run `workbook grade {unit}` to apply it."
        return
    if before.so_far is None:
        why = "".join(f" ({reason})" for reason in before.reasons)
        raise WorkbookError(
            f"{student}'s {unit} is {before.status}{why}, so it has no mark to accept. "
            "Collect and grade their work first."
        )
    clear_flag(database, unit, student)
    database.commit()
    if receipt := receipt_in(folder):
        receipt.doubt, receipt.flags = "" if receipt.doubt in before.reasons else receipt.doubt, []
        receipt.save(folder)
    after = standings(course, database, unit, student)[student]
    for reason in before.reasons:
        yield f"{'Still open' if reason in after.reasons else 'Accepted'}: {reason}."
    if after.final is not None:
        yield f"{student}'s mark for {unit} is final: {after.final:g}."
