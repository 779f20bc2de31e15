"""An export keeps what was typed in the LMS, and says when it has gone out of date."""

import shutil

import pytest

from grader.course.course import Course
from grader.gradebook.database import connect
from grader.gradebook.exports import returned, stale_exports
from tests.courses import UNIT, WRITTEN, mark_by_hand, workbook
from tests.term.files import NOTEBOOK, canvas_roster, collect, enrol, submitted, upload, work

FILE = f"{UNIT}-canvas.csv"
pytestmark = pytest.mark.xdist_group("exports")


def roster(one="", two="", logins=("sone", "stwo")):
    return canvas_roster(("One, A", 1001, logins[0], one), ("Two, B", 1002, logins[1], two))


@pytest.fixture(scope="module")
def graded(released_course, tmp_path_factory):
    course = shutil.copytree(released_course, tmp_path_factory.mktemp("exports") / "course")
    enrol(course, roster())
    written = work("stwo", **{WRITTEN: "Because."})
    collect(course, {f"one_1001_51_{NOTEBOOK}": work("sone"), f"two_1002_52_{NOTEBOOK}": written})
    workbook(course, "grade")
    mark_by_hand(course, "stwo", 2)
    return course


@pytest.fixture
def course(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "course")


def exported(course, *options):
    said = workbook(course, "export", "--to", "canvas", *options)
    return {row[1]: row[-1] for row in upload(course, "canvas")[1:]}, said


def ask(course, query, *arguments):
    with connect(opened := Course.open(course)) as database:
        return query(database, *arguments) if arguments else query(opened, database)


def test_a_grade_that_was_typed_in_the_lms_is_kept(course):
    assert exported(course)[0] == {"1001": "23", "1002": "25"}
    assert f"{FILE} is out of date" in enrol(course, roster("24.00", "25.00"))
    for score in (1, 0.5):
        mark_by_hand(course, "stwo", score)
        grades, said = exported(course)
        assert grades == {"1002": f"{23 + score:g}"}, "our own earlier grade is replaced"
        assert "(--overwrite replaces it): sone (24.00 there, 23 here)." in said
    assert exported(course, "--overwrite")[0]["1001"] == "23"
    assert exported(course)[0]["1001"] == "23"


def test_only_what_went_out_counts_as_returned(course):
    enrol(course, roster("B+"))
    exported(course)
    assert ask(course, returned, UNIT) == {"stwo": 25}


def test_files_go_out_of_date_visibly(course):
    exported(course)
    workbook(course, "export")
    workbook(course, "feedback")
    names = [FILE, f"{UNIT}-canvas-feedback.zip", "grades.csv"]
    assert "out of date" not in enrol(course, roster())
    assert ask(course, stale_exports) == []

    mark_by_hand(course, "stwo", 1)
    assert {path.name for path in ask(course, stale_exports)} == {*names}
    assert {path.name for path in (course / "exports").iterdir()} == {*names}, "it only asks"
    exported(course)
    assert {path.name for path in (course / "exports").iterdir()} == {
        FILE,
        *(f"{name}.out-of-date" for name in names[1:]),
    }
    workbook(course, "export")
    workbook(course, "feedback")
    assert {path.name for path in (course / "exports").iterdir()} == {*names}


def test_an_export_with_no_record_is_not_trusted(course):
    (course / "exports").mkdir(exist_ok=True)
    for name in (FILE, "notes.csv"):
        (course / "exports" / name).write_text("old")
    assert [path.name for path in ask(course, stale_exports)] == [FILE]


def test_marks_follow_canvass_id_when_logins_are_exchanged(course):
    for _ in range(2):
        assert "marks stay theirs" in enrol(course, roster(logins=("stwo", "sone")))
    assert exported(course)[0] == {"1001": "23", "1002": "25"}
    collect(course, {f"one_1001_53_{NOTEBOOK}": work("stwo")})
    assert submitted(course, "sone") == {NOTEBOOK: work("stwo")}
    assert "it could be sone or stwo" in collect(course, {"sone/a.ipynb": b""}, fails=True)


def test_a_partners_grade_goes_to_their_own_row(course):
    workbook(course, "collect", "04", course / "submitted/sone" / UNIT, "--student", "stwo")
    workbook(course, "grade")
    workbook(course, "accept", "04", "stwo", "--hand-marks")
    assert exported(course)[0] == {"1001": "23", "1002": "25"}
