"""One student's page. It is built from chosen pieces, so no test or mark scheme can stray in."""

import json
import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from jinja2 import Template

from grader.course.course import Course
from grader.feedback.disclosure import Disclosure
from grader.gradebook.given import Answers
from grader.gradebook.standing import Standing, Status
from grader.grading.autograded import ADDED
from grader.markup import as_html
from grader.notebooks.master import Master
from grader.notebooks.outline import Cell, Role
from grader.results import SIGNS, Verdict
from grader.scheme.question import walk
from grader.templates import page_template

FULL = Disclosure()
HINTS = re.compile(r"<details>.*</details>", re.S)


@dataclass
class PageQuestion:
    """A question on the page."""

    title: str
    prompt: str
    points: float | None
    score: float | None
    set_by_hand: bool
    # The student's numbers, as shown since the entry before.
    numbers: list[str]
    cells: list[dict[str, Any]]
    verdicts: list[Verdict]
    comments: list[str]
    worked: str = ""


def feedback_page(
    course: Course, master: Master, standing: Standing, disclosure: Disclosure = FULL
) -> str:
    solutions = disclosure.answers is Answers.SOLUTIONS
    path = course.folder("autograded", standing.student, standing.unit) / f"{master.name}.ipynb"
    entries = []
    if standing.so_far is not None and path.exists():
        entries = _entries(master, standing, json.loads(path.read_bytes())["cells"], solutions)
    return _template().render(
        title=next((cell.title for cell in master.cells if cell.title), master.name),
        standing=standing,
        entries=entries,
        earned=sum(entry.score or 0 for entry in entries),
        out_of=sum(cell.points or 0 for cell in master.marked),
        is_final=standing.status is Status.GRADED,
        repairs=standing.result.repairs if standing.result else [],
    )


def _entries(
    master: Master, standing: Standing, nodes: list[Any], solutions: bool
) -> list[PageQuestion]:
    assert standing.result
    marks = standing.result.marks.get(master.name, {})
    worked = _worked_solutions(master, standing.result.typed_id) if solutions else {}
    planned = {cell.id: cell for cell in master.cells}
    tested = {a for cell in master.marked if not cell.is_answer for a in cell.answers}
    entries, numbers, shown = [], [], []
    for node in nodes:
        cell = planned.get(node["id"])
        if not cell:
            shown += [node] if node["id"].startswith(ADDED) else []
            continue
        key = master.name, cell.grade_id
        if cell.role is Role.SETUP and master.questions:
            numbers += ["".join(o["data"]["text/plain"]) for o in node["outputs"] if "data" in o]
        if cell in tested or (
            cell.is_answer and (cell.points is not None or key in standing.comments)
        ):
            shown.append(node)
        if cell.points is None and (cell in tested or key not in standing.comments):
            continue
        about = [(master.name, each.grade_id) for each in dict.fromkeys([*cell.answers, cell])]
        entries.append(
            PageQuestion(
                cell.title or cell.grade_id,
                _prompt((cell.answers or [cell])[0]),
                cell.points,
                standing.scores.get(key),
                key in standing.overridden and not cell.is_hand_marked,
                numbers,
                shown,
                marks[cell.grade_id].verdicts if cell.grade_id in marks else [],
                [standing.comments[each] for each in about if each in standing.comments],
                worked.get(cell, ""),
            )
        )
        numbers, shown = [], []
    return entries


def _prompt(cell: Cell) -> str:
    text = HINTS.sub("", cell.prompt.stub) if cell.prompt else ""
    return re.split(r"^#+ .*$", text, flags=re.M)[-1]


def _worked_solutions(master: Master, student_id: str) -> dict[Cell, str]:
    cells = {cell.question: cell for cell in master.cells if cell.question}
    worked = {}
    for question, sheet in walk(cells, student_id):
        cell = cells[question]
        steps = [part.worked(sheet) for part in question.parts]
        if not all(steps):
            steps += [f"```\n{answer.solution}\n```" for answer in cell.answers]
        worked[cell] = "\n\n".join(filter(None, steps))
    return worked


@cache
def _template() -> Template:
    return page_template(
        "grader.feedback",
        markdown=as_html,
        text="".join,
        g=lambda number: f"{round(number, 2):g}",
        sign=SIGNS.get,
    )
