"""Simulated hand marks, entered as the desk enters a person's."""

import random

from msgspec.structs import replace
from sqlalchemy import Connection

from grader.course.course import Course
from grader.gradebook.hand_marks import GradeRow, HandMark
from grader.gradebook.rubric import score_by
from grader.notebooks.summary import UnitSummary
from grader.operations.hand_marking import Marking
from grader.wording import counted

MARKER = "Simulated marker"
COMMENT = "This is a simulated hand mark: nobody read this answer."
# Of the last question, so that there is something to do at the desk.
SHARE_LEFT = 0.4


def mark_by_simulation(
    course: Course, database: Connection, units: list[UnitSummary]
) -> tuple[int, int]:
    """Return how many answers were marked, and how many were left."""
    questions = [(unit, each) for unit in units for each in unit.questions if each.by_hand]
    marked = left = 0
    for unit, question in questions:
        marking = Marking(course, database, unit, question)
        marking.refresh()
        waiting = sorted((row for row in marking.rows() if row.mark.waits), key=lambda r: r.student)
        left = round(len(waiting) * SHARE_LEFT) if question is questions[-1][1] else 0
        changes = [(row, _mark(marking, row)) for row in waiting[left:]]
        with marking.changing():
            marking.apply(MARKER, f"Marked {counted(len(changes), 'answer')}", changes)
        marked += len(changes)
    return marked, left


def _mark(marking: Marking, row: GradeRow) -> HandMark:
    """The more of the model answer it has, the likelier each tick."""
    question, rubric = marking.question, marking.rubric()
    text = marking.show(row.id).work.text(question)
    chance, share = random.Random(text), min(1, len(text) / max(1, len(question.model_answer)))
    if not rubric:
        return HandMark(round(2 * share) * question.points / 2, COMMENT)
    mark = HandMark(None, COMMENT, tuple(i.id or 0 for i in rubric if chance.random() < share))
    return replace(mark, score=score_by(rubric, mark, question.points))
