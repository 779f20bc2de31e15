"""Reading and writing what markers decide, in nbgrader's Grade and Comment rows."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any

import msgspec
from msgspec.structs import replace
from nbgrader import api
from sqlalchemy import Connection, Select, and_, bindparam, func, select

from grader.course.deadlines import now
from grader.gradebook.tables import (
    ASSIGNMENTS,
    CELLS,
    COMMENTS,
    GRADES,
    HAND_MARKS,
    NOTEBOOKS,
    SUBMISSIONS,
    SUBMITTED,
    QuestionKey,
    upsert,
)

# Who is named for a mark that the desk did not write.
OUTSIDE = "Formgrader"
SET_GRADE = GRADES.update().where(GRADES.c.id == bindparam("row"))
SET_COMMENT = COMMENTS.update().where(COMMENTS.c.id == bindparam("row"))
SET_DETAILS = upsert(HAND_MARKS, ["grade"], ["mark", "marker", "time"])


class HandMark(msgspec.Struct, frozen=True, omit_defaults=True):
    # None leaves the automatic score, if there is one.
    score: float | None = None
    comment: str = ""
    # The ids of the rubric items ticked, and points beside them. None for a plain score.
    items: tuple[int, ...] | None = None
    adjustment: float = 0.0
    # Scores given to parts of an automatic question, by each part's place in it.
    credits: tuple[tuple[int, float], ...] = ()
    waits: bool = False

    @property
    def decision(self) -> "HandMark":
        """Without what a regrade or a change of the rubric may move."""
        return replace(self, score=self.score if self.items is None else None, waits=False)


@dataclass(frozen=True)
class GradeRow:
    """One student's mark for one question. `id` is nbgrader's, and tells nothing about them."""

    id: str
    student: str
    mark: HandMark
    automatic: float | None
    extra_credit: float
    comment_id: str | None
    marker: str
    time: datetime | None

    @property
    def score(self) -> float | None:
        return self.automatic if self.mark.score is None else self.mark.score

    @property
    def version(self) -> str:
        return short_digest(self.mark, self.automatic)


def short_digest(*values: Any) -> str:
    return hashlib.sha256(msgspec.json.encode(values)).hexdigest()[:16]


# Queries are cached, because building them takes longer than running them.
@cache
def cell_id(question: QuestionKey, name: str, *types: str) -> Any:
    return (
        select(CELLS.c.id)
        .select_from(CELLS.join(NOTEBOOKS).join(ASSIGNMENTS))
        .where(ASSIGNMENTS.c.name == question.unit, NOTEBOOKS.c.name == question.notebook)
        .where(CELLS.c.name == name, CELLS.c.type.in_(types))
        .correlate(None)
        .scalar_subquery()
    )


@cache
def grades_of(question: QuestionKey) -> Select:
    """A query for the id and the student of each Grade row of a question."""
    return (
        select(GRADES.c.id, SUBMISSIONS.c.student_id)
        .select_from(GRADES.join(SUBMITTED).join(SUBMISSIONS))
        .where(GRADES.c.cell_id == cell_id(question, question.cell, "GradeCell", "TaskCell"))
    )


@cache
def waits(question: QuestionKey) -> Any:
    """A condition on Grade rows. Formgrader accepts a score above the points, which waits too."""
    ours = cell_id(question, question.cell, "GradeCell", "TaskCell")
    tables = api.GradeCell.__table__, api.TaskCell.__table__
    points = (select(t.c.max_score).where(t.c.id == ours).scalar_subquery() for t in tables)
    in_range = func.coalesce(GRADES.c.manual_score, 0).between(0, func.coalesce(*points))
    return GRADES.c.needs_manual_grade | ~in_range


def comments_on(question: QuestionKey, comment_cell: str) -> Any:
    return COMMENTS.c.cell_id == cell_id(question, comment_cell, "SolutionCell", "TaskCell")


def grade_rows(
    database: Connection, question: QuestionKey, comment_cell: str, *conditions: Any
) -> list[GradeRow]:
    """nbgrader keeps no comment on a test, so `comment_cell` names the answer that holds it."""
    query = _marks_of(question, comment_cell).where(*conditions)
    return [_grade_row(row) for row in database.execute(query).all()]


@cache
def _marks_of(question: QuestionKey, comment_cell: str) -> Select:
    theirs = and_(
        COMMENTS.c.notebook_id == GRADES.c.notebook_id, comments_on(question, comment_cell)
    )
    return (
        grades_of(question)
        .add_columns(*GRADES.c["auto_score", "manual_score", "extra_credit"])
        .add_columns(waits(question).label("waits"))
        .add_columns(COMMENTS.c.id.label("comment_id"), COMMENTS.c.manual_comment)
        .add_columns(*HAND_MARKS.c["mark", "marker", "time"])
        .outerjoin(COMMENTS, theirs)
        .outerjoin(HAND_MARKS, HAND_MARKS.c.grade == GRADES.c.id)
    )


def _grade_row(row: Any) -> GradeRow:
    saved = msgspec.json.decode(row.mark, type=HandMark) if row.mark else HandMark()
    comment = row.manual_comment or ""
    ours = (saved.score, saved.comment) == (row.manual_score, comment)
    # Ticks explain only the score that they gave.
    mark = saved if saved.score == row.manual_score else HandMark(row.manual_score)
    return GradeRow(
        row.id,
        row.student_id,
        replace(mark, comment=comment, waits=bool(row.waits)),
        row.auto_score,
        row.extra_credit or 0,
        row.comment_id,
        (row.marker or "") if ours else OUTSIDE,
        row.time if ours else None,
    )


def write_marks(
    database: Connection, marks: Iterable[tuple[GradeRow, HandMark]], marker: str | None
) -> None:
    """With no `marker`, each mark keeps its own. The caller commits."""
    grades, comments, details = [], [], []
    for row, mark in marks:
        is_open = mark.waits or (mark.score is None and row.automatic is None)
        grades.append({"row": row.id, "manual_score": mark.score, "needs_manual_grade": is_open})
        comments.append({"row": row.comment_id, "manual_comment": mark.comment or None})
        author = (marker, now()) if marker else (row.marker, row.time or now())
        encoded = msgspec.json.encode(mark).decode()
        details.append({"grade": row.id, "mark": encoded, "marker": author[0], "time": author[1]})
    if grades:
        for statement, rows in (SET_GRADE, grades), (SET_COMMENT, comments), (SET_DETAILS, details):
            database.execute(statement, rows)
