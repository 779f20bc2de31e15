"""A unit's questions as plain data, for a process that must not run the course's code."""

import re
from typing import Literal

from msgspec import Struct

from grader.notebooks.markscheme import mark_scheme_in
from grader.notebooks.master import Master
from grader.notebooks.outline import HEADING, Cell, Role
from grader.scheme.part import Part
from grader.scheme.sheet import ID_NAME

HINTS = re.compile(r"<details>.*</details>", re.S)
CITATION = re.compile(r"\b(?:questions?|Q) ?(\d+(?:(?:, | and | or | to |–)\d+)*)", re.I)


class Advice(Struct, frozen=True):
    text: str
    section: str


class PartSummary(Struct):
    name: str
    # The mistakes that its author listed, by name. Two may share a name.
    mistakes: dict[str, list[Advice]]


class QuestionSummary(Struct):
    notebook: str
    cell: str
    title: str
    points: float
    kind: Literal["automatic", "written", "code", "task"]
    # These three are Markdown.
    prompt: str
    model_answer: str
    notes: str
    items: list[tuple[float, str]]
    parts: list[PartSummary]
    # The grade id of the cell that holds a marker's comment; empty if there is none.
    comment_cell: str
    # The ids of its cells from the prompt on, and of the set-up cells since the last question.
    cell_ids: list[str]
    # The grade ids of the earlier questions that it rests on.
    cited: list[str]

    @property
    def key(self) -> tuple[str, str]:
        return self.notebook, self.cell

    @property
    def by_hand(self) -> bool:
        return self.kind != "automatic"

    @property
    def short_title(self) -> str:
        return self.title.partition(":")[0]


class UnitSummary(Struct):
    name: str
    title: str
    questions: list[QuestionSummary]
    # By notebook and cell id: "student" for a cell that students write in, "setup" for one that
    # may print their numbers, and "other" for the rest, the student's id among them.
    cells: dict[str, dict[str, str]]

    @property
    def points(self) -> float:
        return round(sum(question.points for question in self.questions), 6)

    def question(self, notebook: str, cell: str) -> QuestionSummary | None:
        return next((each for each in self.questions if each.key == (notebook, cell)), None)


def summarise(unit: str, masters: list[Master]) -> UnitSummary:
    return UnitSummary(
        unit,
        next((cell.title for cell in masters[0].cells if cell.title), unit),
        [_question(master, cell) for master in masters for cell in master.marked],
        {master.name: {cell.id: _use(cell) for cell in master.cells} for master in masters},
    )


def _use(cell: Cell) -> str:
    if (cell.is_answer and cell.grade_id != ID_NAME) or cell.role is Role.OPEN:
        return "student"
    return "setup" if cell.role is Role.SETUP else "other"


def _question(master: Master, cell: Cell) -> QuestionSummary:
    scheme = mark_scheme_in(cell.solution, cell.cell_type == "code")
    asked_in = (cell.answers or [cell])[0].prompt
    prompt = HEADING.split(HINTS.sub("", asked_in.stub))[-1].strip() if asked_in else ""
    model_answer = "\n\n".join(map(_model_answer, cell.answers))
    kinds = {Role.WRITTEN: "written", Role.ANSWER: "code", Role.TASK: "task"}
    return QuestionSummary(
        master.name,
        cell.grade_id,
        _title(master, cell),
        cell.points or 0.0,
        kinds.get(cell.role, "automatic"),  # type: ignore[arg-type]
        prompt,
        model_answer,
        scheme.notes,
        scheme.items if cell.is_hand_marked else [],
        list(map(_part, cell.question.parts if cell.question else ())),
        cell.grade_id if cell.is_hand_marked else next((a.grade_id for a in cell.answers), ""),
        [each.id for each in _extent(master.cells, cell)],
        _cited(master, cell, f"{prompt} {cell.source}") if cell.is_hand_marked else [],
    )


def _part(part: Part) -> PartSummary:
    mistakes: dict[str, list[Advice]] = {}
    for each in part.mistakes:
        mistakes.setdefault(each.name, []).append(Advice(each.advice, each.section))
    return PartSummary(part.name, mistakes)


def _model_answer(cell: Cell) -> str:
    text = mark_scheme_in(cell.solution).model_answer
    return f"````\n{text}\n````" if cell.cell_type == "code" else text


def _title(master: Master, cell: Cell) -> str:
    title = re.sub(r" \([\d.]+ points?\b.*\)$", "", cell.section)
    shared = sum(each.title == cell.title for each in master.marked) > 1
    return f"{title} ({cell.grade_id})" if title and shared else title or cell.grade_id


def _extent(cells: list[Cell], cell: Cell) -> list[Cell]:
    place = end = cells.index(cell)
    prompts = [each.prompt for each in cells[place + 1 :] if each.is_answer]
    for later in cells[place + 1 :] if cell.is_hand_marked else ():
        if cell.role is Role.TASK:
            # A task has no answer cell, so all up to the next heading is its answer.
            is_outside = later.role is Role.TASK or later.title != cell.title
        else:
            # An answer may run on into cells that the student adds, up to the next question.
            is_outside = later.role not in (Role.TEXT, Role.UNMARKED) or later in prompts
        if is_outside:
            break
        end += 1
    first = (cell.answers or [cell])[0]
    start = cells.index(first.prompt or first)
    previous = max((i for i in range(start) if cells[i].points is not None), default=-1)
    setup = [each for each in cells[previous + 1 : start] if each.role is Role.SETUP]
    own = [each for each in cells[start:place] if each in cell.answers or _use(each) != "student"]
    return [*setup, *own, *cells[place : end + 1]]


def _cited(master: Master, cell: Cell, text: str) -> list[str]:
    """Those that it names by number or by a variable; failing that, all before it."""
    numbers: set[int] = set()
    for listed in CITATION.findall(text):
        numbers.update(map(int, re.findall(r"\d+", listed)))
        for first, last in re.findall(r"(\d{1,3})(?: to |–)(\d{1,3})", listed):
            numbers.update(range(int(first), int(last)))
    names = set(re.findall(r"`(\w+)`", text))
    earlier = [c for c in master.marked[: master.marked.index(cell)] if not c.is_hand_marked]

    def is_cited(other: Cell) -> bool:
        number = re.match(r"\D*(\d+)", other.title)
        named = other.question and names & set(other.question.names)
        return bool(named or (number and int(number[1]) in numbers))

    return [each.grade_id for each in list(filter(is_cited, earlier)) or earlier]
