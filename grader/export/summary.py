"""The plain CSV: a row a student and a column a unit."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from sqlalchemy import Connection

from grader.course.course import Course
from grader.course.layout import EXPORTS
from grader.gradebook.exports import record
from grader.gradebook.people import People
from grader.gradebook.standing import Standing, Status, standings
from grader.lms.spreadsheet import CellValue, write_table
from grader.wording import counted

GRADES_FILE = f"{EXPORTS}/grades.csv"


def export_summary(course: Course, database: Connection, units: list[str]) -> Iterator[str]:
    people = People(course, database)
    marks: dict[str, dict[str, tuple[float | None, Status]]] = {}
    unsettled = 0
    out_of: dict[str, float] = defaultdict(float)
    for unit in units:
        everyone = standings(course, database, unit).values()
        unsettled += len(not_final(everyone))
        for standing in everyone:
            marks.setdefault(standing.student, {})[unit] = standing.final, standing.status
            out_of[standing.student] += standing.full_marks * (
                standing.status is not Status.EXCUSED
            )
    rows: list[list[CellValue]] = [
        ["id", "last_name", "first_name", "email", *units, "total", *(f"{u} status" for u in units)]
    ]
    # Totals can be compared as they are, unless somebody is excused.
    has_excused = any(Status.EXCUSED in each for own in marks.values() for each in own.values())
    rows[0] += ["total out of"] * has_excused
    for student in sorted(marks):
        finals, statuses = zip(*(marks[student].get(u, (None, Status.MISSING)) for u in units))
        # A sum that left out unfinished work would count it as a zero.
        has_total = set(statuses) - {Status.MISSING, Status.EXCUSED} == {Status.GRADED}
        total = sum(filter(None, finals)) if has_total else None
        scores = [None if each is None else _number(each) for each in (*finals, total)]
        rows.append([people.roster_id(student), *people.details(student), *scores, *statuses])
        rows[-1] += [_number(out_of[student])] * has_excused
    # Without the byte-order mark, Excel garbles accents.
    write_table(course.root / GRADES_FILE, rows, "utf-8-sig")
    held = {unit: {s: own[unit][0] for s, own in marks.items() if unit in own} for unit in units}
    record(database, course, course.root / GRADES_FILE, held)
    yield f"{GRADES_FILE}: {counted(len(marks), 'student')}, {counted(len(units), 'unit')}."
    if unsettled:
        yield f"  Left blank, as not final: {counted(unsettled, 'mark')}. See `workbook status`."


def not_final(everyone: Iterable[Standing]) -> list[str]:
    return [each.student for each in everyone if each.is_unsettled]


def _number(score: float) -> float:
    return int(score) if score == int(score) else round(score, 4)
