"""nbgrader's tables, and all of ours beside them, so that one transaction can write both."""

from typing import Any, NamedTuple

from nbgrader import api
from sqlalchemy import (
    Boolean,
    Column,
    DateTime,
    Float,
    Index,
    Integer,
    Interval,
    MetaData,
    String,
    Table,
)
from sqlalchemy.dialects.sqlite import insert

from grader.gradebook import RESULTS_TABLE

ASSIGNMENTS, NOTEBOOKS, CELLS, POINTS, STUDENTS, SUBMISSIONS, SUBMITTED, GRADES, COMMENTS = (
    model.__table__
    for model in (
        api.Assignment, api.Notebook, api.BaseCell, api.GradeCell, api.Student,
        api.SubmittedAssignment, api.SubmittedNotebook, api.Grade, api.Comment,
    )
)  # fmt: skip

OURS = MetaData()


def _table(name: str, keys: str, *columns: Column) -> Table:
    return Table(name, OURS, *(Column(k, String, primary_key=True) for k in keys.split()), *columns)


RESULTS = _table(
    RESULTS_TABLE,
    "unit student",
    Column("work", String, nullable=False),
    Column("course", String, nullable=False),
    Column("readable", Boolean, nullable=False),
    Column("result", String, nullable=False),
)
# A student's other ids. The kind is an LMS's name, or TYPED for one that the student knows.
ALIASES = _table("workbook_alias", "kind value student")
TYPED = "typed"
# nbgrader can extend only a submission that exists, and only by a length of time.
EXTENSIONS = _table(
    "workbook_extension",
    "unit student",
    Column("until", DateTime),
    Column("days", Float),
    # What was last copied into nbgrader's column, by which a change made there is recognised.
    Column("copied", Interval),
)
# The column of an LMS's gradebook that the instructor chose for a unit.
LMS_COLUMNS = _table("workbook_lms_column", "unit lms", Column("title", String, nullable=False))
# Each student's own deadline in the LMS, where its roster gives one.
LMS_DEADLINES = _table("workbook_lms_deadline", "unit student", Column("until", DateTime))
# Every grade that an export has held or was told to replace. A roster can be older than the last.
REPLACEABLE = _table("workbook_replaceable_grade", "unit lms student grade")
# Each unit's assignment, for Canvas's API.
CANVAS_ASSIGNMENTS = _table(
    "workbook_canvas_assignment", "unit", Column("assignment", Integer, nullable=False)
)
# The reference in the last comment that Canvas is known to have taken.
CANVAS_COMMENTS = _table(
    "workbook_canvas_comment", "unit student", Column("reference", String, nullable=False)
)
# Each student's final mark when a file was written. It is empty where there was none.
EXPORTED = _table("workbook_exported", "file unit student", Column("mark", Float))
# The last final mark that went out for each student, by any route.
RETURNED = _table("workbook_returned", "unit student", Column("mark", Float, nullable=False))
# What each feedback page has shown of an attempt.
GIVEN = _table(
    "workbook_feedback_given",
    "unit student work",
    Column("content", String, nullable=False),
    Column("time", DateTime, nullable=False),
    Column("mark", Float),
    Column("answers", Integer, nullable=False),
    Column("used_try", Boolean, nullable=False),
)
# A digest of what the last page sent through the exchange was about.
SENT = _table("workbook_feedback_sent", "unit student", Column("state", String, nullable=False))
# The exchange's folders that `watch` has collected.
TAKEN = _table("workbook_exchange_taken", "folder")
# Who works with whom. A row with no unit is for the course, and one with no key for working alone.
GROUPS = _table(
    "workbook_group",
    "unit student source",
    Column("key", String, nullable=False),
    Column("name", String, nullable=False),
)
# Digests of the doubts about a group's submissions that a person has accepted.
GROUP_CHOICES = _table("workbook_group_choice", "unit choice")
# The source is an LMS's name, or BY_HAND. A row that is not `excused` overrules the LMS.
EXCUSALS = _table(
    "workbook_excusal",
    "unit student",
    Column("source", String, nullable=False),
    Column("excused", Boolean, nullable=False),
)
BY_HAND = "hand"
WITHDRAWALS = _table("workbook_withdrawal", "student")
# Questions that are cancelled, or whose marks everyone gets.
RULINGS = _table("workbook_ruling", "unit notebook cell", Column("ruling", String, nullable=False))


