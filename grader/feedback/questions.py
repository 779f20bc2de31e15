"""A graded notebook, divided into questions: the numbers, the student's cells and their output."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from grader.grading.autograded import ADDED
from grader.notebooks.master import Master
from grader.notebooks.outline import Cell, Role

HINTS = re.compile(r"<details>.*</details>", re.S)
Node = dict[str, Any]


@dataclass(eq=False)
class QuestionCells:
    """`cell` is the master's cell that carries the marks, or an answer with only a comment."""

    cell: Cell
    title: str
    prompt: str
    # What the set-up cells have shown since the question before.
    numbers: list[str] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)


def divide(
    master: Master, nodes: list[Node], commented: set[str]
) -> tuple[list[QuestionCells], list[Node]]:
    """The questions, and the cells that the student added under none of them."""
    places = {cell: index for index, cell in enumerate(master.cells)}
    questions = _questions(master, commented)
    planned = {cell.id: cell for cell in master.cells}
    others: list[Node] = []
    above = None
    for node in nodes:
        cell = planned.get(node["id"])
        above = cell or above
        ahead = [each for each in questions if above and places[each.cell] >= places[above]]
        if not cell:
            if node["id"].startswith(ADDED):
                owner = _owner(questions, above, places) if above else None
                (owner.nodes if owner else others).append(node)
        elif cell.role is Role.SETUP and master.questions and questions:
            (ahead or questions[-1:])[0].numbers += _shown_by(node)
        elif owner := next((each for each in ahead if cell in each.cell.answers), None):
            owner.nodes.append(node)
    return questions, others


def _questions(master: Master, commented: set[str]) -> list[QuestionCells]:
    tested = {answer for cell in master.marked if not cell.is_answer for answer in cell.answers}
    cells = [
        cell
        for cell in master.cells
        if cell.points is not None or (cell.grade_id in commented and cell not in tested)
    ]
    # An ordinary assignment may have several questions under one heading.
    uses = Counter(cell.title for cell in cells)
    return [
        QuestionCells(
            cell,
            cell.section if cell.section and uses[cell.title] == 1 else _with_id(cell),
            _prompt((cell.answers or [cell])[0]),
        )
        for cell in cells
    ]


def _with_id(cell: Cell) -> str:
    return f"{cell.section}: `{cell.grade_id}`" if cell.section else f"`{cell.grade_id}`"


def _owner(
    questions: list[QuestionCells], above: Cell, places: dict[Cell, int]
) -> QuestionCells | None:
    """The question under whose heading a cell was added, just below the cell `above`."""
    under = [each for each in questions if each.cell.title == above.title]
    for each in under:
        if places[each.cell] >= places[above] and (
            above in (each.cell, *each.cell.answers)
            or above.prompt is (each.cell.answers or [each.cell])[0].prompt
        ):
            return each
    before = [each for each in under if places[each.cell] < places[above]]
    return before[-1] if before else next(iter(under), None)


def _shown_by(node: Node) -> list[str]:
    texts = (
        output["text"]
        if output.get("name") == "stdout"
        else output.get("data", {}).get("text/plain")
        for output in node["outputs"]
    )
    return ["".join(text).rstrip() for text in texts if text]


def _prompt(cell: Cell) -> str:
    text = HINTS.sub("", cell.prompt.stub) if cell.prompt else ""
    return re.split(r"^#+ .*$", text, flags=re.M)[-1]
