"""Where each student stands in a unit: their marks, and whether those are final."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, select

from grader.course import layout
from grader.course.course import Course
from grader.course.receipt import Receipt, receipt_in
from grader.gradebook.database import schedule_of
from grader.gradebook.pending import StoredResults, clashes
from grader.gradebook.tables import (
    ASSIGNMENTS,
    CELLS,
    COMMENTS,
    GRADES,
    NOTEBOOKS,
    STUDENTS,
    SUBMISSIONS,
    SUBMITTED,
)
from grader.results import SubmissionResult

# A notebook's name and a grade id.
CellKey = tuple[str, str]
FOLDER_GONE = "its folder has been removed from submitted/; put it back, or collect it again"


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
    hand_marks: dict[CellKey, float] = field(default_factory=dict)
    # Hand marks that have gone back to the marker, each with the reason.
    reopened: dict[CellKey, str] = field(default_factory=dict)
    comments: dict[CellKey, str] = field(default_factory=dict)
    # With any extension.
    deadline: datetime | None = None
    days_late: int = 0
    penalty: float = 0
    flagged: bool = False
    # For each notebook, the id in Formgrader's address for it.
    formgrader_ids: dict[str, str] = field(default_factory=dict)

    @property
    def overridden(self) -> set[CellKey]:
        return set(self.hand_marks)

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
    """Everyone who is enrolled or has handed this unit in, in order of id.

    This alone decides whether a mark is final. It writes nothing.
    """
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
    stored = StoredResults(course, unit, only)
    clashing = {} if only else clashes(course, submitters)
    for student, standing in found.items():
        standing.result = stored.by_student.get(student)
        standing.deadline = schedule.deadline(student)
        standing.days_late = schedule.days_late.get(student, 0)
        standing.penalty = schedule.penalties.get(student, 0)
        if student not in submitters:
            if standing.result and course.folder(layout.AUTOGRADED, student, unit).exists():
                standing.status, standing.reasons = Status.UNGRADED, [FOLDER_GONE]
        elif stale := clashing.get(student) or stored.why_stale(student):
            standing.status, standing.reasons = Status.UNGRADED, [stale]
        else:
            receipt = receipt_in(course.folder(layout.SUBMITTED, student, unit))
            _decide(standing, stored.points, receipt, bool(lateness_matters))
    return found


def _decide(
    standing: Standing, points: dict[CellKey, float], receipt: Receipt | None, timed: bool
) -> None:
    """Whether a current mark is final, and each reason why it is not."""
    result, reasons = standing.result, standing.reasons
    assert result
    if result.unreadable:
        standing.status, standing.reasons = Status.UNREADABLE, [result.unreadable]
        return
    if receipt:
        reasons += [receipt.doubt] if receipt.doubt and timed and not result.timestamp else []
        reasons += receipt.flags
    if standing.flagged:
        reasons += result.problems or ["a marker flagged it"]
    for key, score in standing.scores.items():
        name, grade_id = key
        if score is None and (changed := result.reopened.get(name, {}).get(grade_id)):
            standing.reopened[key] = f"{' and '.join(changed)} changed after it was marked"
        elif not 0 <= standing.hand_marks.get(key, 0) <= points[key]:
            standing.scores[key] = None
            standing.reopened[key] = f"its mark is not between 0 and {points[key]:g}"
        if key in standing.reopened:
            reasons.append(f"{grade_id} goes back to the marker, as {standing.reopened[key]}")
        elif score is None:
            reasons.append(f"{grade_id} waits for a hand mark")
    standing.status = Status.NEEDS_PERSON if reasons else Status.GRADED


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
            standing.hand_marks[name, row.name] = row.manual_score
    for row in rows_of(COMMENTS):
        if row.manual_comment:
            standing, name = owners[row.notebook_id]
            standing.comments[name, row.name] = row.manual_comment
