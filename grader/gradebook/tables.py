"""nbgrader's tables, and ours beside them, so that one transaction can write both."""

from typing import Any

from nbgrader import api
from sqlalchemy import Boolean, Column, DateTime, Float, Interval, MetaData, String, Table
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
