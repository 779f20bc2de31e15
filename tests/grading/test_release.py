"""What a release refuses, and that the plain nbgrader commands do the same job."""

import json
import zipfile
from pathlib import Path

import pytest

from grader.course.files import fingerprint
from tests.courses import AUTOMATIC_POINTS, UNIT, hand_in, program, solved, standings_in, workbook
from tests.grading import damage
from tests.grading.damage import change_master


def rewrite(grade_id, old, new):
    def change(notebook):
        cell = damage.cell(notebook, grade_id)
        assert old in "".join(cell["source"])
        cell["source"] = "".join(cell["source"]).replace(old, new)

    return change


def in_text(text):
    return lambda notebook: notebook["cells"].append(
        {"cell_type": "markdown", "id": "x", "metadata": {}, "source": text}
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (rewrite("next_order_answer", "intercept +", "intercept -"), "the solution earns 0 of 1"),
        (
            rewrite("next_order_answer", "my.new_class", "my_numbers('instructor').new_class"),
            "with the id",
        ),
        (
            rewrite("guarantees_answer", "### END SOLUTION", '### END SOLUTION\nzero_sum = "c"'),
            "a blank hand-out earns 1",
        ),
        (
            rewrite("next_order", "on_paper.predict", "on_paper.no_such_thing"),
            "(next_order), line 8: AttributeError",
        ),
        (rewrite("next_order", "new_class", "new_klass"), "new_klass is not a given value"),
        (in_text("=== Begin mark-scheme ==="), "would give students “Begin mark-scheme”"),
        (
            in_text("books_to_order = intercept+slope * my.new_class"),
            "the solution of next_order_answer",
        ),
    ],
)
def test_a_faulty_unit_is_refused_and_the_last_release_stays(change, cause, course):
    before = fingerprint([course / "release", course / "handouts"])
    change_master(course, change)
    assert cause in workbook(course, "release", fails=True)
    assert fingerprint([course / "release", course / "handouts"]) == before
    assert not list(course.glob(".staging-*"))


def test_a_twin_of_the_master_is_not_released(course):
    (course / "source" / UNIT / f"{UNIT}.py").write_text("### BEGIN SOLUTION\nx = 1")
    assert f"the file {UNIT}.py" in workbook(course, "release", fails=True)


def test_a_master_that_was_run_leaves_no_trace(course):
    def run(notebook):
        notebook["metadata"]["widgets"] = {"state": "the answer"}
        damage.cell(notebook, "setup")["outputs"] = [
            {"output_type": "stream", "name": "stdout", "text": "the answer"}
        ]

    released = course / "release" / UNIT / f"{UNIT}.ipynb"
    before = released.read_text()
    change_master(course, run)
    workbook(course, "release")
    assert released.read_text() == before


def test_the_hand_out_holds_all_that_a_student_needs(course):
    names = zipfile.ZipFile(course / "handouts" / f"{UNIT}.zip").namelist()
    needed = [
        f"{UNIT}.ipynb",
        "lesson.ipynb",
        "checks.json",
        "lessonkit/checks.py",
        "lessonkit/data/cars.csv",
    ]
    assert {f"{UNIT}/{name}" for name in needed} <= set(names)


@pytest.mark.sweep
def test_plain_nbgrader_commands_need_only_the_config(course):
    before = fingerprint([course / "release"])
    (course / "gradebook.db").unlink()
    bare = {"env": {"PATH": "/usr/bin:/bin", "HOME": str(Path.home())}}
    program(course, "nbgrader", "generate_assignment", UNIT, **bare)
    assert fingerprint([course / "release"]) == before
    hand_in(course, "ada", solved("ada"))
    hand_in(course, "bo", (course / "release" / UNIT / f"{UNIT}.ipynb").read_bytes())
    program(course, "nbgrader", "autograde", UNIT, **bare)
    assert [each.so_far for each in standings_in(course).values()] == [AUTOMATIC_POINTS, 0]
    assert "0 graded, 2 unchanged" in program(course, "workbook", "grade", **bare)


def test_mark_prints_feedback_and_writes_nothing(course, tmp_path):
    notebook = tmp_path / "mine.ipynb"
    notebook.write_text(
        json.dumps(solved("ada", next_order_answer="books_to_order = slope * my.new_class"))
    )
    before = fingerprint([course])
    printed = workbook(course, "mark", notebook)
    assert "the intercept left out" in printed
    assert printed.endswith("22 of 23 automatic points\n")
    assert fingerprint([course]) == before
    notebook.write_text("")
    assert "is empty" in workbook(course, "mark", notebook, fails=True)


def test_commands_say_what_to_do(course, tmp_path):
    assert "workbook init" in workbook(tmp_path, "grade", fails=True)
    assert UNIT in workbook(course, "grade", "99", fails=True)
    assert "workbook collect" in workbook(course, "grade", fails=True)
    assert "is not empty" in workbook(tmp_path, "init", course, fails=True)


def test_a_simulated_class_is_mixed_and_no_two_are_the_same(course):
    workbook(course, "simulate", "04", "--students", 30)
    notebooks = {path.read_text() for path in course.glob("submitted/*/*/*.ipynb")}
    workbook(course, "grade")
    results = [each.result.marks[UNIT].values() for each in standings_in(course).values()]
    outcomes = {verdict.outcome for marks in results for mark in marks for verdict in mark.verdicts}
    assert len(notebooks) == 30
    assert outcomes == {"right", "follows", "partly", "wrong", "blank"}
