"""A mark is final only while everything that it rests on stands."""

import shutil

import nbformat
import pytest

from grader.course import versions
from grader.course.course import Course
from grader.course.versions import Version
from grader.gradebook.database import open_gradebook
from grader.gradebook.standing import Status
from tests.courses import UNIT, hand_in, workbook
from tests.grading import damage
from tests.marks.small_unit import LAB, answered, hand_mark, standing, submit, write_master
from tests.support import COURSE, UNITS
from tests.term.files import enrol

pytestmark = pytest.mark.usefixtures("quick")


@pytest.fixture
def marked(root, quick):
    submit(root)
    workbook(root, "grade")
    hand_mark(root, 2)
    assert standing(root).final == 4
    return root


def regrade(root):
    workbook(root, "release")
    return workbook(root, "grade")


@pytest.mark.parametrize("points", [1, 4])
def test_a_hand_mark_goes_back_when_the_points_change(marked, points):
    write_master(marked, written_points=points)
    assert standing(marked).final is None
    assert "why goes back to the marker" in regrade(marked)
    assert "the question's points changed" in workbook(marked, "status")
    assert "kept 0" in workbook(marked, "accept", LAB, "--hand-marks")
    workbook(marked, "accept", LAB, "ada", "--hand-marks")
    assert standing(marked).final == {1: None, 4: 4}[points], "2 of 1 is never final"
    hand_mark(marked, 1)
    assert standing(marked).final == 3


def test_a_reworded_question_goes_back_and_one_command_keeps_its_marks(marked):
    write_master(marked, prompt="Say why not.")
    regrade(marked)
    assert standing(marked).final is None
    assert "kept 1 hand mark" in workbook(marked, "accept", LAB, "--hand-marks")
    workbook(marked, "grade", "--force")
    assert standing(marked).final == 4


@pytest.mark.parametrize("field", ["manual_score", "extra_credit"])
def test_an_override_goes_back_when_the_automatic_mark_moves(root, field):
    notebook = answered(root, a="a = b", why="")
    for value in (5, 1):
        notebook["cells"][0:0] = [damage.new_cell(f"b = {value}")]
        del notebook["cells"][1 : 2 if value == 1 else 1]
        hand_in(root, "ada", notebook, f"{LAB}.ipynb", LAB)
        workbook(root, "grade")
        if value == 5:
            hand_mark(root, 1, "a", field=field)
            assert standing(root).final == 1
    assert standing(root).final is None
    assert "the automatic mark changed" in standing(root).reasons[0]


def test_a_hand_mark_goes_back_when_the_answer_runs_on_in_a_new_cell(marked):
    notebook = answered(marked)
    notebook["cells"].append(damage.new_cell("And a second reason.", "markdown"))
    hand_in(marked, "ada", notebook, f"{LAB}.ipynb", LAB)
    workbook(marked, "grade")
    assert standing(marked).final is None


def test_a_task_goes_back_when_any_of_the_work_changes(root):
    path = root / "source" / LAB / f"{LAB}.ipynb"
    notebook = nbformat.read(path, 4)
    notebook.cells[-1].metadata.nbgrader.update(task=True, grade=False, solution=False, locked=True)
    nbformat.write(notebook, path)
    workbook(root, "release")
    submit(root, why="Because.")
    workbook(root, "grade")
    hand_mark(root, 2)
    assert standing(root).final == 4
    submit(root, a="a = 2 - 1", why="Because.")
    workbook(root, "grade")
    assert standing(root).final is None


def test_a_linked_master_is_regraded(marked, tmp_path):
    write_master(tmp_path)
    path = marked / "source" / LAB / f"{LAB}.ipynb"
    path.unlink()
    path.symlink_to(tmp_path / path.relative_to(marked))
    assert "0 graded" in workbook(marked, "grade")
    write_master(tmp_path, key=2)
    assert "changed from 2 to 0" in workbook(marked, "grade")


@pytest.mark.parametrize("removed", ["assignment", "student"])
def test_marks_that_nbgrader_removed_are_graded_again(marked, removed):
    with open_gradebook(Course.open(marked)) as gradebook:
        getattr(gradebook, f"remove_{removed}")({"assignment": LAB, "student": "ada"}[removed])
    enrol(marked, "id\nada\n")
    assert "workbook grade" in workbook(marked, "status")
    assert "1 graded" in regrade(marked)
    assert (standing(marked).so_far, standing(marked).final) == (2, None)


def test_points_that_were_released_and_then_edited_back_are_not_final(marked):
    write_master(marked, automatic_points=5)
    workbook(marked, "release")
    write_master(marked)
    assert standing(marked).final is None
    assert "workbook release" in workbook(marked, "grade", fails=True)


def test_work_that_is_gone_has_no_final_mark(marked):
    shutil.rmtree(marked / "submitted")
    assert (standing(marked).status, standing(marked).final) == (Status.UNGRADED, None)


