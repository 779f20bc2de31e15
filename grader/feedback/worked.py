"""Worked steps on one student's numbers, as far as that student may see them."""

from collections import defaultdict
from functools import lru_cache

from grader.gradebook.given import Answers
from grader.notebooks.master import Master
from grader.notebooks.outline import Cell
from grader.scheme.answers import Answer
from grader.scheme.part import Part
from grader.scheme.question import walk

# A result that is the same for all of these ids is taken to be the same for everyone.
SAMPLE_IDS = [f"sample-{number}" for number in range(12)]


def worked_steps(master: Master, student_id: str, answers: Answers) -> dict[Cell, list[str]]:
    """The Markdown of each step, for each cell that has a question."""
    if not answers:
        return {}
    cells = {cell.question: cell for cell in master.cells if cell.question}
    shown = _parts(master, answers)
    worked = {}
    for question, sheet in walk(cells, student_id):
        cell = cells[question]
        if answers is Answers.SOLUTIONS:
            steps = [part.worked(sheet) for part in question.parts]
            if not all(steps):
                steps += [f"```\n{answer.solution}\n```" for answer in cell.answers]
        else:
            steps = [part.worked(sheet) for part in question.parts if part in shown]
        worked[cell] = list(filter(None, steps))
    return worked


def has_steps(master: Master, answers: Answers) -> bool:
    """Whether there is anything to show. An ordinary nbgrader assignment has nothing."""
    return bool(master.questions if answers is Answers.SOLUTIONS else _parts(master, answers))


def _parts(master: Master, answers: Answers) -> set[Part]:
    return varying_parts(master) if answers is Answers.VARYING_STEPS else personal_parts(master)


@lru_cache(maxsize=32)
def personal_parts(master: Master) -> set[Part]:
    """The calculations on personal numbers."""
    return {
        part
        for question, sheet in walk(master.questions)
        for part in question.parts
        if isinstance(part, Answer) and any(map(sheet.is_personal, part.inputs))
    }


@lru_cache(maxsize=32)
def varying_parts(master: Master) -> set[Part]:
    """Those whose working holds no result that is the same for everyone."""
    results: dict[Answer, set[str]] = defaultdict(set)
    for student_id in SAMPLE_IDS:
        for question, sheet in walk(master.questions, student_id):
            for part in question.parts:
                if isinstance(part, Answer) and not question.is_practice:
                    results[part].add(repr(part.expected(sheet)))
    same = {part.name for part, seen in results.items() if len(seen) == 1}
    return {part for part in results if not same & {part.name, *part.inputs}}
