"""Proving, before a release, that a master's solutions earn everything and a blank nothing."""

import re

from grader.course.course import Course
from grader.course.layout import LESSON_FILE, LESSONS
from grader.errors import CourseFault
from grader.grading.notebook import Grader
from grader.notebooks.master import Master, load_masters
from grader.scheme.sheet import ID_NAME

OTHER_ID = "another-student"


def prove(course: Course, unit: str, grader: Grader) -> None:
    for master in load_masters(course, unit):
        where = f"source/{unit}/{master.name}.ipynb"
        if not course.lesson(unit).exists() and any(LESSON_FILE in c.stub for c in master.cells):
            raise CourseFault(
                where, f"it speaks of {LESSON_FILE}, but {LESSONS}/{unit}.ipynb is not there"
            )
        solutions = master.solutions()
        _prove_full_marks(master, solutions, grader, "")
        if ID_NAME in solutions:
            other = solutions | {ID_NAME: f'{ID_NAME} = "{OTHER_ID}"'}
            _prove_full_marks(master, other, grader, f"with the id {OTHER_ID}, ")
        blank = grader.try_out(master, {}).marks
        for cell in master.marked:
            if score := blank[cell.grade_id].score:
                raise CourseFault(cell.where, f"a blank hand-out earns {score:g} from this test")


def _prove_full_marks(master: Master, answers: dict[str, str], grader: Grader, when: str) -> None:
    graded = grader.try_out(master, answers)
    lost = [
        cell
        for cell in master.marked
        if not cell.is_hand_marked and graded.marks[cell.grade_id].score != cell.points
    ]
    if not lost and not graded.problems:
        return
    for slot, run in graded.runs.items():
        if slot.planned and (run.error or run.stopped):
            errors = " ".join(output.text for output in run.outputs if output.kind == "error")
            line = "".join(f", line {n}" for n in re.findall(r"Line (\d+): ", errors)[-1:])
            cause = run.error or f"its code {run.stopped}"
            met = [each for found in graded.hindrances.values() for each in found]
            if run.error and (reasons := [each.reason for each in met if each.slot is slot]):
                cause += f" ({reasons[0]})"
            raise CourseFault(slot.planned.where + line, f"{when}{cause}")
    if graded.problems:
        raise CourseFault(
            f"source/{master.folder.name}/{master.name}.ipynb", when + graded.problems[0]
        )
    mark = graded.marks[lost[0].grade_id]
    why = " ".join(each.reason for each in mark.verdicts if each.outcome != "right")
    earned = f"{mark.score or 0:g} of {lost[0].points:g}"
    raise CourseFault(lost[0].where, f"{when}the solution earns {earned}. {why}")
