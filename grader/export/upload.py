"""The file that an LMS imports. It has one unit, as a blank cell can erase a grade there."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.dialects.sqlite import insert

from grader.course.course import Course
from grader.course.files import atomic_write
from grader.course.layout import EXPORTS
from grader.errors import WorkbookError
from grader.export.columns import column_of, read_exemptions, rows_by_student
from grader.export.summary import not_final
from grader.gradebook.database import schedule_of
from grader.gradebook.exports import mark_stale, record
from grader.gradebook.people import People
from grader.gradebook.standing import Standing, Status, standings
from grader.gradebook.tables import LMS_COLUMNS, REPLACEABLE, rows_for, upsert
from grader.lms.base import GradeRow, Lms
from grader.lms.rosters import SYSTEMS, receipts_from, roster_for
from grader.lms.spreadsheet import Row, Spreadsheet, figure, table_bytes
from grader.wording import counted, some_of, squashed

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
        roster: Spreadsheet | None = None,
    ) -> None:
        """With no `roster`, it uses the one that `workbook roster` last read."""
        self.lms, self.everyone, is_live = lms, standings(course, database, unit), bool(roster)
        self.receipts = list(receipts_from(course, lms, unit).values())
        roster = roster or roster_for(course, lms, {each.lms_id for each in self.receipts} - {""})
        if not roster:
            which = f"worksheet for {unit}" if lms.roster_per_assignment else "gradebook"
            raise WorkbookError(
                f"Give {lms.name.capitalize()}'s {which} to `workbook roster` first."
            )
        self.roster, self.ours = roster, schedule_of(database, unit).full_marks
        self._where = lms.name.capitalize() if is_live else f"rosters/{roster.path.name}"
        self.column = column_of(database, unit, lms, roster, title, self.receipts, self.ours)
        self.maximum = self.column.full_marks(self.ours)
        self._replaceable = defaultdict(list)
        for each in database.execute(rows_for(REPLACEABLE, unit).filter_by(lms=lms.name)):
            self._replaceable[each.student].append(each.grade)
        self.grades: dict[str, GradeRow] = {}
        self.capped: list[str] = []
        self.left_out = defaultdict(list)
        self.left_out["as not final (see `workbook status`)"] = not_final(self.everyone.values())
        rows = rows_by_student(lms, roster, People(course, database))
        for student, standing in self.everyone.items():
            if standing.final is not None:
                self._add(standing, standing.final, rows.get(student), overwrite)
            elif standing.status is Status.EXCUSED and student in rows:
                self._excuse(student, rows[student], overwrite)

    def _excuse(self, student: str, row: Row, overwrite: bool) -> None:
        name, grade = self.lms.name.capitalize(), self.column.exemption(row) or self.lms.exemption
        if not grade:
            self.left_out[f"as excused; exempt them by hand in {name}"].append(student)
        elif not overwrite and self._is_typed(row, [grade, *self._replaceable[student]]):
            self.left_out[f"as a grade was entered in {name} (--overwrite excuses them)"].append(
                student
            )
        else:
            self.grades[student] = GradeRow(row, grade, "Excused.")

    def _add(self, standing: Standing, final: float, row: Row | None, overwrite: bool) -> None:
        student, name = standing.student, self.lms.name.capitalize()
        score = round(final * self.maximum / self.ours if self.ours else final, 2)
        limit = self.maximum if self.lms.refuses_extra_credit else score
        grade = self.column.spell(min(score, limit))
        if not row:
            why = f"with no row of their own in {self._where}"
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
        # An exemption that is still there for a student with a mark has been taken back here.
        is_grade = cell and not squashed(cell).startswith(NO_GRADE) and cell not in ours
        is_grade = is_grade and not self.column.exemption(row)
        return bool(is_grade) and not any(self.column.holds(row, grade) for grade in ours)

    def omissions(self) -> Iterator[str]:
        for why, students in self.left_out.items():
            if students:
                yield f"  Left out, {why}: {some_of(students)}."

    def content(self) -> bytes:
        return table_bytes(self.lms.upload(self.roster, self.column, list(self.grades.values())))


def export_upload(
    course: Course, database: Connection, unit: str, lms: Lms, title: str | None, overwrite: bool
) -> Iterator[str]:
    keys = {"unit": unit, "lms": lms.name}
    if title:
        # A title that fits no column is refused before it is remembered.
        Upload(course, database, unit, lms, title)
        database.execute(upsert(LMS_COLUMNS, list(keys), ["title"]), keys | {"title": title})
    yield from read_exemptions(course, database, [unit])
    upload, path = Upload(course, database, unit, lms, title, overwrite), _path(course, unit, lms)
    column, roster, ours = upload.column, upload.roster, upload.ours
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
    yield from upload.omissions()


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


def _comment(standing: Standing, full_marks: float) -> str:
    marks = "; ".join(f"{cell} {figure(score)}" for (_, cell), score in standing.scores.items())
    late = f" Late penalty: {figure(standing.penalty)}." if standing.penalty else ""
    slip = f" Slip days used: {standing.slip_days}." if standing.slip_days else ""
    return f"{figure(standing.earned)} of {figure(full_marks)}: {marks}.{late}{slip}"
