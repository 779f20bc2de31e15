"""The one grading function: a master and a rebuilt notebook in; marks and outputs out."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.course.course import Course
from grader.errors import WorkbookError
from grader.grading.asserts import judge_asserts
from grader.grading.hindrances import DISK_FULL, Hindrance, costly, from_obstacle, unrun_work
from grader.notebooks.master import Master, load_masters
from grader.notebooks.outline import Cell, Role
from grader.repair.matching import defined_names
from grader.repair.reading import cells_of
from grader.repair.rebuild import rebuild
from grader.repair.slots import Slot, where
from grader.results import QuestionResult, Verdict, total
from grader.run.channel import Stopped
from grader.run.handout import unzipped_handout
from grader.run.launcher import Launcher
from grader.run.preload import slow_imports
from grader.run.session import CellRun, GaveUp, MachineFault, Session
from grader.scheme.part import Part
from grader.scheme.sheet import NoWork, Sheet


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
    # Packages that this machine lacks, and faults of its own, which may have cost marks.
    missing_modules: list[str] = field(default_factory=list)
    environment_faults: list[str] = field(default_factory=list)
    # For each test: what had held the student's code up by the time that it was judged.
    hindrances: dict[Cell, list[Hindrance]] = field(default_factory=dict)


class Grader:
    """Grades notebooks of one unit. It keeps nothing from one notebook to the next."""

    def __init__(self, course: Course, unit: str, launcher: Launcher) -> None:
        self.limits, self.launcher = course.limits, launcher
        launcher.warm(slow_imports(course, unit))
        self.masters = load_masters(course, unit)
        self.handout = unzipped_handout(course, unit)
        self.files = self.handout.files
        launcher.wait_until_ready()
        self._made_from = course, unit, launcher

    def __reduce__(self) -> tuple[type, tuple[Course, str, Launcher]]:
        """Mark schemes cannot be pickled, so a grading process that is no fork loads its own."""
        return Grader, self._made_from

    @classmethod
    def of(cls, course: Course, unit: str, launcher: Launcher) -> "Grader":
        if (key := (cls, unit, launcher)) not in course.cache:
            course.cache[key] = cls(course, unit, launcher)
        return course.cache[key]

    def grade(
        self, master: Master, slots: list[Slot], files: Mapping[str, bytes] = {}
    ) -> NotebookResult:
        graded = NotebookResult(
            slots, {cell.grade_id: QuestionResult(None) for cell in master.marked}
        )
        # The course's data wins over a student's copy, but their notebooks are their own.
        own = {n: f for n, f in files.items() if n not in self.files or n.endswith(".ipynb")}
        # Plain asserts show their hidden values to the student's process. So such a notebook is
        # run twice: once for all that the student will see, and once for those tests.
        has_hidden = any(c.role is Role.ASSERTS and c.source != c.stub for c in master.cells)
        try:
            for kind in (_ShownRun, _AssertsRun) if has_hidden else (_NotebookRun,):
                with Session(self.launcher, self.limits, own, self.handout) as session:
                    kind(master, graded, session, self.limits.cpu_seconds).run()
        except GaveUp as reason:
            graded.problems.append(f"{master.name} was not graded to the end: {reason}")
            graded.environment_faults += [str(reason)] if isinstance(reason, MachineFault) else []
        answers = {slot.planned: slot for slot in slots}
        for cell in master.marked:
            mark = graded.marks[cell.grade_id]
            text = " ".join(answers[answer].source for answer in cell.answers)
            pictures = [answers[answer].attachments for answer in cell.answers]
            mark.answer = hashlib.sha256(repr((text.split(), pictures)).encode()).hexdigest()[:16]
            if cell.is_answer and not (answers[cell].attempted or answers[cell].may_be_elsewhere):
                mark.score = 0
            if mark.score is not None and mark.score < (cell.points or 0):
                _flag_lost_marks(cell, graded)
        return graded

    def try_out(self, master: Master, answers: dict[str, str]) -> NotebookResult:
        """Grade the hand-out with these sources in its answer cells."""
        return self.grade(master, rebuild(master, cells_of(master.filled_in(answers))).slots)


def _is_executed(slot: Slot) -> bool:
    return slot.is_run and not (slot.planned and slot.planned.role in (Role.SCHEME, Role.UNMARKED))


def _flag_lost_marks(cell: Cell, graded: NotebookResult) -> None:
    """Ask a person if anything but the student's own mistake may have cost this question marks."""
    found = costly(cell, graded.hindrances.get(cell, []), graded.slots)
    reasons = [each.reason for each in found]
    reasons += [s.doubt for s in graded.slots if s.planned in cell.answers and s.doubt]
    reasons += unrun_work(cell, graded.marks[cell.grade_id], graded.slots)
    if reasons:
        graded.notes.append(f"A person is asked to check the mark {where(cell)}.")
    graded.problems = list(dict.fromkeys([*graded.problems, *reasons]))
    modules = [each.module for each in found if each.module]
    graded.missing_modules = list(dict.fromkeys([*graded.missing_modules, *modules]))
    if DISK_FULL in reasons and DISK_FULL not in graded.environment_faults:
        graded.environment_faults.append(DISK_FULL)


