"""Excusing students from a unit, and withdrawing them from the course."""

from collections.abc import Iterator

from sqlalchemy import Connection

from grader.course.course import Course
from grader.export.columns import exempt_in_lms
from grader.gradebook.absences import excused, forget_excusal, set_excused, set_withdrawn, withdrawn
from grader.gradebook.database import editing
from grader.gradebook.exports import mark_stale_exports, mark_stale_for
from grader.gradebook.people import People
from grader.gradebook.tables import REPLACEABLE, rows_for
from grader.lms.base import EXEMPTIONS


def excuse(course: Course, unit: str, ids: list[str], undo: bool = False) -> Iterator[str]:
    with editing(course) as database:
        students = set(map(People(course, database).one, ids))
        before = excused(database, unit)
        changed = students & before if undo else students - before
        in_lms = _take_back(course, database, unit, changed) if undo else set()
        for student in in_lms if undo else students:
            set_excused(database, unit, student, not undo)
        database.commit()
        for student in sorted(students):
            yield f"{student} is {'not ' * undo}excused from {unit}."
        if in_lms:
            yield "  Upload their grade, or remove the exemption in your LMS by hand."
        yield from mark_stale_for(course, database, [unit], changed)
        yield from mark_stale_exports(course, database)


def _take_back(course: Course, database: Connection, unit: str, students: set[str]) -> set[str]:
    """Return those whom the LMS may still show as exempt, which must not excuse them again."""
    sent = database.execute(rows_for(REPLACEABLE, unit))
    exported = {row.student for row in sent if row.grade.casefold() in EXEMPTIONS}
    for student in students:
        forget_excusal(database, unit, student)
    return students & (exported | exempt_in_lms(course, database, unit))


def withdraw(course: Course, ids: list[str], undo: bool = False) -> Iterator[str]:
    """With no ids, it only lists those who have withdrawn."""
    with editing(course) as database:
        students, before = set(map(People(course, database).one, ids)), withdrawn(database)
        for student in students:
            set_withdrawn(database, student, not undo)
        database.commit()
        now = withdrawn(database)
        yield f"Withdrawn: {', '.join(sorted(now)) or 'nobody'}."
        if now != before:
            # No file has a row for a student who has come back.
            yield from mark_stale_for(course, database, course.units(), None if undo else students)
