"""Where each student stands in a unit: their marks, and whether those are final."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

import msgspec
from sqlalchemy import Connection, select

from grader.course.course import Course
from grader.course.files import fingerprint
from grader.course.receipt import receipt_in
from grader.gradebook.database import schedule_of
from grader.gradebook.pending import clashes, course_version
from grader.gradebook.tables import (
    ASSIGNMENTS,
    CELLS,
    COMMENTS,
    GRADES,
    NOTEBOOKS,
    RESULTS,
    STUDENTS,
    SUBMISSIONS,
    SUBMITTED,
    rows_for,
)
from grader.results import SubmissionResult

# A notebook's name and a grade id.
CellKey = tuple[str, str]


class Status(StrEnum):
    GRADED = "graded"
    NEEDS_PERSON = "needs a person"
    UNREADABLE = "unreadable"
    MISSING = "missing"
    UNGRADED = "not graded yet"


@dataclass
class Standing:
    student: str
    unit: str
    status: Status = Status.MISSING
    reasons: list[str] = field(default_factory=list)
    result: SubmissionResult | None = None
    # Hand marks override automatic ones. None waits for a marker.
    scores: dict[CellKey, float | None] = field(default_factory=dict)
    overridden: set[CellKey] = field(default_factory=set)
    comments: dict[CellKey, str] = field(default_factory=dict)
    # With any extension.
    deadline: datetime | None = None
    days_late: int = 0
    penalty: float = 0
    flagged: bool = False
    # For each notebook, the id in Formgrader's address for it.
    formgrader_ids: dict[str, str] = field(default_factory=dict)

    @property
    def earned(self) -> float:
        return round(sum(filter(None, self.scores.values())), 6)

    @property
    def so_far(self) -> float | None:
        """The marks given so far, less any late penalty; None where nothing has been marked."""
        if self.status not in (Status.GRADED, Status.NEEDS_PERSON):
            return None
        return round(max(0, self.earned - self.penalty), 6)

    @property
    def final(self) -> float | None:
        return self.so_far if self.status is Status.GRADED else None


def standings(
    course: Course, database: Connection, unit: str, only: str | None = None
) -> dict[str, Standing]:
    """Everyone who is enrolled or has handed this unit in, in order of id."""
    if only:
        enrolled, submitters = (
            [only],
            {only} if course.folder("submitted", only, unit).is_dir() else set(),
        )
    else:
        enrolled = list(database.execute(select(STUDENTS.c.id)).scalars())
        submitters = set(course.submitters(unit))
    found = {student: Standing(student, unit) for student in sorted({*enrolled, *submitters})}
    # The policy may have been edited, or a date changed in Formgrader, since the last grading.
    schedule = schedule_of(database, unit)
    schedule.read(only)
    _read_marks(database, unit, found, only)
    lateness_matters = schedule.due and schedule.policy.percent_per_day
    graded_work = {}
    for row in database.execute(rows_for(RESULTS, unit, only)):
        if row.student in found:
            found[row.student].result = msgspec.json.decode(row.result, type=SubmissionResult)
            graded_work[row.student] = row.work
    clashing = {} if only else clashes(course, submitters)
    for student, standing in found.items():
        standing.deadline = schedule.deadline(student)
        standing.days_late = schedule.days_late.get(student, 0)
        standing.penalty = schedule.penalties.get(student, 0)
        folder = course.folder("submitted", student, unit)
        if student in clashing:
            standing.status, standing.reasons = Status.UNGRADED, [clashing[student]]
        elif student in submitters and graded_work.get(student) != fingerprint([folder]):
            standing.status = Status.UNGRADED
            standing.reasons = ["the work is new or has changed; run `workbook grade`"]
        elif standing.result:
            receipt = receipt_in(folder)
            if receipt and receipt.doubt and lateness_matters and not standing.result.timestamp:
                standing.reasons.append(receipt.doubt)
            standing.reasons += receipt.flags if receipt else []
            _settle(standing, standing.result)
    return found


def out_of_date(course: Course, unit: str, everyone: Iterable[Standing]) -> list[str]:
    """A warning, if any final mark was given before the unit or the grader last changed."""
    graded_by = {each.result.course for each in everyone if each.result and each.final is not None}
    if not graded_by or graded_by == {course_version(course, unit)}:
        return []
    return [f"  The course has changed since {unit} was graded; `workbook grade` may move marks."]


def _settle(standing: Standing, result: SubmissionResult) -> None:
    if result.unreadable:
        standing.status, standing.reasons = Status.UNREADABLE, [result.unreadable]
        return
    if standing.flagged:
        standing.reasons += result.problems or ["a marker flagged it in Formgrader"]
    waiting = [key for key, score in standing.scores.items() if score is None]
    if not standing.scores or any(
        grade_id not in result.marks.get(name, {}) for name, grade_id in waiting
    ):
        standing.status = Status.UNGRADED
        standing.reasons = ["the unit has changed; run `workbook grade`"]
        return
    standing.reasons += [f"{grade_id} waits for a hand mark" for _, grade_id in waiting]
    standing.status = Status.NEEDS_PERSON if standing.reasons else Status.GRADED


def _read_marks(
    database: Connection, unit: str, found: dict[str, Standing], only: str | None
) -> None:
    notebooks = (
        select(SUBMITTED, SUBMISSIONS.c.student_id, NOTEBOOKS.c.name)
        .select_from(
            SUBMITTED.join(SUBMISSIONS)
            .join(ASSIGNMENTS)
            .join(NOTEBOOKS, NOTEBOOKS.c.id == SUBMITTED.c.notebook_id)
        )
        .where(ASSIGNMENTS.c.name == unit, *([SUBMISSIONS.c.student_id == only] if only else []))
    )
    owners = {}
    for row in database.execute(notebooks):
        standing = found.setdefault(row.student_id, Standing(row.student_id, unit))
        standing.formgrader_ids[row.name] = row.id
        standing.flagged |= bool(row.flagged)
        owners[row.id] = standing, row.name

    def rows_of(table: Any) -> Any:
        theirs = notebooks.with_only_columns(SUBMITTED.c.id)
        query = select(table, CELLS.c.name).select_from(table.join(CELLS))
        return database.execute(query.where(table.c.notebook_id.in_(theirs)))

    for row in rows_of(GRADES):
        standing, name = owners[row.notebook_id]
        score = row.auto_score if row.manual_score is None else row.manual_score
        waits = row.needs_manual_grade or score is None
        standing.scores[name, row.name] = None if waits else score + (row.extra_credit or 0)
        if row.manual_score is not None:
            standing.overridden.add((name, row.name))
    for row in rows_of(COMMENTS):
        if row.manual_comment:
            standing, name = owners[row.notebook_id]
            standing.comments[name, row.name] = row.manual_comment
