"""Scratch courses with one real unit, and running commands in them."""

import json
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from click.testing import CliRunner

from grader.cli import workbook as command
from grader.course.course import Course
from grader.gradebook.database import connect, open_gradebook
from grader.gradebook.pending import StoredResults
from grader.gradebook.standing import standings
from grader.operations.init import copy_course
from grader.run.sandbox import Sandbox
from tests.support import master_of

UNIT = "04_least_squares_by_hand"
AUTOMATIC_POINTS = 23
WRITTEN = "two_lines_written"


def _why_there_is_no_sandbox():
    try:
        Sandbox([], [], Path(tempfile.gettempdir()))
    except Exception as error:
        return f"there is no sandbox here: {error}"
    return ""


NO_SANDBOX = _why_there_is_no_sandbox()


def make_course(root, units=(UNIT,)):
    copy_course(root)
    for folder in (root / "source").iterdir():
        if folder.name not in units:
            shutil.rmtree(folder)
    if NO_SANDBOX:
        configure(root, "c.Limits.trust_submissions = True")
    workbook(root, "release")
    return root


def configure(root, *lines):
    with (root / "nbgrader_config.py").open("a") as file:
        file.writelines(f"{line}\n" for line in lines)


def workbook(root, *arguments, fails=False):
    """Run a command in this process, and return what it printed."""
    with chdir(root):
        result = CliRunner().invoke(command, [*map(str, arguments)], catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result.output


def program(root, name, *arguments, fails=False, **options):
    """Run `workbook` or `nbgrader` as a user does."""
    path = Path(sys.executable).with_name(name)
    ran = subprocess.run(
        [path, *map(str, arguments)], cwd=root, capture_output=True, text=True, **options
    )
    assert bool(ran.returncode) == fails, ran.stdout + ran.stderr
    return ran.stdout + ran.stderr


def solved(student, **answers):
    """A notebook with the master's solutions, but for the answer cells given."""
    master = master_of(UNIT)
    sources = master.solutions() | {
        "student_id": f"student_id = {student!r}",
        WRITTEN: "My reasons.",
    }
    return json.loads(json.dumps(master.filled_in(sources | answers)))


def hand_in(root, student, content, name=f"{UNIT}.ipynb", unit=UNIT):
    path = root / "submitted" / student / unit / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return path


def standings_in(root, unit=UNIT):
    course = Course.open(root)
    with connect(course) as database:
        return standings(course, database, unit)


def results_in(root, unit=UNIT):
    """Each student's automatic mark and flags, and what each question earned and was told."""
    results = {}
    for student, result in StoredResults(Course.open(root), unit).by_student.items():
        marks = result.marks[unit]
        told = {name: [(v.score, v.message) for v in mark.verdicts] for name, mark in marks.items()}
        results[student] = sum(mark.score or 0 for mark in marks.values()), result.problems, told
    return results


def mark_by_hand(root, student, score, grade_id=WRITTEN, comment=None):
    """As Formgrader does it."""
    with open_gradebook(Course.open(root)) as gradebook:
        grade = gradebook.find_grade(grade_id, UNIT, UNIT, student)
        grade.manual_score, grade.needs_manual_grade = score, False
        if comment:
            gradebook.find_comment(grade_id, UNIT, UNIT, student).manual_comment = comment
        gradebook.db.commit()
