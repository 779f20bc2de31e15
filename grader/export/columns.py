"""A unit's column in an LMS's gradebook, and the exemptions that it shows."""

from collections import Counter
from collections.abc import Iterator

from sqlalchemy import Connection

from grader.course.course import Course
from grader.course.receipt import Receipt
from grader.errors import WorkbookError
from grader.gradebook.absences import excused, set_lms_excused, stop_overruling
from grader.gradebook.canvas import linked_assignment
from grader.gradebook.exports import mark_stale_for
from grader.gradebook.people import People
from grader.gradebook.tables import LMS_COLUMNS, rows_for
from grader.lms.base import GradeColumn, Lms
from grader.lms.canvas import Canvas
from grader.lms.enrol import enrolled_as
from grader.lms.rosters import SYSTEMS, receipts_from, roster_for
from grader.lms.spreadsheet import Row, Spreadsheet
from grader.wording import some_of, squashed


def read_exemptions(
    course: Course, database: Connection, units: list[str], is_new_roster: bool = False
) -> Iterator[str]:
    """Excuse whom the latest rosters show as exempt, where the column is known. It commits."""
    before = {unit: excused(database, unit) for unit in units}
    for lms, unit, shown in _exemptions(course, database, units):
        # Canvas's API has a later word than a gradebook that was read before.
        if lms.name == Canvas.name and linked_assignment(database, unit) and not is_new_roster:
            continue
        exempt = set(filter(shown.get, shown))
        set_lms_excused(database, unit, lms.name, exempt | (before[unit] - shown.keys()))
        if is_new_roster:
            stop_overruling(database, unit, shown.keys() - exempt)
    database.commit()
    for unit, was in before.items():
        yield from follow_excusals(course, database, unit, was)


def follow_excusals(
    course: Course, database: Connection, unit: str, was: set[str]
) -> Iterator[str]:
    now = excused(database, unit)
    for students, state in ((now - was, "Excused"), (was - now, "No longer excused")):
        if students:
            yield f"{state} from {unit}, as in the LMS: {some_of(sorted(students))}."
    yield from mark_stale_for(course, database, [unit], now ^ was)


def exempt_in_lms(course: Course, database: Connection, unit: str) -> set[str]:
    found = _exemptions(course, database, [unit])
    return {student for *_, shown in found for student in shown if shown[student]}


def _exemptions(
    course: Course, database: Connection, units: list[str]
) -> Iterator[tuple[Lms, str, dict[str, str]]]:
    """For each roster that has a unit's column: each student's exemption there, or nothing."""
    # Moodle's worksheet shows no exemption.
    for lms in (each for each in SYSTEMS.values() if not each.roster_per_assignment):
        if not (roster := roster_for(course, lms, ())):
            continue
        rows = rows_by_student(lms, roster, People(course, database))
        for unit in units:
            receipts = list(receipts_from(course, lms, unit).values())
            try:
                column = column_of(database, unit, lms, roster, None, receipts, 0)
            except WorkbookError:
                continue
            if column.header in roster.headers:
                yield lms, unit, {student: column.exemption(row) for student, row in rows.items()}


def rows_by_student(lms: Lms, roster: Spreadsheet, people: People) -> dict[str, Row]:
    claims = [(enrolled_as(person, lms, people), person) for person in lms.people(roster)]
    accounts = {
        (min(found), person.lms_id): person.row for found, person in claims if len(found) == 1
    }
    times = Counter(student for student, _ in accounts)
    return {student: row for (student, _), row in accounts.items() if times[student] == 1}


def chosen_title(database: Connection, unit: str, lms: Lms) -> str | None:
    stored = database.execute(rows_for(LMS_COLUMNS, unit).filter_by(lms=lms.name)).first()
    return stored.title if stored else None


def fitting(
    columns: list[GradeColumn], unit: str, chosen: str | None, receipts: list[Receipt]
) -> list[GradeColumn]:
    own_titles = [unit, unit.partition("_")[2], *(receipt.title for receipt in receipts)]
    titles = set(filter(None, map(squashed, [chosen] if chosen else own_titles)))
    return [each for each in columns if titles & {squashed(each.title), squashed(each.header)}]


def column_of(
    database: Connection,
    unit: str,
    lms: Lms,
    roster: Spreadsheet,
    named: str | None,
    receipts: list[Receipt],
    full_marks: float,
) -> GradeColumn:
    """The column that was named, now or before; else the one with the assignment's title."""
    columns = lms.columns(roster)
    if lms.roster_per_assignment:
        return columns[0]
    chosen = named or chosen_title(database, unit, lms)
    fits = fitting(columns, unit, chosen, receipts)
    if len(fits) == 1:
        return fits[0]
    if not fits and not chosen and (column := lms.new_column(unit, full_marks)):
        return column
    on_offer = [f"“{each.header if fits else each.title}”" for each in fits or columns]
    raise WorkbookError(
        f"Name {unit}'s column with `workbook export {unit} --to {lms.name} --column TITLE`; "
        f"the gradebook that `workbook roster` last read has {some_of(on_offer, 20) or 'none'}."
    )
