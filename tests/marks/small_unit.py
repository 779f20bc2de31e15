"""A unit with one automatic and one written question, which grades in a few milliseconds."""

import json
import shutil
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from subprocess import CompletedProcess
from types import SimpleNamespace

import nbformat
import pytest
from click.testing import CliRunner
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.apps import NbGraderAPI

from grader.cli import workbook as command
from grader.course.course import Course
from grader.gradebook.database import open_gradebook
from grader.operations.init import copy_course
from tests.courses import NO_SANDBOX, configure, hand_in, standings_in, workbook

LAB = "lab"


@dataclass(frozen=True)
class Design:
    key: int = 1
    automatic_points: int = 2
    written_points: int = 2
    prompt: str = "Say why."


def master(design):
    def cell(make, grade_id, source, **kind):
        marks = {"grade": False, "solution": False, "locked": False, "task": False}
        metadata = {"nbgrader": marks | kind | {"grade_id": grade_id, "schema_version": 3}}
        return make(source, metadata=metadata, id=grade_id)

    part = f"scheme.answer('a', lambda: {design.key}, points={design.automatic_points})"
    test = f"### BEGIN HIDDEN TESTS\nfrom grader import scheme\nscheme.mark({part})\n### END HIDDEN TESTS"
    cells = [
        new_markdown_cell("### Question 1: a number\n\nSet `a`.", id="first"),
        cell(
            new_code_cell,
            "a_answer",
            f"### BEGIN SOLUTION\na = {design.key}\n### END SOLUTION",
            solution=True,
        ),
        cell(new_code_cell, "a", test, grade=True, locked=True, points=design.automatic_points),
        new_markdown_cell(f"### Question 2: a reason\n\n{design.prompt}", id="second"),
        cell(
            new_markdown_cell,
            "why",
            "Because.",
            grade=True,
            solution=True,
            points=design.written_points,
        ),
    ]
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})


def write_master(root, design=None, unit=LAB, **changes):
    (root / "source" / unit).mkdir(parents=True, exist_ok=True)
    nbformat.write(master(design or Design(**changes)), root / "source" / unit / f"{unit}.ipynb")


def make_small_course(root, unit=LAB):
    copy_course(root)
    for name in ("source", "course", "solutions_lib"):
        shutil.rmtree(root / name)
    if NO_SANDBOX:
        configure(root, "c.Limits.trust_submissions = True")
    write_master(root, unit=unit)
    workbook(root, "release")
    return root


def answered(root, a="a = 1", why="Mine.", unit=LAB):
    """The hand-out as it now is, with these answers."""
    notebook = json.loads((root / "release" / unit / f"{unit}.ipynb").read_text())
    for cell in notebook["cells"]:
        cell["source"] = {"a_answer": a, "why": why}.get(cell["id"], cell["source"])
    return notebook


def submit(root, student="ada", unit=LAB, **answers):
    return hand_in(root, student, answered(root, unit=unit, **answers), f"{unit}.ipynb", unit)


def standing(root, student="ada"):
    return standings_in(root, LAB)[student]


def hand_mark(root, score, grade_id="why", student="ada", field="manual_score"):
    """As Formgrader saves it."""
    with open_gradebook(Course.open(root)) as gradebook:
        grade = gradebook.find_grade(grade_id, LAB, LAB, student)
        setattr(grade, field, score)
        grade.needs_manual_grade = grade.manual_score is None and grade.auto_score is None
        gradebook.db.commit()


def buttons(root):
    """What Formgrader's buttons call."""
    return NbGraderAPI(config=Course.open(root).config)


@contextmanager
def without_start_up(fork_server):
    """Commands share one fork server, and buttons run theirs in this process."""

    def run(arguments, cwd, **_):
        with pytest.MonkeyPatch.context() as inner:
            inner.chdir(cwd)
            ran = CliRunner().invoke(
                command, arguments[arguments.index("grader") + 1 :], catch_exceptions=False
            )
        return CompletedProcess(arguments, ran.exit_code, ran.stdout, ran.stderr)

    with pytest.MonkeyPatch.context() as patch:
        for module in ("grade", "release"):
            patch.setattr(
                f"grader.operations.{module}.open_launcher", lambda *_: nullcontext(fork_server)
            )
        patch.setattr("grader.plugins.command.subprocess", SimpleNamespace(run=run))
        yield
