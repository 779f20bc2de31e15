"""A student's answers and outputs, read from their graded notebook. No test is ever among them."""

import re
from dataclasses import dataclass, field
from typing import Any

import msgspec

from grader.course.course import Course
from grader.gradebook.hand_marks import short_digest
from grader.grading.autograded import ADDED, TYPED
from grader.notebooks.summary import QuestionSummary, UnitSummary
from grader.repair.inert import PICTURES
from grader.results import QuestionResult, SubmissionResult, Verdict

# Where an object was in memory, which differs from run to run.
ADDRESS = re.compile(r" at 0x[0-9a-f]+")
HIDDEN_ID = "(id hidden)"
# An id such as 120 or x could be part of an answer, so it is not hidden.
SHORT_ID = re.compile(r".{0,2}|\d{3,4}")


@dataclass
class WorkCell:
    is_code: bool
    # Empty for a set-up cell, of which only the output is the student's.
    source: str
    outputs: list[str] = field(default_factory=list)
    # As data: addresses.
    pictures: list[str] = field(default_factory=list)


@dataclass
class Figures:
    """What a student found for one question."""

    question: QuestionSummary
    verdicts: list[Verdict]
    cells: list[WorkCell]


class Work:
    """One notebook of one student."""

    def __init__(
        self,
        course: Course,
        unit: UnitSummary,
        notebook: str,
        result: SubmissionResult,
        anonymous: bool = False,
    ) -> None:
        self._unit, self._notebook, self._result = unit, notebook, result
        path = course.folder("autograded", result.student, unit.name) / f"{notebook}.ipynb"
        try:
            nodes = msgspec.json.decode(path.read_bytes())["cells"]
        except FileNotFoundError:
            nodes = []
        self.is_missing = not nodes
        ids = {result.student, result.typed_id} if anonymous else ()
        self._ids = [re.escape(each) for each in ids if not SHORT_ID.fullmatch(each)]
        uses, place = unit.cells[notebook], ""
        # Each with its use, and the id of the master's cell that it is or that it follows.
        self._nodes: list[tuple[str, str, Any]] = []
        for node in nodes:
            cell_id = node.get("id", "")
            place = cell_id if cell_id in uses else place
            use = "student" if cell_id.startswith((ADDED, TYPED)) else uses.get(cell_id, "other")
            self._nodes.append((use, place, node))

    def result(self, question: QuestionSummary) -> QuestionResult:
        return self._result.marks.get(self._notebook, {}).get(question.cell) or QuestionResult(None)

    def answer(self, question: QuestionSummary) -> list[WorkCell]:
        cells = self._cells("student", question.cell_ids)
        return self.everything() if question.kind == "task" and not cells else cells

    def everything(self) -> list[WorkCell]:
        return [self._cell(use, node) for use, _, node in self._nodes if _shows(use, node)]

    def figures(self, question: QuestionSummary) -> list[Figures]:
        """Their own results in the questions that this one rests on."""
        cited = filter(None, (self._unit.question(self._notebook, c) for c in question.cited))
        return [Figures(each, self.result(each).verdicts, self.answer(each)) for each in cited]

    def numbers(self, question: QuestionSummary) -> list[WorkCell]:
        """What set-up cells printed within this question and those that it rests on."""
        questions = [*(each.question for each in self.figures(question)), question]
        return self._cells("setup", [cell for each in questions for cell in each.cell_ids])

    def plots(self, question: QuestionSummary) -> list[str]:
        """All that their code drew outside this answer, starting with those that it rests on."""
        cited = [cell for each in self.figures(question) for cell in each.cells]
        drawn = (p for cell in [*cited, *self.everything()] if cell.is_code for p in cell.pictures)
        own = {picture for cell in self.answer(question) for picture in cell.pictures}
        return [picture for picture in dict.fromkeys(drawn) if picture not in own]

    def text(self, question: QuestionSummary) -> str:
        return "\n\n".join(cell.source for cell in self.answer(question) if cell.source)

    def content(self, question: QuestionSummary) -> str:
        """A digest that two answers share only if one mark must be right for both."""
        if question.kind == "task" or self.is_missing:
            return short_digest(question.key, self._result.student, self._result.work)
        answer = [
            (
                _lines(c.source) if c.is_code else c.source.split(),
                [ADDRESS.sub("", o) for o in c.outputs],
                c.pictures,
            )
            for c in self.answer(question)
        ]
        given = [cell.outputs for cell in self._cells("setup", question.cell_ids)]
        # The same figure can be right for one student's numbers and wrong for another's.
        if re.search(r"\d", self.text(question)):
            given += [cell.outputs for cell in self.numbers(question)]
            given += [
                [repr((v.outcome, v.value)) for v in f.verdicts] for f in self.figures(question)
            ]
        return short_digest(question.key, answer, given, self.result(question).verdicts)

    def _cells(self, wanted: str, places: list[str]) -> list[WorkCell]:
        return [
            self._cell(use, node)
            for use, place, node in self._nodes
            if use == wanted and place in places and _shows(use, node)
        ]

    def _cell(self, use: str, node: Any) -> WorkCell:
        source = self._text(node["source"]) if use == "student" else ""
        cell = WorkCell(node["cell_type"] == "code", source)
        for bundle in node.get("attachments", {}).values():
            cell.pictures += _pictures(bundle)
        for output in node.get("outputs", ()):
            data = output.get("data", {})
            text = output.get("text") or data.get("text/plain")
            if pictures := _pictures(data):
                cell.pictures += pictures
            elif text := text or "\n".join(output.get("traceback", ())):
                cell.outputs.append(self._text(text))
        return cell

    def _text(self, lines: str | list[str]) -> str:
        text = "".join(lines).strip("\n")
        ids = "|".join(self._ids)
        return re.sub(rf"(?<![\w.])({ids})(?!\w)", HIDDEN_ID, text, flags=re.I) if ids else text


def _shows(use: str, node: Any) -> bool:
    return use == "student" or (use == "setup" and bool(node.get("outputs")))


def _pictures(bundle: dict[str, Any]) -> list[str]:
    return [f"data:{kind};base64,{''.join(bundle[kind])}" for kind in PICTURES if kind in bundle]


def _lines(code: str) -> list[str]:
    return [line.rstrip() for line in code.splitlines() if line.strip()]
