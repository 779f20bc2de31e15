"""Which marks have left the course, in which files, and whether those files are still right."""

import re
from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from sqlalchemy import Connection, Row, select

from grader.course.course import Course
from grader.course.layout import EXPORTS
from grader.gradebook.standing import standings
from grader.gradebook.tables import EXPORTED, RETURNED, rows_for, upsert

# No LMS imports a file whose name ends so.
STALE_SUFFIX = ".out-of-date"
OUR_NAMES = re.compile(
    r"grades\.csv|.+-(canvas|moodle|blackboard|brightspace)(\.csv|-feedback\.zip)"
)

Marks = Mapping[str, float | None]


def record(
    database: Connection,
    course: Course,
    path: Path,
    marks: Mapping[str, Marks],
    sent: Container[str] | None = None,
) -> None:
    """Note the marks, by unit and student, of a file just written to exports/. It commits.

    Where the file leaves out some final marks, `sent` has the students whom it holds.
    """
    database.execute(EXPORTED.delete().filter_by(file=path.name))
    # This row is the record of a file that holds no mark.
    database.execute(EXPORTED.insert().values(file=path.name, unit="", student=""))
    for unit, by_student in marks.items():
        rows = [{"student": student, "mark": mark} for student, mark in by_student.items()]
        if rows:
            database.execute(EXPORTED.insert().values(file=path.name, unit=unit), rows)
        record_returned(
            database, unit, {s: m for s, m in by_student.items() if sent is None or s in sent}
        )
    database.commit()
    _stale_name(course.root / EXPORTS / path.name).unlink(missing_ok=True)


def record_returned(database: Connection, unit: str, marks: Marks) -> None:
    """Note marks that went out without a file, as through the exchange. It commits."""
    rows = [{"unit": unit, "student": s, "mark": m} for s, m in marks.items() if m is not None]
    if rows:
        database.execute(upsert(RETURNED, ["unit", "student"], ["mark"]), rows)
    database.commit()


def returned(database: Connection, unit: str, only: str | None = None) -> dict[str, float]:
    """The last mark that was exported or returned, by student."""
    return {row.student: row.mark for row in database.execute(rows_for(RETURNED, unit, only))}


def stale_exports(
    course: Course, database: Connection, unit: str | None = None, only: str | None = None
) -> list[Path]:
    """The files in exports/ that do not hold today's marks, renamed or not. It writes nothing.

    It checks every mark, or only one unit's, or only one student's in that unit.
    """
    held: dict[Path, list[Row]] = defaultdict(list)
    for row in database.execute(rows_for(EXPORTED, unit, only) if unit else select(EXPORTED)):
        held[course.root / EXPORTS / row.file] += [row] if row.student else []

    @cache
    def finals(unit: str) -> Marks:
        return {s: each.final for s, each in standings(course, database, unit, only).items()}

    stale = [
        path
        for path, rows in held.items()
        if path.exists() and any(finals(row.unit).get(row.student) != row.mark for row in rows)
    ]
    # Nothing says that a file with no record is right.
    unknown = [
        path
        for path in (course.root / EXPORTS).glob("*")
        if path.suffix == STALE_SUFFIX or (OUR_NAMES.fullmatch(path.name) and path not in held)
    ]
    return sorted([*stale, *unknown])


def mark_stale_exports(
    course: Course, database: Connection, unit: str | None = None, only: str | None = None
) -> Iterator[str]:
    """Rename each file that has gone out of date."""
    for path in stale_exports(course, database, unit, only):
        if path.suffix != STALE_SUFFIX:
            with suppress(FileNotFoundError):  # Another marker's save has just renamed it.
                yield mark_stale(path)


def mark_stale_for(
    course: Course, database: Connection, units: list[str], students: Collection[str] | None = None
) -> Iterator[str]:
    """Rename the files about these students, or any, after a change that need not move a mark."""
    query = select(EXPORTED.c.file).distinct().where(EXPORTED.c.unit.in_(units))
    if students is not None:
        query = query.where(EXPORTED.c.student.in_(students))
    for name in database.scalars(query).all():
        if (path := course.root / EXPORTS / name).exists():
            yield mark_stale(path)


def mark_stale(path: Path) -> str:
    renamed = path.replace(_stale_name(path))
    command = "feedback" if path.suffix == ".zip" else "export"
    return (
        f"{EXPORTS}/{path.name} is out of date, and is now named {renamed.name}. "
        f"Run `workbook {command}` again."
    )


def _stale_name(path: Path) -> Path:
    return path.with_name(path.name + STALE_SUFFIX)
