"""The file that an LMS imports. It has one unit, as a blank cell can erase a grade there."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.dialects.sqlite import insert

from grader.course.course import Course
from grader.course.files import atomic_write
from grader.course.layout import EXPORTS
from grader.course.receipt import Receipt
from grader.errors import WorkbookError
from grader.export.summary import not_final
from grader.gradebook.database import schedule_of
from grader.gradebook.exports import mark_stale, record
from grader.gradebook.people import People
from grader.gradebook.standing import Standing, standings
from grader.gradebook.tables import LMS_COLUMNS, REPLACEABLE, rows_for, upsert
from grader.lms.base import GradeColumn, GradeRow, Lms
from grader.lms.enrol import enrolled_as
from grader.lms.rosters import SYSTEMS, receipts_from, roster_for
from grader.lms.spreadsheet import Row, Spreadsheet, figure, table_bytes
from grader.wording import counted, some_of, squashed

EXCUSED = {"ex", "exempt", "excused"}
# What an LMS itself writes where there is no grade yet.
NO_GRADE = ("needsgrading", "needsmarking", "inprogress", "readytograde")


class Upload:
    """What the file would hold today. Working that out writes nothing."""

    def __init__(
        self,
        course: Course,
        database: Connection,
        unit: str,
        lms: Lms,
        title: str | None = None,
        overwrite: bool = False,
    ) -> None:
        self.lms, self.everyone = lms, standings(course, database, unit)
        self.receipts = list(receipts_from(course, lms, unit).values())
        roster = roster_for(course, lms, {receipt.lms_id for receipt in self.receipts} - {""})
        if not roster:
            which = f"worksheet for {unit}" if lms.roster_per_assignment else "gradebook"
            raise WorkbookError(
                f"Give {lms.name.capitalize()}'s {which} to `workbook roster` first."
            )
        self.roster, self.ours = roster, schedule_of(database, unit).full_marks
        self.column = _column(database, unit, lms, roster, title, self.receipts, self.ours)
        self.maximum = self.column.full_marks(self.ours)
        self._replaceable = defaultdict(list)
        for each in database.execute(rows_for(REPLACEABLE, unit).filter_by(lms=lms.name)):
            self._replaceable[each.student].append(each.grade)
        self.grades: dict[str, GradeRow] = {}
        self.capped: list[str] = []
        self.left_out = defaultdict(list)
        self.left_out["as not final (see `workbook status`)"] = not_final(self.everyone.values())
        rows = _rows_by_student(lms, roster, People(course, database))
        for student, standing in self.everyone.items():
            if standing.final is not None:
                self._add(standing, standing.final, rows.get(student), overwrite)

    def _add(self, standing: Standing, final: float, row: Row | None, overwrite: bool) -> None:
        student, name = standing.student, self.lms.name.capitalize()
        score = round(final * self.maximum / self.ours if self.ours else final, 2)
        limit = self.maximum if self.lms.refuses_extra_credit else score
        grade = self.column.spell(min(score, limit))
        if not row:
            why = f"with no row of their own in rosters/{self.roster.path.name}"
        elif row[self.column.header].casefold() in EXCUSED:
            why = f"as excused in {name}"
        elif self.lms.is_locked(row):
            why = f"as their grade is locked in {name}"
        elif not overwrite and self._is_typed(row, [grade, *self._replaceable[student]]):
            why = f"as another grade was entered in {name} (--overwrite replaces it)"
            student = f"{student} ({row[self.column.header]} there, {grade} here)"
        else:
            self.grades[student] = GradeRow(row, grade, _comment(standing, self.ours))
            self.capped += [student] if score > limit else []
            return
        self.left_out[why].append(student)

    def _is_typed(self, row: Row, ours: list[str]) -> bool:
        cell = row.first(self.column.header)
        is_grade = cell and not squashed(cell).startswith(NO_GRADE) and cell not in ours
        return bool(is_grade) and not any(self.column.holds(row, grade) for grade in ours)

    def content(self) -> bytes:
        return table_bytes(self.lms.upload(self.roster, self.column, list(self.grades.values())))


def export_upload(
    course: Course, database: Connection, unit: str, lms: Lms, title: str | None, overwrite: bool
) -> Iterator[str]:
    upload, path = Upload(course, database, unit, lms, title, overwrite), _path(course, unit, lms)
    column, roster, ours = upload.column, upload.roster, upload.ours
    keys = {"unit": unit, "lms": lms.name}
    if title:
        database.execute(upsert(LMS_COLUMNS, list(keys), ["title"]), keys | {"title": title})
    if upload.grades:
        atomic_write(path, upload.content())
        replaceable = [
            keys | {"student": student, "grade": grade}
            for student, each in upload.grades.items()
            for grade in (each.score, each.row[column.header])
        ]
        database.execute(insert(REPLACEABLE).on_conflict_do_nothing(), replaceable)
        marks = {student: each.final for student, each in upload.everyone.items()}
        record(database, course, path, {unit: marks}, sent=upload.grades.keys())
        count = counted(len(upload.grades), "grade")
        yield f"{EXPORTS}/{path.name}: {count}, for {lms.how_to_upload_grades}."
        if column.header not in roster.headers:
            yield f"  It makes a new column out of {ours:g}. To fill one of yours, use --column."
        if lms.roster_per_assignment and not upload.receipts:
            yield f"  It fits only the assignment of the latest worksheet, {roster.path.name}."
        if upload.maximum != ours:
            yield f"  Scaled from {ours:g} to the {column.maximum} of “{column.title}”."
        if upload.capped:
            yield f"  Lowered to the maximum, as more is ignored: {some_of(upload.capped)}."
    else:
        database.commit()
        yield f"{unit}: there is no final mark to upload."
        if path.exists():
            yield mark_stale(path)
    for why, students in upload.left_out.items():
        if students:
            yield f"  Left out, {why}: {some_of(students)}."


def mark_stale_uploads(course: Course, database: Connection, unit: str) -> Iterator[str]:
    """A new roster can change a file's rows while no mark moves, as when a grade was typed."""
    for lms in SYSTEMS.values():
        if (path := _path(course, unit, lms)).exists():
            try:
                is_current = Upload(course, database, unit, lms).content() == path.read_bytes()
            except WorkbookError:
                is_current = False
            if not is_current:
                yield mark_stale(path)


def _path(course: Course, unit: str, lms: Lms) -> Path:
    return course.root / EXPORTS / f"{unit}-{lms.name}.csv"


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