class _NotebookRun:
    """One pass down a notebook, running the student's cells and judging each test in its place."""

    def __init__(
        self, master: Master, graded: NotebookResult, session: Session, seconds: float
    ) -> None:
        self.master, self.graded, self.session, self.seconds = master, graded, session, seconds
        self.sheet = Sheet(
            session, "\n".join(slot.source for slot in graded.slots if _is_executed(slot))
        )
        self.slots = {slot.planned: slot for slot in graded.slots}
        self.runs: dict[Slot, CellRun] = {}
        # From the cells so far, and from the test that is being judged.
        self.in_cells: list[Hindrance] = []
        self.in_test: list[Hindrance] = []

    def run(self) -> None:
        for slot in self.graded.slots:
            cell = slot.planned
            asked = max([each.seconds for each in cell.answers], default=0) if cell else 0
            self.session.seconds = max(self.seconds, asked)
            if not slot.is_run or (cell and cell.role is Role.UNMARKED):
                continue
            if cell and cell.role is Role.SCHEME:
                self._judge(cell)
            elif cell and cell.role is Role.ASSERTS:
                self._run_asserts(slot, cell)
            else:
                self._run(slot)
        self._look_again()

    def _run_asserts(self, slot: Slot, cell: Cell) -> None:
        run = self.graded.runs[slot] = self.session.run(cell.source)
        self.in_cells += self._hindrances(slot, run.stopped)
        self._record(cell, [judge_asserts(cell, run, self._answer_runs(cell))])

    def _execute(self, slot: Slot, draw: bool) -> CellRun:
        is_setup = slot.planned is not None and slot.planned.role is Role.SETUP
        names = slot.planned.names if slot.planned else ()
        run = self.session.run(slot.source, draw and not is_setup, is_setup, names)
        self.runs[slot] = run
        self.in_cells += self._hindrances(slot, run.stopped)
        return run

    def _hindrances(self, slot: Slot | None, stopped: str) -> list[Hindrance]:
        met, self.session.obstacles = self.session.obstacles, []
        found = [from_obstacle(each, slot, self.graded.slots) for each in met]
        return [*filter(None, found), *([Hindrance(f"the code {stopped}", slot)] * bool(stopped))]

    def _run(self, slot: Slot) -> None:
        cell = slot.planned
        is_setup = cell is not None and cell.role is Role.SETUP
        run = self.graded.runs[slot] = self._execute(slot, draw=True)
        name = f"the cell {where(cell)}" if cell else "an added cell"
        if run.stopped:
            self.graded.notes.append(f"The code in {name} {run.stopped}.")
        if is_setup and self.master.questions and (run.error or run.stopped):
            self.graded.problems.append(f"set-up failed in {name}: {run.error or run.stopped}")

    def _answer_runs(self, cell: Cell) -> list[CellRun]:
        return [self.runs[self.slots[answer]] for answer in cell.answers]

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
                verdict.reason = verdict.early = "Not attempted."
            elif error_text:
                verdict.reason = f"`{verdict.name}`: your cell stopped with an error. {error_text}"
                verdict.early = verdict.reason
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
                self.in_test += self._hindrances(None, stopped)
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
            if not slot.planned and slot.is_run:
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
        earlier = self.graded.hindrances.get(cell, [])
        tested, self.in_test = [*self.in_test, *self._hindrances(None, "")], []
        self.graded.hindrances[cell] = [*earlier, *self.in_cells, *tested]


class _ShownRun(_NotebookRun):
    """It runs only the visible part of a cell of asserts, which may define names."""

    def _run_asserts(self, slot: Slot, cell: Cell) -> None:
        self.session.run(cell.stub)
        self.session.obstacles.clear()


class _AssertsRun(_NotebookRun):
    """It judges the cells of asserts, and keeps no output of the student's cells."""

    def _run(self, slot: Slot) -> None:
        self._execute(slot, draw=False)

    def _judge(self, cell: Cell) -> None: ...

    def _hindrances(self, slot: Slot | None, stopped: str) -> list[Hindrance]:
        return super()._hindrances(None, stopped)
