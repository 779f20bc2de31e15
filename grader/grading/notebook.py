"""The one grading function: a master and a rebuilt notebook in; marks and outputs out."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.course.course import Course
from grader.course.files import files_in
from grader.errors import WorkbookError
from grader.grading.asserts import judge_asserts
from grader.notebooks.master import Master, load_masters
from grader.notebooks.outline import Cell, Role
from grader.repair.matching import defined_names
from grader.repair.reading import cells_of
from grader.repair.rebuild import Slot, rebuild
from grader.results import QuestionResult, Verdict, total
from grader.run.channel import Stopped
from grader.run.fork_server import ForkServer
from grader.run.preload import slow_imports
from grader.run.session import CellRun, GaveUp, Session
from grader.scheme.part import Part
from grader.scheme.sheet import NoWork, Sheet

LEFTOVER_STUB = re.compile(r"^(\w+) = \.\.\.$", re.M)


@dataclass
class NotebookResult:
    slots: list[Slot]
    marks: dict[str, QuestionResult] = field(default_factory=dict)
    runs: dict[Slot, CellRun] = field(default_factory=dict)
    # None where the notebook asks for no id.
    typed_id: str | None = None
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    course_at_fault: bool = False


class Grader:
    """Grades notebooks of one unit. It keeps nothing from one notebook to the next."""

    def __init__(self, course: Course, unit: str, fork_server: ForkServer) -> None:
        self.limits, self.fork_server = course.limits, fork_server
        fork_server.warm(slow_imports(course, unit))
        self.masters = load_masters(course, unit)
        source = course.source(unit)
        self.files = {
            str(path.relative_to(source)): path.read_bytes()
            for path in files_in(source)
            if path.suffix != ".ipynb"
        }
        fork_server.wait_until_ready()

    def grade(
        self, master: Master, slots: list[Slot], files: Mapping[str, bytes] = {}
    ) -> NotebookResult:
        graded = NotebookResult(
            slots, {cell.grade_id: QuestionResult(None) for cell in master.marked}
        )
        with Session(self.fork_server, self.limits, {**files, **self.files}) as session:
            try:
                _NotebookRun(master, graded, session, self.limits.cpu_seconds).run()
            except GaveUp as reason:
                graded.problems.append(f"{master.name} was not graded to the end: {reason}")
        answers = {slot.planned: slot for slot in slots}
        for cell in master.marked:
            mark = graded.marks[cell.grade_id]
            text = " ".join(answers[answer].source for answer in cell.answers)
            pictures = [answers[answer].attachments for answer in cell.answers]
            mark.answer = hashlib.sha256(repr((text.split(), pictures)).encode()).hexdigest()[:16]
            if cell.is_answer and not answers[cell].attempted:
                mark.score = 0
        return graded

    def try_out(self, master: Master, answers: dict[str, str]) -> NotebookResult:
        """Grade the hand-out with these sources in its answer cells."""
        return self.grade(master, rebuild(master, cells_of(master.filled_in(answers))).slots)


class _NotebookRun:
    """One pass down a notebook, running the student's cells and judging each test in its place."""

    def __init__(
        self, master: Master, graded: NotebookResult, session: Session, seconds: float
    ) -> None:
        self.master, self.graded, self.session, self.seconds = master, graded, session, seconds
        self.sheet = Sheet(session)
        self.slots = {slot.planned: slot for slot in graded.slots}

    def run(self) -> None:
        for slot in self.graded.slots:
            cell = slot.planned
            asked = max([each.seconds for each in cell.answers], default=0) if cell else 0
            self.session.seconds = max(self.seconds, asked)
            if slot.cell_type != "code" or (cell and cell.role is Role.UNMARKED):
                continue
            if cell and cell.role is Role.SCHEME:
                self._judge(cell)
            elif cell and cell.role is Role.ASSERTS:
                run = self.graded.runs[slot] = self.session.run(cell.source)
                self._record(cell, [judge_asserts(cell, run, self._answer_runs(cell))])
            else:
                self._run(slot)
        self._look_again()

    def _run(self, slot: Slot) -> None:
        cell = slot.planned
        is_setup = cell is not None and cell.role is Role.SETUP
        # A stub left in place must not wipe out an answer that was typed in a cell above it.
        source = LEFTOVER_STUB.sub(r'\1 = globals().get("\1", ...)', slot.source)
        run = self.graded.runs[slot] = self.session.run(source, draw=not is_setup)
        name = f"cell {cell.grade_id}" if cell and cell.grade_id else "an added cell"
        if run.stopped:
            self.graded.notes.append(f"The code in {name} {run.stopped}.")
        if is_setup and self.master.questions and (run.error or run.stopped):
            self.graded.problems.append(f"the set-up {name} failed: {run.error or run.stopped}")

    def _answer_runs(self, cell: Cell) -> list[CellRun]:
        return [self.graded.runs[self.slots[answer]] for answer in cell.answers]

    def _judge(self, cell: Cell) -> None:
        assert cell.question
        self.sheet.question = cell.question
        runs = self._answer_runs(cell)
        stopped = next((run.stopped for run in runs if run.stopped), "")
        try:
            if self.graded.typed_id is None and any(q.numbers for q in self.master.questions):
                self.graded.typed_id = self._typed_id()
            verdicts = [self._judge_part(part, stopped) for part in cell.question.parts]
        except (GaveUp, WorkbookError):
            raise
        except Exception as error:
            self.graded.course_at_fault = True
            self.graded.problems.append(f"the course's test {cell.grade_id} raised {error!r}"[:300])
            return
        error_text = next((run.error for run in runs if run.error), "")
        untouched = not any(self.slots[answer].attempted for answer in cell.answers)
        for verdict in (each for each in verdicts if each.outcome == "blank"):
            if untouched:
                verdict.reason = "Not attempted."
            elif error_text:
                verdict.reason = f"`{verdict.name}`: your cell stopped with an error. {error_text}"
        self._record(cell, verdicts)

    def _typed_id(self) -> str:
        try:
            return self.sheet.student_id
        except Stopped:
            self.sheet.student_id = ""
            return ""

    def _judge_part(self, part: Part, stopped: str) -> Verdict:
        if not stopped:
            try:
                return part.judge(self.sheet)
            except Stopped as stop:
                stopped = str(stop)
                self.graded.notes.append(f"The code for {part.name} {stopped}.")
        # Later steps still need this one's true value.
        self.sheet.handle = NoWork()
        try:
            part.judge(self.sheet)
        finally:
            self.sheet.handle = self.session
        return part.verdict("wrong", f"Your code {stopped}.")

    def _look_again(self) -> None:
        """Mark an answer that was left blank in its place and typed in a cell further down."""
        later: set[str] = set()
        retyped = []
        for slot in reversed(self.graded.slots):
            if not slot.planned and slot.cell_type == "code":
                later |= defined_names(slot.source)
            elif slot.planned and slot.planned.role is Role.SCHEME:
                verdicts = self.graded.marks[slot.planned.grade_id].verdicts
                if any(each.outcome == "blank" and each.name in later for each in verdicts):
                    retyped.append((slot.planned, verdicts))
        for cell, before in reversed(retyped):
            self._judge(cell)
            after = self.graded.marks[cell.grade_id].verdicts
            self._record(cell, [b if a.outcome == "blank" else a for a, b in zip(before, after)])

    def _record(self, cell: Cell, verdicts: list[Verdict]) -> None:
        self.graded.marks[cell.grade_id] = QuestionResult(total(verdicts), verdicts)