class QuestionKey(NamedTuple):
    unit: str
    notebook: str
    # The grade id.
    cell: str

    def rows_in(self, table: Table) -> list[Any]:
        return [table.c[name] == value for name, value in self._asdict().items()]


def _question(**options: Any) -> list[Column]:
    return [Column(name, String, nullable=False, **options) for name in QuestionKey._fields]


# The tables of hand marking. Scores and comments themselves stay in nbgrader's rows.
RUBRIC_ITEMS = Table(
    "workbook_rubric_item",
    OURS,
    Column("id", Integer, primary_key=True),
    *_question(),
    Column("points", Float, nullable=False),
    Column("text", String, nullable=False),
    # A removed item stays, so that the removal can be undone with every tick.
    Column("removed", Boolean, nullable=False, default=False),
)
# The master's items, as they were when a rubric was copied from them.
RUBRIC_SOURCES = Table(
    "workbook_rubric_source", OURS, *_question(primary_key=True), Column("scheme", String)
)
# How the score in one of nbgrader's Grade rows was reached.
HAND_MARKS = Table(
    "workbook_hand_mark",
    OURS,
    Column("grade", String, primary_key=True),
    Column("mark", String, nullable=False),
    Column("marker", String, nullable=False),
    Column("time", DateTime, nullable=False),
)
# The order in which a question's answers are handed out. It can be rebuilt from autograded/.
QUEUE = Table(
    "workbook_queue",
    OURS,
    Column("grade", String, primary_key=True),
    *_question(),
    Column("student", String, nullable=False),
    # Which grading it was read from, and a digest of what a mark for it rested on then.
    Column("graded", String, nullable=False),
    Column("digest", String, nullable=False),
    # Equal for answers that are identical.
    Column("content", String, nullable=False),
    Column("position", Integer, nullable=False),
    Index("workbook_queue_order", *QuestionKey._fields, "position"),
    Index("workbook_queue_content", "content"),
)
CLAIMS = Table(
    "workbook_claim",
    OURS,
    *_question(primary_key=True),
    Column("content", String, primary_key=True),
    Column("holder", String, nullable=False),
    Column("until", DateTime, nullable=False),
)
CHANGES = Table(
    "workbook_change",
    OURS,
    Column("id", Integer, primary_key=True),
    *_question(),
    Column("time", DateTime, nullable=False),
    Column("marker", String, nullable=False),
    Column("summary", String, nullable=False),
    Column("undone", Boolean, nullable=False, default=False),
    Column("edit", String, nullable=False),
)
LINKS = Table(
    "workbook_link",
    OURS,
    Column("id", String, primary_key=True),
    Column("name", String, nullable=False),
    Column("is_instructor", Boolean, nullable=False),
    # Empty for every unit.
    Column("unit", String, nullable=False),
    Column("revoked", Boolean, nullable=False, default=False),
)


def upsert(table: Table, keys: list[str], changing: list[str]) -> Any:
    statement = insert(table)
    changes = {column: statement.excluded[column] for column in changing}
    return statement.on_conflict_do_update(index_elements=keys, set_=changes)


def rows_for(table: Table, unit: str, only: str | None = None) -> Any:
    """A query for a unit's rows in one of our tables, or for one student's."""
    query = table.select().where(table.c.unit == unit)
    return query.where(table.c.student == only) if only else query


def notebooks_of(unit: str, student: str) -> Any:
    """A query for the ids of a student's submitted notebooks."""
    return (
        SUBMITTED.join(SUBMISSIONS)
        .join(ASSIGNMENTS)
        .select()
        .with_only_columns(SUBMITTED.c.id)
        .where(ASSIGNMENTS.c.name == unit, SUBMISSIONS.c.student_id == student)
        .correlate(None)
    )
