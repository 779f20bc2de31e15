"""The order in which a question's answers are marked, and who holds which."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import msgspec
from sqlalchemy import Connection, Select, and_, func, select, union

from grader.course.deadlines import now
from grader.gradebook.groups import WHOLE_COURSE
from grader.gradebook.hand_marks import grades_of, waits
from grader.gradebook.tables import (
    CLAIMS,
    EXCUSALS,
    GRADES,
    GROUPS,
    QUEUE,
    RESULTS,
    RULINGS,
    SUBMISSIONS,
    WITHDRAWALS,
    QuestionKey,
    upsert,
)
from grader.results import SubmissionResult

# It changes with the work or the unit. A rarer regrade is noticed when the answer is shown.
GRADING = RESULTS.c.work + RESULTS.c.course


@dataclass
class Progress:
    answers: int
    waiting: int

    @property
    def marked(self) -> int:
        return self.answers - self.waiting


def _has_result(unit: str, student: Any) -> Any:
    theirs = RESULTS.c.unit == unit, RESULTS.c.student == student
    return and_(*theirs, RESULTS.c.readable, RESULTS.c.work != "")


def unqueued(database: Connection, question: QuestionKey) -> list[Any]:
    """The answers that have been graded since the queue last read them."""
    query = (
        grades_of(question)
        .add_columns(GRADING.label("graded"), RESULTS.c.result, QUEUE.c.content, QUEUE.c.position)
        .join(RESULTS, _has_result(question.unit, SUBMISSIONS.c.student_id))
        .outerjoin(QUEUE, QUEUE.c.grade == GRADES.c.id)
        .where(QUEUE.c.graded.is_distinct_from(GRADING))
    )
    return list(database.execute(query))


def mark_stale(database: Connection, grade: str) -> None:
    database.execute(QUEUE.update().where(QUEUE.c.grade == grade).values(graded=""))


def enqueue(database: Connection, question: QuestionKey, rows: list[dict[str, Any]]) -> None:
    """A row whose position is None goes to the end."""
    last = database.scalar(select(func.max(QUEUE.c.position)).where(*question.rows_in(QUEUE))) or 0
    placed = [
        row | question._asdict() | {"position": row["position"] or last + place}
        for place, row in enumerate(rows, start=1)
    ]
    database.execute(upsert(QUEUE, ["grade"], list(placed[0].keys() - {"grade"})), placed)


def queued(question: QuestionKey, *conditions: Any) -> Select:
    """A query for the queue's rows in order, without work that has since become unreadable."""
    return (
        select(QUEUE)
        .join(GRADES, GRADES.c.id == QUEUE.c.grade)
        .join(RESULTS, _has_result(question.unit, QUEUE.c.student))
        .where(*question.rows_in(QUEUE), *conditions)
        .order_by(QUEUE.c.position)
    )


def _counts(question: QuestionKey, student: Any) -> Any:
    """A condition: the answer's mark matters. An absent student's may matter to their partners."""
    absent = union(
        select(EXCUSALS.c.student).filter_by(unit=question.unit, excused=True),
        select(WITHDRAWALS.c.student),
    )
    in_group = select(GROUPS.c.student).where(
        GROUPS.c.unit.in_([question.unit, WHOLE_COURSE]), GROUPS.c.key != ""
    )
    is_ruled = select(RULINGS).where(*question.rows_in(RULINGS)).exists()
    return ~is_ruled & (student.not_in(absent) | student.in_(in_group))


def _waits(question: QuestionKey, student: Any = QUEUE.c.student) -> Any:
    return waits(question) & _counts(question, student)


def progress(database: Connection, question: QuestionKey) -> Progress:
    counts = func.count(), func.count().filter(waits(question))
    query = (
        queued(question, _counts(question, QUEUE.c.student))
        .with_only_columns(*counts)
        .order_by(None)
    )
    return Progress(*database.execute(query).one())


def count_waiting(database: Connection, question: QuestionKey) -> int:
    """Also those that the queue has not read yet."""
    query = grades_of(question).join(RESULTS, _has_result(question.unit, SUBMISSIONS.c.student_id))
    query = query.where(_waits(question, SUBMISSIONS.c.student_id))
    return database.scalar(query.with_only_columns(func.count())) or 0


def result_of(database: Connection, unit: str, student: str) -> SubmissionResult | None:
    stored = database.scalar(select(RESULTS.c.result).where(_has_result(unit, student)))
    return msgspec.json.decode(stored, type=SubmissionResult) if stored else None


def _claims(question: QuestionKey) -> Select:
    return select(CLAIMS.c.content).where(*question.rows_in(CLAIMS), CLAIMS.c.until > now())


def free_answers(question: QuestionKey, holder: str) -> Select:
    """A query for the waiting answers that nobody else holds."""
    taken = _claims(question).where(CLAIMS.c.holder != holder)
    return queued(question, _waits(question), QUEUE.c.content.not_in(taken))


def next_free(database: Connection, question: QuestionKey, holder: str, after: str = "") -> Any:
    """The first after this answer, going round; or, with none named, the one that they hold."""
    free = free_answers(question, holder).limit(1)
    if last := database.execute(select(QUEUE).where(QUEUE.c.grade == after)).first():
        preferred = free.where(QUEUE.c.position > last.position, QUEUE.c.content != last.content)
    else:
        theirs = _claims(question).where(CLAIMS.c.holder == holder)
        preferred = free.where(QUEUE.c.content.in_(theirs))
    return database.execute(preferred).first() or database.execute(free).first()


def holder_of(database: Connection, question: QuestionKey, content: str) -> str | None:
    held = _claims(question).where(CLAIMS.c.content == content)
    return database.scalar(held.with_only_columns(CLAIMS.c.holder))


def holders(database: Connection, question: QuestionKey) -> dict[str, int]:
    """How many waiting answers each holds."""
    query = (
        queued(question, _waits(question), CLAIMS.c.until > now())
        .join(CLAIMS, and_(CLAIMS.c.content == QUEUE.c.content, *question.rows_in(CLAIMS)))
        .with_only_columns(CLAIMS.c.holder, func.count())
        .group_by(CLAIMS.c.holder)
    )
    return dict(database.execute(query).all())


def claim(
    database: Connection,
    question: QuestionKey,
    holder: str,
    contents: Iterable[str],
    length: timedelta,
) -> None:
    """Hold these answers, and let go of any others."""
    release(database, question, holder)
    held = question._asdict() | {"holder": holder, "until": now() + length}
    if rows := [held | {"content": content} for content in contents]:
        database.execute(upsert(CLAIMS, [*question._fields, "content"], ["holder", "until"]), rows)


def release(database: Connection, question: QuestionKey | None, holder: str) -> None:
    """With no question, let go of all that they hold."""
    which = question.rows_in(CLAIMS) if question else []
    database.execute(CLAIMS.delete().where(CLAIMS.c.holder == holder, *which))
