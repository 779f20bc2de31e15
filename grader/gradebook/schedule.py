"""One unit's deadlines in the gradebook, and the penalties that follow from them."""

from datetime import datetime
from typing import Any

from nbgrader import api
from sqlalchemy import Connection, bindparam, select

from grader.course.deadlines import Deadlines
from grader.errors import WorkbookError
from grader.gradebook.rulings import Ruling, rulings_in
from grader.gradebook.tables import (
    ASSIGNMENTS,
    CELLS,
    EXTENSIONS,
    LMS_DEADLINES,
    NOTEBOOKS,
    SUBMISSIONS,
    SUBMITTED,
    rows_for,
)

HANDED_IN = (
    select(
        SUBMISSIONS,
        SUBMITTED.c.id.label("submitted"),
        SUBMITTED.c.notebook_id,
        SUBMITTED.c.late_submission_penalty,
    )
    .select_from(SUBMISSIONS.join(SUBMITTED))
    .where(SUBMISSIONS.c.assignment_id == bindparam("assignment"))
)
HANDED_IN_BY = HANDED_IN.where(SUBMISSIONS.c.student_id == bindparam("student"))
SET_PENALTY = SUBMITTED.update().where(SUBMITTED.c.id == bindparam("row"))
SET_EXTENSION = SUBMISSIONS.update().where(SUBMISSIONS.c.id == bindparam("row"))


