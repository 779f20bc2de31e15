"""Reruns, regrades, interruptions and faults in the course."""

import json
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from grader.gradebook.standing import Status
from grader.run import fork_server
from tests.courses import (
    AUTOMATIC_POINTS,
    UNIT,
    WRITTEN,
    configure,
    hand_in,
    mark_by_hand,
    program,
    solved,
    standings_in,
    workbook,
)
from tests.grading import damage
from tests.grading.damage import change_master

WORKBOOK = Path(sys.executable).with_name("workbook")


def state(root):
    return {s: (each.status, each.scores, each.comments) for s, each in standings_in(root).items()}


def test_a_rerun_grades_only_what_changed_in_content(course):
    for student in ("ada", "bo"):
        hand_in(course, student, solved(student))
    assert "2 graded" in workbook(course, "grade")
    hand_in(course, "ada", solved("ada"))
    assert "0 graded, 2 unchanged" in workbook(course, "grade")
    hand_in(course, "bo", solved("bo", next_order_answer="books_to_order = 0"))
    assert standings_in(course)["bo"].so_far is None
    assert "changed from 23 to 22 (next_order)" in workbook(course, "grade")
    assert "1 graded" in workbook(course, "grade", "--force", "--student", "ada")


def test_a_change_to_the_reference_regrades_and_a_broken_one_stops(course):
    hand_in(course, "ada", solved("ada"))
    program(course, "workbook", "grade")
    reference = course / "solutions_lib" / "least_squares_by_hand.py"
    sound = reference.read_text()
    reference.write_text(sound.replace("2 * sum(", "3 * sum("))
    assert "changed from 23 to 21 (sse_gradient)" in program(course, "workbook", "grade")
    reference.write_text("import no_such_module")
    assert "The course is at fault" in program(course, "workbook", "grade", fails=True)
    assert "The course is at fault" in program(course, "nbgrader", "autograde", UNIT, fails=True)
    assert standings_in(course)["ada"].so_far is None
    reference.write_text(sound.replace("2 * sum(", "3 * sum("))
    assert standings_in(course)["ada"].so_far == 21, "neither failure removed anything"


def test_a_test_that_raises_for_one_student_gives_no_zero(course):
    def fragile(notebook):
        test = damage.cell(notebook, "next_order")
        test["source"] = (
            "from grader import scheme\n"
            "rule = lambda work: (1 / work.read('books_to_order', like=0) > 0, 'Positive.')\n"
            "scheme.mark(scheme.custom('books_to_order', rule, like=0))"
        )

    change_master(course, fragile)
    hand_in(course, "ada", solved("ada", next_order_answer="books_to_order = 0"))
    hand_in(course, "bo", solved("bo"))
    assert "The course is at fault" in workbook(course, "grade", fails=True)
    ada, bo = standings_in(course).values()
    assert (ada.scores[UNIT, "next_order"], ada.final, bo.so_far) == (None, None, AUTOMATIC_POINTS)


def test_hand_marks_stay_until_the_answer_changes(course):
    hand_in(course, "ada", solved("ada"))
    workbook(course, "grade")
    mark_by_hand(course, "ada", 1.5, comment="Good.")
    hand_in(course, "ada", b"{")
    workbook(course, "grade")
    assert standings_in(course)["ada"].status is Status.UNREADABLE
    assert not (course / "autograded" / "ada" / UNIT).exists()
    hand_in(course, "ada", solved("ada", next_order_answer="books_to_order = 0"))
    workbook(course, "grade")
    assert standings_in(course)["ada"].final == AUTOMATIC_POINTS - 1 + 1.5
    hand_in(course, "ada", solved("ada", **{WRITTEN: "Second thoughts."}))
    assert "goes back to the marker" in workbook(course, "grade")
    ada = standings_in(course)["ada"]
    assert (ada.final, ada.comments) == (None, {(UNIT, WRITTEN): "Good."})


@pytest.mark.sweep
def test_a_question_can_be_added_and_removed_after_grading(course):
    def add(notebook):
        source = "from grader import scheme\nscheme.mark(scheme.answer('extra', lambda: 4))"
        for model, new_id, text in (
            ("next_order_answer", "extra_answer", "extra = 4"),
            ("next_order", "extra", source),
        ):
            cell = json.loads(json.dumps(damage.cell(notebook, model))) | {
                "id": new_id,
                "source": text,
            }
            cell["metadata"]["nbgrader"]["grade_id"] = new_id
            damage.insert(notebook, "progress", cell)

    hand_in(course, "ada", solved("ada"))
    workbook(course, "grade")
    mark_by_hand(course, "ada", 2, comment="Good.")
    change_master(course, add)
    assert "workbook release" in workbook(course, "grade", fails=True)
    workbook(course, "release")
    assert standings_in(course)["ada"].final is None
    workbook(course, "grade")
    workbook(course, "accept", UNIT, "ada")
    ada = standings_in(course)["ada"]
    assert (ada.final, ada.scores[UNIT, "extra"]) == (AUTOMATIC_POINTS + 2, 0)
    change_master(course, lambda n: [damage.delete(n, key) for key in ("extra", "extra_answer")])
    workbook(course, "release")
    workbook(course, "grade")
    assert (UNIT, "extra") not in standings_in(course)["ada"].scores
    change_master(course, lambda notebook: damage.delete(notebook, WRITTEN))
    assert "hand marks" in workbook(course, "release", fails=True)
    assert standings_in(course)["ada"].comments == {(UNIT, WRITTEN): "Good."}


