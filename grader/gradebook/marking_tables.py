"""The tables of hand marking. Scores and comments themselves stay in nbgrader's rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from sqlalchemy import Boolean, Column, Connection, DateTime, Float, Index, Integer, String, Table

from grader.gradebook.tables import OURS


class QuestionKey(NamedTuple):
    unit: str
    notebook: str
    # The grade id.
    cell: str

    def rows_in(self, table: Table) -> list[Any]:
        return [table.c[name] == value for name, value in self._asdict().items()]


def _question(**options: Any) -> list[Column]:
    return [Column(name, String, nullable=False, **options) for name in QuestionKey._fields]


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


@contextmanager
def writing(database: Connection) -> Iterator[None]:
    """One short transaction, in which nobody can write between what it reads and what it writes."""
    database.exec_driver_sql("BEGIN IMMEDIATE")
    try:
        yield
        database.commit()
    finally:
        database.rollback()
