"""The file that an LMS imports. It has one unit, as a blank cell can erase a grade there."""

from collections import Counter
from collections.abc import Iterator

from sqlalchemy import Connection

from grader.course.course import Course
from grader.course.layout import EXPORTS
from grader.course.receipt import Receipt, receipt_in
from grader.errors import WorkbookError
from grader.export.summary import not_final
from grader.gradebook.database import schedule_of
from grader.gradebook.people import People
from grader.gradebook.standing import Standing, standings
from grader.gradebook.tables import LMS_COLUMNS, rows_for, upsert
from grader.lms.base import GradeColumn, GradeRow, Lms
from grader.lms.enrol import enrolled_as
from grader.lms.rosters import roster_for
from grader.lms.spreadsheet import Row, Spreadsheet, figure, write_table
from grader.wording import counted, some_of, squashed

EXCUSED = {"ex", "exempt"}


def export_upload(
    course: Course, database: Connection, unit: str, lms: Lms, title: str | None
) -> Iterator[str]:
    everyone = standings(course, database, unit)
    arrivals = (receipt_in(course.folder("submitted", student, unit)) for student in everyone)
    receipts = [receipt for receipt in arrivals if receipt and receipt.route == lms.name]
    roster = roster_for(course, lms, {receipt.lms_id for receipt in receipts} - {""})
    if not roster:
        which = f"worksheet for {unit}" if lms.roster_per_assignment else "gradebook"
        raise WorkbookError(f"Give {lms.name.capitalize()}'s {which} to `workbook roster` first.")
    ours = schedule_of(database, unit).full_marks
    column = _column(database, unit, lms, roster, title, receipts, ours)
    scale = column.full_marks(ours) / ours if ours else 1
    rows = _rows_by_student(lms, roster, People(course, database))
    final = {student: each.final for student, each in everyone.items() if each.final is not None}
    excused = [s for s in final if s in rows and rows[s][column.header].casefold() in EXCUSED]
    grades = [
        GradeRow(
            rows[student], column.spell(round(score * scale, 2)), _comment(everyone[student], ours)
        )
        for student, score in final.items()
        if student in rows and student not in excused
    ]
    name = f"{EXPORTS}/{unit}-{lms.name}.csv"
    if grades:
        write_table(course.root / name, lms.upload(roster, column, grades))
        yield f"{name}: {counted(len(grades), 'grade')}, for {lms.how_to_upload_grades}."
        if column.header not in roster.headers:
            yield f"  It makes a new column out of {ours:g}. To fill one of yours, use --column."
        if lms.roster_per_assignment and not receipts:
            yield f"  It fits only the assignment of the latest worksheet, {roster.path.name}."
        if scale != 1:
            yield f"  Scaled from {ours:g} to the {column.maximum} of “{column.title}”."
    else:
        (course.root / name).unlink(missing_ok=True)
        yield f"{unit}: there is no final mark to upload."
    for why, students in (
        ("as not final (see `workbook status`)", not_final(everyone.values())),
        (f"as excused in {lms.name.capitalize()}", excused),
        (f"with no row of their own in rosters/{roster.path.name}", sorted(final.keys() - rows)),
    ):
        if students:
            yield f"  Left out, {why}: {some_of(students)}."


def _rows_by_student(lms: Lms, roster: Spreadsheet, people: People) -> dict[str, Row]:
    claims = [(enrolled_as(person, lms, people), person) for person in lms.people(roster)]
    accounts = {
        (min(found), person.lms_id): person.row for found, person in claims if len(found) == 1
    }
    times = Counter(student for student, _ in accounts)
    return {student: row for (student, _), row in accounts.items() if times[student] == 1}


def _column(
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
    stored = database.execute(rows_for(LMS_COLUMNS, unit).filter_by(lms=lms.name)).first()
    chosen = named or (stored.title if stored else None)
    own_titles = [unit, unit.partition("_")[2], *(receipt.title for receipt in receipts)]
    titles = set(filter(None, map(squashed, [chosen] if chosen else own_titles)))
    fits = [each for each in columns if titles & {squashed(each.title), squashed(each.header)}]
    if len(fits) == 1:
        if named:
            choice = {"unit": unit, "lms": lms.name, "title": named}
            database.execute(upsert(LMS_COLUMNS, ["unit", "lms"], ["title"]), choice)
            database.commit()
        return fits[0]
    if not fits and not chosen and (column := lms.new_column(unit, full_marks)):
        return column
    on_offer = [f"“{each.header if fits else each.title}”" for each in fits or columns]
    raise WorkbookError(
        f"Name {unit}'s column with `workbook export {unit} --to {lms.name} --column TITLE`; "
        f"the gradebook that `workbook roster` last read has {some_of(on_offer, 20) or 'none'}."
    )


def _comment(standing: Standing, full_marks: float) -> str:
    marks = "; ".join(f"{cell} {figure(score)}" for (_, cell), score in standing.scores.items())
    late = f" Late penalty: {figure(standing.penalty)}." if standing.penalty else ""
    return f"{figure(standing.earned)} of {figure(full_marks)}: {marks}.{late}"
