"""Recording that a person has looked at a submission."""

from collections.abc import Iterator

from sqlalchemy import Connection
from sqlalchemy.dialects.sqlite import insert

from grader.course.course import Course
from grader.course.deadlines import Deadlines
from grader.course.layout import SUBMITTED
from grader.course.receipt import receipt_in, set_time
from grader.course.times import typed_time
from grader.errors import WorkbookError
from grader.gradebook.database import editing
from grader.gradebook.groups import Groups
from grader.gradebook.people import People
from grader.gradebook.reopening import WORDING
from grader.gradebook.standing import Standing, standings
from grader.gradebook.tables import GROUP_CHOICES
from grader.gradebook.writer import clear_flag, keep_hand_mark
from grader.operations.stale import rename_stale_exports
from grader.wording import counted


def accept(
    course: Course, unit: str, student: str, handed_in: str | None = None, hand_marks: bool = False
) -> Iterator[str]:
    """Clear a student's flags, or only record their time, or only keep their hand marks."""
    time = typed_time(handed_in, Deadlines.of(course)) if handed_in else None
    with editing(course) as database:
        student = People(course, database).one(student)
        before = standings(course, database, unit, student)[student]
        folder = course.folder(SUBMITTED, before.author, unit)
        if time and folder.is_dir():
            set_time(folder, time)
            yield f"{student}'s time is recorded. Run `workbook grade {unit}` to apply it."
            yield from rename_stale_exports(course)
            return
        if before.so_far is None:
            why = "".join(f" ({reason})" for reason in before.reasons)
            raise WorkbookError(
                f"{student}'s {unit} is {before.status}{why}, so it has no mark to accept. "
                "Collect and grade their work first."
            )
        if hand_marks:
            for key in before.reopened:
                keep_hand_mark(database, unit, before.author, key)
        else:
            _clear_flags(course, database, before)
        database.commit()
        after = standings(course, database, unit, student)[student]
    for reason in before.reasons:
        yield f"{'Still open' if reason in after.reasons else 'Accepted'}: {reason}."
    if after.final is not None:
        yield f"{student}'s mark for {unit} is final: {after.final:g}."
    yield from rename_stale_exports(course)


def accept_rewording(course: Course, unit: str) -> Iterator[str]:
    """Keep every hand mark that went back to the marker only because its question was reworded."""
    with editing(course) as database:
        reworded = {
            (standing.author, key)
            for standing in standings(course, database, unit).values()
            for key in standing.reopened
            if standing.result and standing.result.reopened.get(key[0], {}).get(key[1]) == [WORDING]
        }
        for student, key in reworded:
            keep_hand_mark(database, unit, student, key)
        database.commit()
    yield f"{unit}: kept {counted(len(reworded), 'hand mark')} on reworded questions."
    yield from rename_stale_exports(course)


def _clear_flags(course: Course, database: Connection, standing: Standing) -> None:
    clear_flag(database, standing.unit, standing.author)
    if standing.group_choice:
        choice = {"unit": standing.unit, "choice": standing.group_choice}
        database.execute(insert(GROUP_CHOICES).on_conflict_do_nothing(), choice)
    for member in Groups(database, standing.unit).members(standing.student):
        folder = course.folder(SUBMITTED, member, standing.unit)
        if receipt := receipt_in(folder):
            receipt.doubt = "" if receipt.doubt in standing.reasons else receipt.doubt
            receipt.flags = []
            receipt.save(folder)
