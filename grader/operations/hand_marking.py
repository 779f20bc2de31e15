"""Marking one question by hand. It takes no lock on the course, so it works while `grade` runs."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, func, select

from grader.course.course import Course
from grader.errors import WorkbookError
from grader.gradebook import queue
from grader.gradebook.database import writing
from grader.gradebook.exports import mark_stale_exports
from grader.gradebook.hand_marks import (
    GradeRow,
    HandMark,
    comments_on,
    grade_rows,
    short_digest,
    write_marks,
)
from grader.gradebook.history import Edit, MarkEdit, record
from grader.gradebook.rubric import (
    RubricItem,
    follow_master,
    remember_master,
    rubric_of,
    score_by,
    starting_score,
    store_rubric,
)
from grader.gradebook.tables import COMMENTS, GRADES, HAND_MARKS, QUEUE, QuestionKey
from grader.notebooks.summary import QuestionSummary, UnitSummary
from grader.report.similarity import similar_order
from grader.report.work import Work
from grader.results import SubmissionResult
from grader.wording import counted

CLAIM_LENGTH = timedelta(minutes=15)
MAX_COMMENT_LENGTH = 10_000
MAX_ITEM_LENGTH = 500
MAX_ITEMS = 30
MAX_REUSABLE_COMMENTS = 50


class Conflict(WorkbookError):
    """What a marker saw has changed since, so their save would replace something unseen."""


@dataclass(frozen=True)
class Decision:
    """What a marker entered for one answer."""

    grade: str
    # The `seen` of the answer as it was shown.
    seen: str
    items: Collection[int] = ()
    score: str = ""
    comment: str = ""
    # Not for the identical answers too.
    alone: bool = False


@dataclass
class ShownAnswer:
    row: GradeRow
    work: Work
    seen: str
    # How many other answers are identical and have the same mark, or none yet.
    identical: int
    # What the form starts with: its own mark, or else that of an identical answer.
    suggestion: HandMark
    holder: str | None

    @property
    def is_reopened(self) -> bool:
        return self.row.mark.waits and self.row.mark.score is not None


def read_points(text: str, what: str, lowest: float, highest: float) -> float:
    """It takes a decimal comma too."""
    typed = text.strip().replace(",", ".").replace("−", "-")
    number = float(typed) if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)", typed) else math.nan
    if not lowest <= number <= highest:
        raise WorkbookError(
            f"{what} must be a number from {lowest:g} to {highest:g}, not “{text[:20]}”."
        )
    return round(number, 6)


def read_comment(text: str) -> str:
    if len(text) > MAX_COMMENT_LENGTH:
        raise WorkbookError(f"Shorten the comment to {MAX_COMMENT_LENGTH:,} characters.")
    return text.replace("\r\n", "\n").strip()


class Marking:
    def __init__(
        self, course: Course, database: Connection, unit: UnitSummary, question: QuestionSummary
    ) -> None:
        self.course, self.database, self.unit, self.question = course, database, unit, question
        self.key = QuestionKey(unit.name, *question.key)
        self.follows_master = follow_master(database, self.key, question.items)
        self._moved: set[str] = set()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """A transaction that may move marks. A file exported with the old ones is then retired."""
        self._moved.clear()
        with writing(self.database):
            yield
        if self._moved:
            only = min(self._moved) if len(self._moved) == 1 else None
            list(mark_stale_exports(self.course, self.database, self.key.unit, only))

    def refresh(self) -> None:
        """Queue what has been graded since. An answer that has not changed keeps its place."""
        rows, texts = [], []
        for stale in queue.unqueued(self.database, self.key):
            result = msgspec.json.decode(stale.result, type=SubmissionResult)
            work = self._work(result)
            content = work.content(self.question)
            row = {"grade": stale.id, "student": stale.student_id, "graded": stale.graded}
            row |= {"digest": self._digest(result), "content": content}
            rows.append(row | {"position": stale.position if content == stale.content else None})
            texts.append(work.text(self.question))
        if rows:
            ordered = [rows[index] for index in similar_order(texts)]
            with writing(self.database):
                queue.enqueue(self.database, self.key, ordered)

    def rubric(self) -> list[RubricItem]:
        return rubric_of(self.database, self.key)

    def starting_score(self) -> float:
        return starting_score(self.rubric(), self.question.points)

    def rubric_version(self) -> str:
        return short_digest(self.rubric(), self.question.points)

    def rows(self, *conditions: Any) -> list[GradeRow]:
        return grade_rows(self.database, self.key, self.question.comment_cell, *conditions)

    def take_next(self, marker: str, after: str = "") -> str | None:
        """Hold the next answer that waits and that nobody else holds, and return its id."""
        # Looking for newly graded work reads the whole class, so it waits until it matters.
        likely = after and queue.next_free(self.database, self.key, marker, after)
        if not likely or likely.grade == after or not self._is_read(likely.grade, likely.student):
            self.refresh()
        with writing(self.database):
            found = queue.next_free(self.database, self.key, marker, after)
            contents = [found.content] if found else []
            queue.claim(self.database, self.key, marker, contents, CLAIM_LENGTH)
        return found.grade if found else None

    def hold(self, marker: str, grade: str) -> None:
        """Hold this answer, if it waits and nobody else holds it."""
        self.refresh()
        with writing(self.database):
            free = queue.free_answers(self.key, marker).where(QUEUE.c.grade == grade)
            if found := self.database.execute(free).first():
                queue.claim(self.database, self.key, marker, [found.content], CLAIM_LENGTH)

    def release(self, holder: str) -> None:
        with writing(self.database):
            queue.release(self.database, self.key, holder)

    def show(self, grade: str, anonymous: bool = True) -> ShownAnswer:
        entry, row, others = self._with_identical(grade)
        if not self._is_read(row.id, row.student):
            with writing(self.database):
                queue.mark_stale(self.database, grade)
            self.refresh()
            entry, row, others = self._with_identical(grade)
        result = queue.result_of(self.database, self.unit.name, row.student)
        if not result:
            raise Conflict("This answer is being graded again. Try again in a moment.")
        marked = (other.mark for other in others if not other.mark.waits)
        return ShownAnswer(
            row,
            self._work(result, anonymous),
            _seen(entry, row),
            sum(other.version == row.version for other in others),
            next(marked, row.mark) if row.score is None else row.mark,
            queue.holder_of(self.database, self.key, entry.content) if row.mark.waits else None,
        )

    def reusable_comments(self) -> list[str]:
        """Those given for this question, the commonest first."""
        text = COMMENTS.c.manual_comment
        query = select(text).where(comments_on(self.key, self.question.comment_cell), text != "")
        query = query.group_by(text).order_by(func.count().desc(), text)
        return list(self.database.scalars(query.limit(MAX_REUSABLE_COMMENTS)))

    def save(self, marker: str, decision: Decision, rubric_version: str) -> int | None:
        """Return the id of the change, or None if that very mark was there already."""
        with self.changing():
            if rubric_version != self.rubric_version():
                raise Conflict("The rubric has changed. Check your ticks, and save again.")
            changes = self.changes_for(decision)
            if not changes:
                return None
            score, same = changes[0][1].score, len(changes) - 1
            points = self.question.points
            summary = (
                "Gave the automatic mark" if score is None else f"Gave {score:g} of {points:g}"
            )
            summary += f", also to {counted(same, 'identical answer')}" if same else ""
            return self.apply(marker, summary, changes)

    def changes_for(self, decision: Decision) -> list[tuple[GradeRow, HandMark]]:
        """Call it inside the transaction that applies them."""
        entry, row, others = self._with_identical(decision.grade)
        if not decision.seen.startswith(_answer_version(entry)) or entry.digest != self.digest_of(
            row
        ):
            raise Conflict("The answer has changed since you saw it. Read it again.")
        mark = self._mark_for(decision, row)
        if mark == row.mark:
            return []  # As when a save is sent again, because its reply was lost.
        if decision.seen != _seen(entry, row):
            if row.mark.waits or row.mark.score is None:
                raise Conflict("This answer's mark has changed since you saw it. Check it again.")
            raise Conflict(f"{row.marker} gave this answer {row.mark.score:g} since you saw it.")
        same = [] if decision.alone else [each for each in others if each.version == row.version]
        same = [each for each in same if self._is_read(each.id, each.student)]
        return [(each, mark) for each in (row, *same)]

    def apply(self, marker: str, summary: str, changes: Sequence[tuple[GradeRow, HandMark]]) -> int:
        self._write(changes, marker)
        edits = [MarkEdit(row.id, self.digest_of(row), row.mark, mark) for row, mark in changes]
        return record(self.database, self.key, marker, summary, Edit(marks=edits))

    def digest_of(self, row: GradeRow) -> str:
        """A digest of all that a mark for this answer would rest on, as it is now."""
        result = queue.result_of(self.database, self.unit.name, row.student)
        return self._digest(result) if result else ""

    def edit_rubric(
        self, marker: str, version: str, typed: Sequence[tuple[int | None, str, str]]
    ) -> int | None:
        """Each item is an id, points and words. One that is left out is removed."""
        if len(typed) > MAX_ITEMS:
            raise WorkbookError(f"A rubric has at most {MAX_ITEMS} items. Remove some.")
        items, most = [], self.question.points
        for item_id, points, text in typed:
            if not 0 < len(text.strip()) <= MAX_ITEM_LENGTH:
                raise WorkbookError(f"Give each item words, at most {MAX_ITEM_LENGTH} characters.")
            worth = read_points(points, "An item's points", -most, most)
            items.append(RubricItem(item_id, worth, " ".join(text.split())))
        with self.changing():
            if version != self.rubric_version():
                raise Conflict("Somebody else has changed the rubric. Make your change again.")
            # The form shows the master's items if they differ, so they have now been seen.
            remember_master(self.database, self.key, self.question.items)
            return None if items == self.rubric() else self.replace_rubric(marker, items)

    def replace_rubric(self, marker: str, items: list[RubricItem], summary: str = "") -> int:
        """Every score that came from the rubric follows it."""
        before = self.rubric()
        store_rubric(self.database, self.key, items)
        after, points = self.rubric(), self.question.points
        moved = [
            (row, replace(row.mark, score=score))
            for row in self.rows(HAND_MARKS.c.mark.is_not(None))
            if (score := score_by(after, row.mark, points)) != row.mark.score
        ]
        self._write(moved, None)
        summary = f"{summary or 'Changed the rubric'}, which moved {counted(len(moved), 'mark')}"
        return record(self.database, self.key, marker, summary, Edit(rubrics=(before, after)))

    def _write(self, changes: Sequence[tuple[GradeRow, HandMark]], marker: str | None) -> None:
        write_marks(self.database, changes, marker)
        self._moved.update(row.student for row, _ in changes)

    def _mark_for(self, decision: Decision, row: GradeRow) -> HandMark:
        rubric, points = self.rubric(), self.question.points
        ticked = [item for item in rubric if item.id in decision.items]
        if len(ticked) < len(set(decision.items)):
            raise Conflict("A ticked item is no longer in the rubric. Mark the answer again.")
        comment = read_comment(decision.comment)
        mark = HandMark(None, comment, tuple(item.id or 0 for item in ticked))
        if not decision.score.strip():
            if not self.question.by_hand and row.automatic is not None:
                return HandMark(None, comment)
            if not rubric:
                raise WorkbookError("Type a score, or add rubric items to tick.")
            return replace(mark, score=score_by(rubric, mark, points))
        score = read_points(decision.score, "The score", 0, points)
        if not ticked and (score or not rubric):
            credits = row.mark.credits if score == row.mark.score and not row.mark.waits else ()
            return HandMark(score, comment, credits=credits)
        adjustment = round(score - self.starting_score() - sum(item.points for item in ticked), 6)
        return replace(mark, score=score, adjustment=adjustment)

    def _with_identical(self, grade: str) -> tuple[Any, GradeRow, list[GradeRow]]:
        entry = self.database.execute(queue.queued(self.key, QUEUE.c.grade == grade)).first()
        if not entry:
            raise WorkbookError("This answer is no longer there. Go on to the next one.")
        same = list(self.database.scalars(select(QUEUE.c.grade).filter_by(content=entry.content)))
        rows = {row.id: row for row in self.rows(GRADES.c.id.in_(same))}
        return entry, rows.pop(grade), list(rows.values())

    def _is_read(self, grade: str, student: str) -> bool:
        """Whether the queue has read the student's work as it is now graded."""
        query = select(*QUEUE.c["graded", "digest"]).filter_by(grade=grade)
        read = self.database.execute(query).one()
        result = queue.result_of(self.database, self.unit.name, student)
        return bool(result and read == (result.work + result.course, self._digest(result)))

    def _digest(self, result: SubmissionResult) -> str:
        mark = result.marks.get(self.key.notebook, {}).get(self.key.cell)
        return short_digest(mark and replace(mark, verdicts=[]), result.typed_id)

    def _work(self, result: SubmissionResult, anonymous: bool = False) -> Work:
        return Work(self.course, self.unit, self.key.notebook, result, anonymous)


def _answer_version(entry: Any) -> str:
    return short_digest(entry.content, entry.digest)


def _seen(entry: Any, row: GradeRow) -> str:
    return f"{_answer_version(entry)}-{row.version}"


def questions_to_mark(database: Connection, unit: UnitSummary) -> list[tuple[QuestionSummary, int]]:
    """Each hand-marked question, with the number of its answers that wait."""
    by_hand = (question for question in unit.questions if question.by_hand)
    return [(q, queue.count_waiting(database, QuestionKey(unit.name, *q.key))) for q in by_hand]
