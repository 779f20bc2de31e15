"""A question's rubric: items to tick, each with its points."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import msgspec
from sqlalchemy import Connection, Select, select

from grader.gradebook.database import writing
from grader.gradebook.hand_marks import HandMark, grade_rows, short_digest
from grader.gradebook.tables import (
    CHANGES,
    RUBRIC_ITEMS,
    RUBRIC_SOURCES,
    SUBMISSIONS,
    QuestionKey,
    upsert,
)


class RubricItem(msgspec.Struct, frozen=True):
    # None until it is stored.
    id: int | None
    points: float
    text: str


@dataclass(frozen=True)
class ItemResult:
    text: str
    # Below zero for a deduction, which applies if `earned`.
    points: float
    earned: bool


def rubric_of(database: Connection, question: QuestionKey) -> list[RubricItem]:
    return [RubricItem(*row) for row in database.execute(_items_of(question))]


@cache
def _items_of(question: QuestionKey) -> Select:
    query = select(*RUBRIC_ITEMS.c["id", "points", "text"]).order_by(RUBRIC_ITEMS.c.id)
    return query.where(*question.rows_in(RUBRIC_ITEMS), ~RUBRIC_ITEMS.c.removed)


def starting_score(rubric: Sequence[RubricItem], points: float) -> float:
    """A rubric that has only deductions takes them from full marks."""
    worth = [item.points for item in rubric if item.points]
    return points if worth and max(worth) < 0 else 0


def score_by(rubric: Sequence[RubricItem], mark: HandMark, points: float) -> float | None:
    """A score never leaves the range from 0 to the question's points."""
    if mark.items is None:
        return mark.score
    ticked = starting_score(rubric, points)
    ticked += sum(item.points for item in rubric if item.id in mark.items)
    return float(round(min(max(ticked + mark.adjustment, 0), points), 6))


def store_rubric(database: Connection, question: QuestionKey, items: Iterable[RubricItem]) -> None:
    ours = RUBRIC_ITEMS.update().where(*question.rows_in(RUBRIC_ITEMS))
    database.execute(ours.values(removed=True))
    for item in items:
        values = {"points": item.points, "text": item.text, "removed": False}
        if item.id is None:
            database.execute(RUBRIC_ITEMS.insert(), values | question._asdict())
        else:
            database.execute(ours.where(RUBRIC_ITEMS.c.id == item.id).values(values))


def follow_master(
    database: Connection, question: QuestionKey, scheme: Sequence[tuple[float, str]]
) -> bool:
    """Copy the master's items, unless work rests on an earlier copy. False if they now differ."""
    source = select(RUBRIC_SOURCES.c.scheme).where(*question.rows_in(RUBRIC_SOURCES))
    if database.scalar(source) == short_digest(scheme):
        return True
    with writing(database):
        rubric = rubric_of(database, question)
        same = [(item.points, item.text) for item in rubric] == list(scheme)
        worked_on = database.scalar(select(CHANGES.c.id).where(*question.rows_in(CHANGES)).limit(1))
        if not same and rubric and worked_on:
            return False
        if not same:
            store_rubric(database, question, (RubricItem(None, *item) for item in scheme))
        remember_master(database, question, scheme)
    return True


def remember_master(
    database: Connection, question: QuestionKey, scheme: Sequence[tuple[float, str]]
) -> None:
    statement = upsert(RUBRIC_SOURCES, list(question._fields), ["scheme"])
    database.execute(statement, question._asdict() | {"scheme": short_digest(scheme)})


def rubric_results(
    database: Connection, unit: str, only: str | None = None
) -> dict[str, dict[tuple[str, str], list[ItemResult]]]:
    """By student, then by notebook and grade id: the items earned and missed. It writes nothing.

    An answer is left out if it waits for a marker, or if its score did not come from the rubric.
    """
    asked = select(*RUBRIC_ITEMS.c[QuestionKey._fields]).where(RUBRIC_ITEMS.c.unit == unit)
    whose = [SUBMISSIONS.c.student_id == only] if only else []
    found: dict[str, dict[tuple[str, str], list[ItemResult]]] = {}
    for question in map(QuestionKey._make, database.execute(asked.distinct()).all()):
        rubric = rubric_of(database, question)
        for row in grade_rows(database, question, question.cell, *whose):
            if row.mark.items is None or row.mark.waits:
                continue
            results = [ItemResult(i.text, i.points, i.id in row.mark.items) for i in rubric]
            if row.mark.adjustment:
                results.append(ItemResult("The marker's adjustment.", row.mark.adjustment, True))
            found.setdefault(row.student, {})[question.notebook, question.cell] = results
    return found
