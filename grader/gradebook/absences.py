"""Students who are excused from a unit, or have withdrawn. The caller commits each change."""

from collections.abc import Collection

from sqlalchemy import Connection, select
from sqlalchemy.dialects.sqlite import insert

from grader.gradebook.tables import BY_HAND, EXCUSALS, WITHDRAWALS, rows_for, upsert


def excused(database: Connection, unit: str) -> set[str]:
    return {row.student for row in database.execute(rows_for(EXCUSALS, unit)) if row.excused}


def set_excused(database: Connection, unit: str, student: str, is_excused: bool) -> None:
    row = {"unit": unit, "student": student, "source": BY_HAND, "excused": is_excused}
    database.execute(upsert(EXCUSALS, ["unit", "student"], ["source", "excused"]), row)


def forget_excusal(database: Connection, unit: str, student: str) -> None:
    database.execute(EXCUSALS.delete().filter_by(unit=unit, student=student))


def set_lms_excused(database: Connection, unit: str, lms: str, students: Collection[str]) -> None:
    """What was decided by hand stands."""
    database.execute(EXCUSALS.delete().filter_by(unit=unit, source=lms))
    if rows := [{"unit": unit, "student": s, "source": lms, "excused": True} for s in students]:
        database.execute(insert(EXCUSALS).on_conflict_do_nothing(), rows)


def stop_overruling(database: Connection, unit: str, students: Collection[str]) -> None:
    """The LMS now agrees that these are not excused, so a later exemption there is news."""
    overruled = EXCUSALS.delete().filter_by(unit=unit, excused=False)
    database.execute(overruled.where(EXCUSALS.c.student.in_(students)))


def withdrawn(database: Connection) -> set[str]:
    return set(database.scalars(select(WITHDRAWALS.c.student)))


def set_withdrawn(database: Connection, student: str, is_withdrawn: bool) -> None:
    database.execute(WITHDRAWALS.delete().filter_by(student=student))
    if is_withdrawn:
        database.execute(WITHDRAWALS.insert(), {"student": student})
