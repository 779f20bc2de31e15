"""What each cell of a master is for."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from nbformat import NotebookNode
from nbgrader import utils

from grader.errors import CourseFault
from grader.notebooks.faults import fault_in, place
from grader.scheme.question import Question, question_in
from grader.scheme.sheet import ID_NAME

USES_SCHEME = re.compile(r"^\s*(from grader import .*scheme|(from|import) grader\.scheme)", re.M)
HEADING = re.compile(r"^#+ +(.+)$", re.M)
SOLUTION = re.compile(r"BEGIN SOLUTION[^\n]*\n(.*?)[^\n]*END SOLUTION", re.S)


class Role(Enum):
    TEXT = auto()
    TASK = auto()
    WRITTEN = auto()
    ANSWER = auto()
    SETUP = auto()
    # Unlocked code in an ordinary nbgrader assignment: the student's version is the one to run.
    OPEN = auto()
    # Explorers, practice checks and the progress list, on which no mark depends.
    UNMARKED = auto()
    SCHEME = auto()
    ASSERTS = auto()


@dataclass(eq=False)
class Cell:
    role: Role
    cell_type: str
    id: str
    grade_id: str
    source: str
    # None for a cell that carries no marks.
    points: float | None = None
    question: Question | None = None
    title: str = ""
    # The title, unless that is the whole notebook's and so tells no question from another.
    section: str = ""
    # Its file and position, for an author's error.
    where: str = ""
    # What its parts add up to as written, where that is not what the cell is worth.
    scaled_from: float | None = None
    prompt: "Cell | None" = None
    # For a cell with marks or a check: the answers that it is about.
    answers: list["Cell"] = field(default_factory=list)
    # For an answer: the names that it is to define, and the CPU time that its question asks for.
    names: list[str] = field(default_factory=list)
    seconds: float = 0
    # As the student received it.
    stub: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)

    @property
    def solution(self) -> str:
        return re.sub(r"^.*(BEGIN|END) SOLUTION.*\n?", "", self.source, flags=re.M).strip()

    @property
    def is_answer(self) -> bool:
        return self.role in (Role.ANSWER, Role.WRITTEN)

    @property
    def is_hand_marked(self) -> bool:
        return self.points is not None and self.role not in (Role.SCHEME, Role.ASSERTS)


def outline(notebook: NotebookNode, name: str) -> list[Cell]:
    cells: list[Cell] = []
    answers: list[Cell] = []
    title, prompt = "", None
    answers_are_tested = False
    for index, node in enumerate(notebook.cells):
        cell = _cell(node, index, name)
        cells.append(cell)
        if cell.role in (Role.TEXT, Role.TASK):
            title, prompt = (HEADING.findall(cell.source) or [title])[-1], cell
        cell.title, cell.prompt = title, prompt
        if cell.role is Role.ANSWER and cell.grade_id == ID_NAME:
            cell.names = [ID_NAME]
        elif cell.role is Role.ANSWER:
            answers = [cell] if answers_are_tested else [*answers, cell]
            answers_are_tested = False
        if cell.is_answer:
            cell.answers = [cell]
        elif cell.question or cell.role is Role.ASSERTS:
            cell.answers, answers_are_tested = answers, True
            for answer in answers if cell.question else ():
                assert cell.question
                answer.names += cell.question.names
                answer.seconds = max(answer.seconds, cell.question.seconds)
    whole = _notebook_title(cells)
    is_shared = sum(cell.title == whole for cell in cells if cell.points is not None) > 1
    for cell in cells:
        cell.section = "" if is_shared and cell.title == whole else cell.title
    return cells


def _notebook_title(cells: list[Cell]) -> str:
    """The first heading, if it is the only one, or the only one of the top level."""
    text = "\n".join(cell.source for cell in cells if cell.role in (Role.TEXT, Role.TASK))
    headings = HEADING.findall(text)
    is_whole = len(headings) == 1 or re.findall(r"^# +(.+)$", text, re.M) == headings[:1]
    return headings[0] if headings and is_whole else ""


def _cell(node: NotebookNode, index: int, name: str) -> Cell:
    marks = node.metadata.get("nbgrader", {})
    cell = Cell(
        _role(node),
        node.cell_type,
        node.get("id", f"cell-{index}"),
        marks.get("grade_id", ""),
        node.source,
        float(marks["points"]) if utils.is_grade(node) or utils.is_task(node) else None,
    )
    where = cell.where = place(name, index, cell.grade_id)
    if cell.role is Role.ASSERTS and "solutions_lib" in cell.source:
        raise CourseFault(where, "a test that imports solutions_lib must use grader.scheme")
    if cell.role is Role.ASSERTS and re.search(r"^\s*#+ *(HASHED )?AUTOTEST", cell.source, re.M):
        raise CourseFault(where, "AUTOTEST directives are not supported; write the asserts out")
    if cell.role is Role.SCHEME:
        try:
            cell.question = question_in(cell.source, where)
        except Exception as error:
            raise fault_in(where, error, cell.source, r"scheme\.") from error
        if cell.question.is_practice:
            cell.role = Role.UNMARKED
        if not cell.grade_id:
            raise CourseFault(where, "a test cell needs an nbgrader id")
        if not cell.question.is_practice:
            _share_points(cell)
    return cell


def _share_points(cell: Cell) -> None:
    """The cell states what a question is worth. Its parts' points are their shares of that."""
    assert cell.question
    stated = cell.question.points
    if cell.points is None or not stated:
        raise CourseFault(
            cell.where, "scheme.mark needs a part with points, in an “Autograder tests” cell"
        )
    if stated != cell.points:
        cell.scaled_from = stated
        for part in cell.question.parts:
            part.points *= cell.points / stated


def _role(node: NotebookNode) -> Role:
    is_code = node.cell_type == "code"
    if utils.is_task(node):
        return Role.TASK
    if utils.is_solution(node):
        return Role.ANSWER if is_code else Role.WRITTEN
    if not is_code:
        return Role.TEXT
    if USES_SCHEME.search(node.source):
        return Role.SCHEME
    if utils.is_grade(node):
        return Role.ASSERTS
    if "unmarked" in node.metadata.get("tags", ()):
        return Role.UNMARKED
    return Role.SETUP if utils.is_locked(node) else Role.OPEN