class Schedule:
    """Nothing here commits: a change and its penalties belong in one transaction."""

    def __init__(self, database: Connection, policy: Deadlines, unit: str) -> None:
        self._database, self.policy, self.unit = database, policy, unit
        row = database.execute(select(ASSIGNMENTS).where(ASSIGNMENTS.c.name == unit)).first()
        self._assignment: str | None = row.id if row else None
        self.due: datetime | None = row.duedate if row else None
        marks = select(api.Notebook.id, api.Notebook.max_score.label("max_score"))
        notebooks = database.execute(marks.where(api.Notebook.assignment_id == self._assignment))
        self._full_marks = {row.id: row.max_score for row in notebooks}
        self.rulings = rulings_in(database, unit)
        if cancelled := {key for key, each in self.rulings.items() if each is Ruling.CANCELLED}:
            self._take_off(cancelled)
        self._granted = {
            r.student: r._asdict() for r in database.execute(rows_for(EXTENSIONS, unit))
        }
        self._in_lms = {r.student: r.until for r in database.execute(rows_for(LMS_DEADLINES, unit))}
        # These are filled in by `read`.
        self.handed_in: dict[str, datetime | None] = {}
        self._replaced: set[str] = set()
        self.days_late: dict[str, int] = {}
        self._set_in_nbgrader: dict[str, datetime] = {}

    @property
    def full_marks(self) -> float:
        return round(sum(self._full_marks.values()), 6)

    @property
    def extended(self) -> list[str]:
        in_lms = [each for each, until in self._in_lms.items() if self.due and until > self.due]
        return sorted({*self._granted, *self._set_in_nbgrader, *in_lms})

    def deadline(self, student: str) -> datetime | None:
        """The later of the course's and the LMS's: a student may rely on either."""
        ours = self._own_deadline(student)
        return ours and max(ours, self._in_lms.get(student, ours))

    def _own_deadline(self, student: str) -> datetime | None:
        granted = self._granted.get(student)
        if not granted or not self.due:
            return self._set_in_nbgrader.get(student, self.due)
        return max(self.due, granted["until"] or self.policy.days_after(self.due, granted["days"]))

    def set_due(self, due: datetime | None) -> None:
        if not self._assignment:
            raise WorkbookError(f"{self.unit} is not released. Run `workbook release {self.unit}`.")
        self.charge()
        ours = ASSIGNMENTS.update().where(ASSIGNMENTS.c.id == self._assignment)
        self._database.execute(ours.values(duedate=due))
        self.due = due
        self.charge()

    def extend(self, student: str, until: datetime | None, days: float | None) -> None:
        """With neither a time nor days, take the student's extension back."""
        if not self.due:
            raise WorkbookError(f"{self.unit} has no due date. Set one with `workbook due` first.")
        if until and until <= self.due:
            raise WorkbookError(f"Name a time after the due date, {self.policy.show(self.due)}.")
        theirs = (
            SUBMISSIONS.c.assignment_id == self._assignment,
            SUBMISSIONS.c.student_id == student,
        )
        self._database.execute(SUBMISSIONS.update().where(*theirs).values(extension=None))
        granted = {"until": until, "days": days, "copied": None}
        self._keep(student, granted if until or days else None)
        self.charge(student)

    def set_lms_deadlines(self, deadlines: dict[str, datetime]) -> None:
        self._database.execute(LMS_DEADLINES.delete().filter_by(unit=self.unit))
        if rows := [{"student": each, "until": until} for each, until in deadlines.items()]:
            self._database.execute(LMS_DEADLINES.insert().values(unit=self.unit), rows)
        self._in_lms = deadlines
        self.charge()

    def read(self, only: str | None = None) -> list[Any]:
        """Work out each graded student's lateness. It writes nothing."""
        query = HANDED_IN_BY if only else HANDED_IN
        keys = {"assignment": self._assignment, "student": only}
        rows = list(self._database.execute(query, keys))
        for row in rows:
            student, granted = row.student_id, self._granted.get(row.student_id)
            if granted and row.extension != granted["copied"]:
                # It has since been changed through nbgrader, which is the later word.
                del self._granted[student]
                self._replaced.add(student)
            self._set_in_nbgrader.pop(student, None)
            if self.due and row.extension and student not in self._granted:
                self._set_in_nbgrader[student] = self.due + row.extension
            self.handed_in[student] = row.timestamp
            self.days_late[student] = self.policy.days_late(row.timestamp, self.deadline(student))
        return rows

    def charge(self, only: str | None = None) -> None:
        """Bring nbgrader's extensions and penalties up to date, writing only what differs."""
        rows = self.read(only)
        while self._replaced:
            self._keep(self._replaced.pop(), None)
        for row in {row.id: row for row in rows}.values():
            self._copy_extension(row)
        changes = []
        for row in rows:
            days = self.days_late[row.student_id]
            penalty = self.policy.penalty(days, self._full_marks.get(row.notebook_id, 0))
            if penalty != (row.late_submission_penalty or 0):
                changes.append({"row": row.submitted, "late_submission_penalty": penalty})
        if changes:
            self._database.execute(SET_PENALTY, changes)

    def _take_off(self, cancelled: set[tuple[str, str]]) -> None:
        for table in (api.GradeCell.__table__, api.TaskCell.__table__):
            query = (
                select(NOTEBOOKS.c["id", "name"], CELLS.c.name.label("cell"), table.c.max_score)
                .select_from(table.join(CELLS).join(NOTEBOOKS))
                .where(NOTEBOOKS.c.assignment_id == self._assignment)
            )
            for row in self._database.execute(query):
                if (row.name, row.cell) in cancelled:
                    self._full_marks[row.id] -= row.max_score

    def _copy_extension(self, row: Any) -> None:
        if granted := self._granted.get(row.student_id):
            deadline = self._own_deadline(row.student_id)
            length = deadline - self.due if deadline and self.due else None
            if length != row.extension:
                self._database.execute(SET_EXTENSION, {"row": row.id, "extension": length})
                self._keep(row.student_id, granted | {"copied": length})

    def _keep(self, student: str, granted: dict[str, Any] | None) -> None:
        keys = {"unit": self.unit, "student": student}
        self._database.execute(EXTENSIONS.delete().filter_by(**keys))
        self._granted.pop(student, None)
        if granted:
            self._granted[student] = granted
            self._database.execute(EXTENSIONS.insert(), granted | keys)
