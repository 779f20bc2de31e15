"""Every change made at the desk: who, when, and what was there before."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

import msgspec
from sqlalchemy import Connection, select

from grader.course.deadlines import now
from grader.gradebook.hand_marks import HandMark
from grader.gradebook.rubric import RubricItem
from grader.gradebook.tables import CHANGES, QuestionKey

PAGE_LENGTH = 100
Setting = Literal["due", "extension", "time", "collection"]


class MarkEdit(msgspec.Struct):
    grade: str
    # Of the answer that was marked, and of all else that its mark rests on.
    digest: str
    before: HandMark
    after: HandMark


class SettingEdit(msgspec.Struct):
    setting: Setting
    student: str
    before: str
    after: str


class Edit(msgspec.Struct, omit_defaults=True):
    """What it takes to undo a change. Only one of these is set."""

    marks: list[MarkEdit] = []
    rubrics: tuple[list[RubricItem], list[RubricItem]] | None = None
    setting: SettingEdit | None = None
    # The student whose flag was cleared.
    unflagged: str = ""
    # A person has checked a question that the marks made look faulty.
    checked: bool = False


@dataclass
class HistoryEntry:
    id: int
    question: QuestionKey
    time: datetime
    marker: str
    summary: str
    undone: bool
    edit: Edit

    @property
    def can_be_undone(self) -> bool:
        return not self.undone and self.edit != Edit()


def record(
    database: Connection, question: QuestionKey, marker: str, summary: str, edit: Edit
) -> int:
    row = {"time": now(), "marker": marker, "summary": summary}
    row |= {"edit": msgspec.json.encode(edit).decode(), **question._asdict()}
    return database.execute(CHANGES.insert().returning(CHANGES.c.id), row).scalar_one()


def set_undone(database: Connection, change: int) -> None:
    database.execute(CHANGES.update().where(CHANGES.c.id == change).values(undone=True))


def history(
    database: Connection, marker: str = "", grade: str = "", before: int | None = None
) -> list[HistoryEntry]:
    """The latest page of it, newest first: all, or one marker's, or one answer's."""
    conditions = [CHANGES.c.marker == marker] if marker else []
    conditions += [CHANGES.c.edit.contains(grade, autoescape=True)] if grade else []
    conditions += [CHANGES.c.id < before] if before else []
    query = select(CHANGES).where(*conditions).order_by(CHANGES.c.id.desc()).limit(PAGE_LENGTH)
    return list(map(_entry, database.execute(query)))


def history_entry(database: Connection, change: int) -> HistoryEntry | None:
    row = database.execute(select(CHANGES).where(CHANGES.c.id == change)).first()
    return _entry(row) if row else None


def checked_questions(database: Connection, unit: str) -> set[tuple[str, str]]:
    query = select(CHANGES.c.notebook, CHANGES.c.cell).where(
        CHANGES.c.unit == unit,
        ~CHANGES.c.undone,
        CHANGES.c.edit == msgspec.json.encode(Edit(checked=True)).decode(),
    )
    return {(row.notebook, row.cell) for row in database.execute(query)}


def _entry(row: Any) -> HistoryEntry:
    question = QuestionKey(row.unit, row.notebook, row.cell)
    edit = msgspec.json.decode(row.edit, type=Edit)
    return HistoryEntry(row.id, question, row.time, row.marker, row.summary, row.undone, edit)
