"""Formgrader's buttons and nbgrader's commands have the guards of the workbook's own."""

import json

import pytest

from grader.course.files import fingerprint
from tests.courses import UNIT, hand_in, program, solved, standings_in, workbook
from tests.marks.small_unit import LAB, answered, buttons, hand_mark, standing, submit, write_master
from tests.term.files import zipped


def in_exchange(root, student, time, notebook):
    folder = root / f"exchange/supervised-learning/inbound/{student}+{LAB}+{time}.000000 UTC+abc"
    folder.mkdir(parents=True)
    (folder / f"{LAB}.ipynb").write_text(json.dumps(notebook))
    (folder / "timestamp.txt").write_text(f"{time}.000000 UTC")
    (folder / "submission_secret.txt").write_text(f"secret of {student} at {time}")


def test_generate_refuses_what_release_refuses_and_deletes_nothing(root, quick):
    made = [root / "release", root / "handouts"]
    before = fingerprint(made)
    path = root / "source" / LAB / f"{LAB}.ipynb"
    path.write_text(path.read_text().replace("a = 1", "a = 7"))
    outcome = buttons(root).generate_assignment(LAB)
    assert not outcome["success"] and "the solution earns 0 of 2" in outcome["log"]
    assert fingerprint(made) == before
    (root / "handouts" / f"{LAB}.zip").unlink()
    write_master(root)
    assert buttons(root).generate_assignment(LAB)["success"]
    assert (root / "handouts" / f"{LAB}.zip").exists()


def test_releasing_again_reaches_the_exchange_only_if_it_was_there(root, quick):
    fetched = root / "exchange/supervised-learning/outbound" / LAB / f"{LAB}.ipynb"
    workbook(root, "release")
    assert not fetched.exists()
    assert buttons(root).release_assignment(LAB)["success"]
    write_master(root, prompt="A corrected question.")
    workbook(root, "release")
    assert "A corrected question." in fetched.read_text()


def test_autograde_takes_a_renamed_notebook_and_a_failure_removes_no_mark(root, quick):
    hand_in(root, "ada", answered(root), "lab (1).ipynb", LAB)
    assert buttons(root).autograde(LAB, "ada")["success"]
    hand_mark(root, 1)
    write_master(root, automatic_points=3)
    outcome = buttons(root).autograde(LAB, "ada")
    assert not outcome["success"] and "workbook release" in outcome["log"]
    write_master(root)
    assert standing(root).final == 3
    hand_in(root, "bo", b"", f"{LAB}.ipynb", LAB)
    assert not buttons(root).autograde(LAB, "bo")["success"]


def test_a_running_server_grades_with_the_course_as_it_now_is(course):
    server = buttons(course)
    hand_in(course, "ada", solved("ada"))
    assert server.autograde(UNIT, "ada")["success"]
    reference = course / "solutions_lib/least_squares_by_hand.py"
    reference.write_text(reference.read_text().replace("2 * sum(", "3 * sum("))
    assert server.autograde(UNIT, "ada")["success"]
    assert standings_in(course)["ada"].so_far == 21
    assert "0 graded" in program(course, "workbook", "grade")


def test_collect_keeps_the_attempt_that_it_replaces(root, quick, tmp_path):
    first = json.dumps(answered(root, a="a = 5")).encode()
    (tmp_path / "a.zip").write_bytes(zipped({"HW_ada_attempt_2027-03-01-10-00-00_a.ipynb": first}))
    workbook(root, "collect", LAB, tmp_path / "a.zip")
    buttons(root).release_assignment(LAB)
    in_exchange(root, "ada", "2027-03-02 10:00:00", answered(root))
    assert buttons(root).collect(LAB)["success"]
    assert [path.read_bytes() for path in root.glob("attempts/**/*.ipynb")] == [first]
    assert "workbook collect" in program(root, "nbgrader", "zip_collect", LAB, fails=True)


def test_feedback_buttons_keep_good_pages_and_send_no_stale_one(root, quick):
    submit(root, "bo", why="")
    workbook(root, "grade")
    assert buttons(root).generate_feedback(LAB)["success"]
    assert not buttons(root).release_feedback(LAB)["success"], "nobody used the exchange"
    buttons(root).release_assignment(LAB)
    in_exchange(root, "ada", "2027-03-02 10:00:00", answered(root, why=""))
    workbook(root, "collect", LAB)
    workbook(root, "grade")
    assert buttons(root).generate_feedback(LAB, "ada")["success"]
    pages = fingerprint([root / "feedback" / student for student in ("ada", "bo")])
    write_master(root, key=2)
    assert not buttons(root).generate_feedback(LAB)["success"]
    assert not buttons(root).release_feedback(LAB)["success"]
    assert fingerprint([root / "feedback" / student for student in ("ada", "bo")]) == pages
    assert not list(root.glob("exchange/*/feedback/*"))
    workbook(root, "grade")
    assert buttons(root).release_feedback(LAB, "ada")["success"]
    assert any("0 of 4" in page.read_text() for page in root.glob("exchange/*/feedback/*"))


@pytest.mark.parametrize("slip", ["c.Deadlines.time_zone = Europe/London", "c.Limits = ("])
def test_a_broken_config_runs_no_students_code(root, tmp_path, slip):
    submit(root, a=f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = root / "nbgrader_config.py"
    config.write_text(config.read_text().replace("c.Deadlines.grace", f"{slip}\nc.Deadlines.grace"))
    assert "Fix " in program(root, "nbgrader", "autograde", LAB, fails=True)
    assert not (tmp_path / "ran").exists()


def test_an_option_that_would_be_ignored_is_refused(root):
    submit(root)
    said = program(root, "nbgrader", "autograde", LAB, "--no-execute", fails=True)
    assert "cannot follow Execute.enabled" in said
