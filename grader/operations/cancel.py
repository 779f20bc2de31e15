"""Cancelling a bad question, or giving everyone its marks."""

from collections.abc import Iterator

from grader.course.course import Course
from grader.errors import WorkbookError
from grader.gradebook.database import editing, schedule_of
from grader.gradebook.exports import mark_stale_for
from grader.gradebook.pending import StoredResults
from grader.gradebook.rulings import Ruling, rulings_in, set_ruling
from grader.gradebook.tables import QuestionKey
from grader.notebooks.master import load_masters
from grader.notebooks.summary import QuestionSummary, summarise
from grader.wording import squashed

OUTCOMES = {
    Ruling.CANCELLED: "is cancelled",
    Ruling.FULL_MARKS: "gives full marks to everyone who hands in",
    None: "is marked as usual",
}


def rule_on(course: Course, unit: str, named: str, ruling: Ruling | None) -> Iterator[str]:
    """With no ruling, the question counts as it was marked."""
    question = _find(summarise(unit, load_masters(course, unit)).questions, named)
    with editing(course) as database:
        if question.key not in StoredResults(course, unit).points:
            raise WorkbookError(f"That question is not released. Run `workbook release {unit}`.")
        before = rulings_in(database, unit).get(question.key)
        set_ruling(database, QuestionKey(unit, *question.key), ruling)
        schedule = schedule_of(database, unit)
        if ruling is Ruling.CANCELLED and not schedule.full_marks:
            raise WorkbookError(
                f"That would leave {unit} with no points. Add --full-marks, or excuse the class."
            )
        schedule.charge()
        database.commit()
        yield (
            f"{question.short_title} ({question.cell}) {OUTCOMES[ruling]}. "
            f"{unit} is out of {schedule.full_marks:g}."
        )
        if ruling != before:
            yield "  Nothing needs grading again. Write any feedback and exports again."
            yield from mark_stale_for(course, database, [unit])


def _find(questions: list[QuestionSummary], named: str) -> QuestionSummary:
    number = squashed(named).removeprefix("question").removeprefix("q")
    found = [each for each in questions if named in (each.cell, "/".join(each.key))] or [
        each for each in questions if squashed(each.short_title) == f"question{number}"
    ]
    if len(found) != 1:
        has_several = len({each.notebook for each in questions}) > 1
        names = ("/".join(each.key) if has_several else each.cell for each in found or questions)
        raise WorkbookError(f"Name one of these questions, not {named}: {', '.join(names)}.")
    return found[0]
