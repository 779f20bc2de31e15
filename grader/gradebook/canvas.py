"""What the gradebook remembers of Canvas's API. Each change is committed at once."""

from collections.abc import Mapping

from sqlalchemy import Connection
from sqlalchemy.dialects.sqlite import insert

from grader.gradebook.tables import (
    CANVAS_ASSIGNMENTS,
    CANVAS_COMMENTS,
    REPLACEABLE,
    rows_for,
    upsert,
)


def linked_assignment(database: Connection, unit: str) -> int | None:
    row = database.execute(rows_for(CANVAS_ASSIGNMENTS, unit)).first()
    return row.assignment if row else None


def link_assignment(database: Connection, unit: str, assignment: int) -> None:
    if (before := linked_assignment(database, unit)) == assignment:
        return
    if before:
        # What was posted to one assignment says nothing about the grades in another.
        database.execute(REPLACEABLE.delete().filter_by(unit=unit, lms="canvas"))
    row = {"unit": unit, "assignment": assignment}
    database.execute(upsert(CANVAS_ASSIGNMENTS, ["unit"], ["assignment"]), row)
    database.commit()


def record_sending(database: Connection, unit: str, student: str, grade: str) -> None:
    row = {"unit": unit, "lms": "canvas", "student": student, "grade": grade}
    database.execute(insert(REPLACEABLE).on_conflict_do_nothing(), row)
    database.commit()


def record_arrived(database: Connection, unit: str, grades: Mapping[str, str]) -> None:
    """From now on, any other grade in Canvas was typed, even one that was ours before."""
    for student, grade in grades.items():
        theirs = REPLACEABLE.delete().filter_by(unit=unit, lms="canvas", student=student)
        database.execute(theirs.where(REPLACEABLE.c.grade != grade))
    database.commit()


def sent_comments(database: Connection, unit: str) -> dict[str, str]:
    return {row.student: row.reference for row in database.execute(rows_for(CANVAS_COMMENTS, unit))}


def record_comment(database: Connection, unit: str, student: str, reference: str) -> None:
    row = {"unit": unit, "student": student, "reference": reference}
    database.execute(upsert(CANVAS_COMMENTS, ["unit", "student"], ["reference"]), row)
    database.commit()