def test_a_cleared_flag_stays_cleared_until_the_work_changes(root):
    def hand_in_two(text):
        submit(root, why="")
        hand_in(root, "ada", b"{", "other.ipynb", LAB)
        submit(root, a=text, why="")

    hand_in_two("a = 1")
    assert "ada needs a person" in workbook(root, "grade")
    workbook(root, "accept", LAB, "ada")
    workbook(root, "accept", LAB, "ada", "--handed-in", "2027-03-01 10:00")
    for options in ([], ["--force"]):
        assert "needs a person" not in workbook(root, "grade", *options)
    assert standing(root).final == 2
    hand_in_two("a = 3")
    assert "ada needs a person" in workbook(root, "grade")


def test_a_graded_unit_cannot_be_renamed_out_of_sight(marked):
    (marked / "source" / LAB).rename(marked / "source" / "week1")
    for step in ("release", "status", "export"):
        assert f"source/{LAB} is not there" in workbook(marked, step, fails=True)


def test_a_renamed_unit_keeps_its_lesson_or_is_refused(course):
    (course / "source" / UNIT).rename(course / "source" / "week1")
    workbook(course, "release")
    assert (course / "release/week1/lesson.ipynb").exists()
    (course / "source/week1" / f"{UNIT}.ipynb").rename(course / "source/week1/week1.ipynb")
    assert "course/lessons/week1.ipynb is not there" in workbook(course, "release", fails=True)


def test_a_change_regrades_only_the_units_that_it_can_affect(course):
    shutil.copytree(COURSE.root / "source", course / "source", dirs_exist_ok=True)

    def affected_by(name):
        before = {unit: Version.of(Course.open(course), unit) for unit in UNITS}
        with (course / name).open("a") as file:
            file.write("\n")
        return {u[:2] for u in UNITS if Version.of(Course.open(course), u) != before[u]}

    assert affected_by("lessonkit/explorers/decision_trees.py") == set()
    assert affected_by(f"course/lessons/{UNIT}.ipynb") == set()
    assert affected_by("solutions_lib/mistakes/least_squares_by_hand.py") == {"04"}
    assert affected_by("lessonkit/personal/loocv_bookstore.py") == {"05"}
    for shared in ("solutions_lib/maths/least_squares.py", "lessonkit/data/cars.csv"):
        assert {"04", "11"} <= affected_by(shared) < {unit[:2] for unit in UNITS}


def test_a_new_library_regrades(marked, monkeypatch):
    found = versions.distributions
    monkeypatch.setattr(
        versions, "distributions", lambda name: found(name=name.replace("numpy", "click"))
    )
    monkeypatch.setattr(versions, "engine_version", versions.engine_version.__wrapped__)
    assert standing(marked).final == 4
    assert "1 graded" in workbook(marked, "grade")


def test_a_new_engine_shows_a_change_to_a_returned_mark_first(marked, monkeypatch):
    workbook(marked, "feedback")
    submit(marked, "bo")
    workbook(marked, "grade")
    monkeypatch.setattr(versions, "engine_version", lambda: "stricter")
    monkeypatch.setattr(
        "grader.scheme.answers.Answer.judge", lambda part, _: part.verdict("wrong", "No.")
    )
    notebook = marked / "autograded/ada" / LAB / f"{LAB}.ipynb"
    shown = notebook.read_bytes()
    said = workbook(marked, "grade", "--apply", "-j1")
    assert "ada's mark would change from 2 to 0 (a)" in said, "it had not been shown yet"
    assert "bo's automatic marks changed from 2 to 0" in said
    for options in ([], ["--force"]):
        assert "ada's mark would change" in workbook(marked, "grade", "-j1", *options)
    assert (standing(marked).final, notebook.read_bytes()) == (4, shown)
    workbook(marked, "grade", "--apply", "-j1")
    assert standing(marked).final == 2


def test_queries_write_nothing(marked):
    workbook(marked, "due", LAB, "2020-01-01 10:00")
    hand_in(marked, "ada", b"2020-01-02 09:00:00 UTC", "timestamp.txt", LAB)
    workbook(marked, "grade")
    with (marked / "nbgrader_config.py").open("a") as file:
        file.write("c.Deadlines.percent_per_day = 50\n")
    before = (marked / "gradebook.db").read_bytes()
    assert "costs 2" in workbook(marked, "status")
    assert (marked / "gradebook.db").read_bytes() == before


@pytest.mark.parametrize("keeps_ids", [True, False])
def test_a_prompts_old_wording_is_not_taken_for_the_students_answer(root, keeps_ids):
    notebook = answered(root, why="")
    for cell in notebook["cells"] if not keeps_ids else ():
        del cell["id"]
    hand_in(root, "ada", notebook, f"{LAB}.ipynb", LAB)
    write_master(root, prompt="Give your reasons, in a sentence or two.")
    regrade(root)
    assert standing(root).final == 2


def test_work_that_follows_a_classmates_solutions_waits_for_a_person(marked):
    workbook(marked, "feedback", "--solutions", "--closed")
    for student in ("bo", "cy"):
        submit(marked, student, why="")
    hand_in(marked, "cy", b"2020-01-02 09:00:00 UTC", "timestamp.txt", LAB)
    for options in ([], ["--force"]):
        workbook(marked, "grade", *options)
        assert [standing(marked, each).final for each in ("ada", "bo", "cy")] == [4, None, 2]