def test_a_question_can_ask_for_more_time(course):
    def allow(notebook):
        test = damage.cell(notebook, "next_order")
        test["source"] = "".join(test["source"]).replace("numbers=", "seconds=20, numbers=")

    slow = "import time\nwhile time.process_time() < 1.5: pass\nbooks_to_order = intercept + slope * my.new_class"
    configure(course, "c.Limits.cpu_seconds = 0.7")
    hand_in(course, "ada", solved("ada", next_order_answer=slow))
    workbook(course, "grade")
    assert standings_in(course)["ada"].so_far == AUTOMATIC_POINTS - 1
    change_master(course, allow)
    workbook(course, "grade")
    assert standings_in(course)["ada"].so_far == AUTOMATIC_POINTS


def test_ids_that_differ_only_in_case_or_form_are_refused(course):
    for student in ("zoë", "ZOE\u0308", "ada"):
        hand_in(course, student, solved(student))
    assert workbook(course, "grade").count("differs only in case or Unicode form") == 2
    assert [s for s, each in standings_in(course).items() if each.so_far is not None] == ["ada"]


def test_a_500_mb_file_is_refused_unread(course):
    with hand_in(course, "ada", b"").open("wb") as file:
        file.truncate(500 * 2**20)
    assert "larger than the limit of 100 MB" in workbook(course, "grade")


def test_two_graders_and_a_held_database_lose_no_mark(course):
    workbook(course, "simulate", UNIT, "--students", 6)
    with closing(sqlite3.connect(course / "gradebook.db")) as formgrader:
        formgrader.execute("BEGIN IMMEDIATE")
        graders = [
            subprocess.Popen([WORKBOOK, "grade"], cwd=course, stdout=subprocess.PIPE, text=True)
            for _ in "ab"
        ]
        time.sleep(5)
    said = sorted(grader.communicate()[0].split(": ")[1].split(",")[0] for grader in graders)
    assert said == ["0 graded", "6 graded"]
    assert all(each.so_far is not None for each in standings_in(course).values())


def test_with_no_sandbox_grading_stops_and_names_the_option(course, monkeypatch):
    no_landlock = "import sys; sys.modules['landlock'] = None; "
    monkeypatch.setattr(fork_server, "START", no_landlock + fork_server.START)
    configure(course, "c.Limits.trust_submissions = False")
    hand_in(course, "ada", solved("ada"))
    assert "trust_submissions = True" in workbook(course, "grade", fails=True)
    configure(course, "c.Limits.trust_submissions = True")
    hand_in(
        course,
        "bo",
        solved("bo", sse_gradient_answer="from solutions_lib.least_squares_by_hand import *"),
    )
    workbook(course, "grade")
    assert [each.so_far for each in standings_in(course).values()] == [23, 21]


@pytest.mark.sweep
def test_a_killed_grader_reruns_to_the_same_gradebook(course, tmp_path):
    workbook(course, "simulate", UNIT, "--students", 8, "--seed", 1)
    workbook(course, "grade")
    mark_by_hand(course, "simulated-002", 1, comment="Kept.")
    mark_by_hand(course, "simulated-003", 0.5, "next_order")
    workbook(course, "simulate", UNIT, "--students", 16, "--seed", 2)
    unbroken = shutil.copytree(course, tmp_path / "unbroken")
    program(unbroken, "workbook", "grade")
    expected, chance = state(unbroken), random.Random(0)
    for number in range(20):
        root = shutil.copytree(course, tmp_path / str(number))
        started, written = time.time(), chance.randrange(15)
        with subprocess.Popen([WORKBOOK, "grade"], cwd=root, stdout=subprocess.DEVNULL) as grader:
            # The moment is set by progress, so that it falls inside the run on any machine.
            while grader.poll() is None and written >= sum(
                path.stat().st_mtime > started for path in root.glob("autograded/*/*/*.ipynb")
            ):
                time.sleep(0.002)
            time.sleep(chance.uniform(0, 0.02))
            family = (
                psutil.Process(grader.pid).children(recursive=True) if grader.poll() is None else []
            )
            grader.kill()
        recorded = {s: each for s, each in state(root).items() if each[0] is not Status.UNGRADED}
        assert recorded == {student: expected[student] for student in recorded}
        workbook(root, "grade")
        assert state(root) == expected
        psutil.wait_procs(family, timeout=3)
        assert not [p for p in family if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]
    assert expected["simulated-002"][2] == {(UNIT, WRITTEN): "Kept."}
