"""Proving, before a release, that a master's solutions earn everything and a blank nothing."""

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
        _prove_full_marks(master, solutions, grader, where)
        if ID_NAME in solutions:
            other = solutions | {ID_NAME: f'{ID_NAME} = "{OTHER_ID}"'}
            _prove_full_marks(master, other, grader, f"{where}, with the id {OTHER_ID}")
        for grade_id, mark in grader.try_out(master, {}).marks.items():
            if mark.score:
                raise CourseFault(where, f"a blank hand-out earns {mark.score:g} from {grade_id}")


def _prove_full_marks(master: Master, answers: dict[str, str], grader: Grader, where: str) -> None:
    graded = grader.try_out(master, answers)
    if graded.problems:
        raise CourseFault(where, graded.problems[0])
    for cell in master.marked:
        mark = graded.marks[cell.grade_id]
        if not cell.is_hand_marked and mark.score != cell.points:
            why = " ".join(each.reason for each in mark.verdicts if each.outcome != "right")
            earned = f"{mark.score or 0:g} of {cell.points:g} from {cell.grade_id}"
            raise CourseFault(where, f"the solution earns {earned}. {why}")
