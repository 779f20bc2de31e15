"""Groups, excused and withdrawn students, slip days and cancelled questions."""

import json
import re
from datetime import datetime

import pytest

from grader.course.course import Course
from grader.gradebook.database import connect
from grader.gradebook.queue import count_waiting
from grader.gradebook.tables import QuestionKey
from tests.courses import UNIT, configure, hand_in, standings_in, workbook
from tests.marks.small_unit import LAB, answered, hand_mark, standing, submit, write_master
from tests.term.files import enrol, rows_in, work, zipped

pytestmark = pytest.mark.usefixtures("quick")
CLASS = "id\nada\nbo\ncy\n"


def canvas(root, **grades):
    rows = [f"{s},{n},{s},A,{grades.get(s, '')}" for n, s in enumerate(["ada", "bo", "cy"], 1)]
    header = f"Student,ID,SIS Login ID,Section,{LAB} (7)"
    return enrol(root, "\n".join([header, "    Points Possible,,,,100", *rows]))


def uploaded(root):
    workbook(root, "export", LAB, "--to", "canvas")
    return {row[2]: row[-1] for row in rows_in(root / f"exports/{LAB}-canvas.csv")[1:]}


def submit_at(root, student, day, unit=LAB, why="", **answers):
    path = submit(root, student, unit, why=why, **answers)
    path.with_name("timestamp.txt").write_text(f"2020-03-{day:02} 11:00:00 UTC")


def collect(root, files, fails=False):
    (root.parent / "download.zip").write_bytes(zipped(files))
    return workbook(root, "collect", LAB, root.parent / "download.zip", fails=fails)


def finals(root, unit=LAB):
    return [each.final for each in standings_in(root, unit).values()]


def page(root, student, unit=LAB):
    html = (root / "feedback" / student / unit / f"{unit}.html").read_text()
    return " ".join(re.sub("<[^>]*>", "", html).split())


def waiting(root):
    with connect(Course.open(root)) as database:
        return count_waiting(database, QuestionKey(LAB, LAB, "why"))


def test_one_canvas_submission_is_marked_once_for_a_pair(root):
    canvas(root)
    workbook(root, "group", "ada", "bo")
    collect(root, {"team1_2_50_a.ipynb": json.dumps(answered(root))})
    workbook(root, "grade")
    assert (finals(root), waiting(root)) == ([None] * 3, 1)
    hand_mark(root, 1, student="bo")
    assert uploaded(root) == {"ada": "75", "bo": "75"}
    assert "Missing: cy." in workbook(root, "status")
    workbook(root, "feedback", "--student", "ada")
    assert "your work with bo. 3 of 4" in page(root, "ada")
    assert f"collected: {LAB}" in workbook(root, "group", "--leave", "ada")
    assert finals(root) == [3, 3, None], "leaving changes only the units to come"
    said = workbook(root, "group", "--leave", "ada", "--unit", LAB)
    assert "Now missing" in said and "out of date" in said
    assert finals(root) == [None, 3, None]
    workbook(root, "group", "ada", "bo", "cy", "--unit", LAB)
    workbook(root, "withdraw", "bo")
    assert uploaded(root) == {"ada": "75", "cy": "75"}


def test_each_member_has_their_own_deadline_and_other_work_waits_for_a_person(root):
    enrol(root, CLASS)
    workbook(root, "due", LAB, "2020-03-02 12:00")
    workbook(root, "group", "ada", "bo")
    workbook(root, "extend", LAB, "bo", "--days", 2)
    submit_at(root, "ada", 3)
    submit_at(root, "bo", 9)
    workbook(root, "grade")
    assert finals(root) == [1.6, 2, None], "a later copy of the same answers is not late"
    submit_at(root, "bo", 4, why="Ours.")
    assert finals(root) == [None] * 3
    workbook(root, "grade")
    hand_mark(root, 2, student="bo")
    assert standing(root).reasons == ["ada handed in other work for the group, and bo's counts"]
    workbook(root, "accept", LAB, "ada")
    assert finals(root) == [3.2, 4, None]
    hand_in(root, "ada", b"not a notebook", f"{LAB}.ipynb", LAB)
    workbook(root, "grade")
    assert standing(root, "bo").reasons == ["what ada handed in is unreadable"]


def test_a_hand_mark_on_any_copy_counts_and_two_that_differ_wait(root):
    enrol(root, CLASS)
    workbook(root, "group", "ada", "bo")
    for student in ("ada", "bo"):
        submit(root, student)
    workbook(root, "grade")
    hand_mark(root, 1, student="bo")
    assert finals(root) == [3, 3, None]
    hand_mark(root, 2, student="ada")
    assert finals(root) == [None] * 3


@pytest.mark.parametrize(
    "name",
    [
        "HW_Team 1_attempt_2020-03-01-10-00-00_a.ipynb",
        "5-9 - Team 1 - B O - Mar 1, 2020 115 PM/a.ipynb",
    ],
)
def test_groups_come_from_a_file_and_work_may_have_their_name(root, name):
    enrol(root, CLASS)
    path = root.parent / "groups.csv"
    for text, cause in (("id\nada", "no column"), ("id,team\nzed,1", "line 2 fits no student")):
        path.write_text(text)
        assert cause in workbook(root, "group", "--file", path, fails=True)
    path.write_text("name,login_id,group_name\nA,ADA,Team 1\nB,bo,team 1\nC,cy,\n")
    workbook(root, "group", "--file", path)
    assert "Team 1: ada, bo" in workbook(root, "group")
    collect(root, {name: json.dumps(answered(root, why=""))})
    workbook(root, "grade")
    assert finals(root) == [2, 2, None]


@pytest.mark.sweep
def test_a_partners_id_is_accepted_only_while_they_are_a_partner(course):
    enrol(course, CLASS)
    hand_in(course, "ada", work("bo"))
    for options, marks, named in (([], [23, 23], 0), (["--leave"], [None, None], 1)) * 2:
        workbook(course, "group", "ada", "bo", "--unit", UNIT, *options)
        workbook(course, "grade")
        assert finals(course, UNIT)[:2] == marks
        assert f"{named} notebook" in workbook(course, "report")


def test_an_exemption_goes_both_ways_and_can_be_taken_back(root):
    assert "as in the LMS: cy" in canvas(root, cy="EX")
    submit(root, "ada", why="")
    submit(root, "bo")
    workbook(root, "grade")
    workbook(root, "export")
    assert "out of date" in workbook(root, "excuse", LAB, "bo")
    assert "1 graded, 2 excused" in workbook(root, "status") and not waiting(root)
    assert uploaded(root) == {"ada": "50", "bo": "EX", "cy": "EX"}
    assert "No final mark" not in workbook(root, "feedback")
    assert "You are excused" in page(root, "bo") and "2 / 2" in page(root, "bo")
    workbook(root, "export")
    assert rows_in(root / "exports/grades.csv")[2][4:] == ["", "", "excused", "0"]
    workbook(root, "excuse", LAB, "bo", "--undo")
    hand_mark(root, 2, student="bo")
    canvas(root, ada="50", bo="EX")
    assert uploaded(root) == {"ada": "50", "bo": "100"}
    assert standing(root, "cy").status == "missing"
    canvas(root, ada="50", bo="100")
    workbook(root, "excuse", LAB, "ada")
    workbook(root, "excuse", LAB, "ada", "--undo")
    canvas(root, ada="EX", bo="EX")
    assert finals(root) == [None] * 3, "a later exemption in Canvas counts"


def test_a_withdrawn_student_leaves_lists_and_exports_and_keeps_their_marks(root):
    enrol(root, CLASS)
    submit(root, "ada", why="")
    submit(root, "bo")
    workbook(root, "grade")
    workbook(root, "withdraw", "bo", "cy")
    enrol(root, CLASS)
    assert workbook(root, "status") == f"{LAB}: 1 graded.\n" and not waiting(root)
    workbook(root, "export")
    assert [row[0] for row in rows_in(root / "exports/grades.csv")] == ["id", "ada"]
    assert "out of date" in workbook(root, "withdraw", "bo", "--undo")
    assert (standing(root, "bo").so_far, waiting(root)) == (2, 1)


def test_slip_days_are_spent_in_the_order_of_due_dates(root, monkeypatch):
    configure(root, "c.Deadlines.slip_days = 3")
    write_master(root, unit="warm_up")
    workbook(root, "release", "warm_up")
    workbook(root, "due", "warm_up", "2020-03-02 12:00")
    workbook(root, "due", LAB, "2020-03-09 12:00")
    submit_at(root, "ada", 11)
    submit_at(root, "bo", 9)
    workbook(root, "grade")
    assert finals(root) == [None, 2] and "spent on warm_up" in standing(root).reasons[0]
    submit_at(root, "ada", 4, "warm_up")
    assert finals(root) == [1.6, 2]
    workbook(root, "grade")
    monkeypatch.setattr("grader.course.deadlines.now", lambda: datetime(2020, 3, 11, 12))
    workbook(root, "feedback")
    assert "used 2 slip days. After it, you have 1 of 3 left" in page(root, "ada", "warm_up")
    assert "used 1 slip day. After it, you have 0 of 3 left" in page(root, "ada")
    assert "until Thu 2020-03-12 12:00 UTC, so your mark comes after" in page(root, "bo")
    workbook(root, "export", LAB)
    assert "out of date" in workbook(root, "extend", "warm_up", "ada", "--days", 1)
    assert finals(root) == [2, 2]
    workbook(root, "extend", "warm_up", "ada", "--clear")
    workbook(root, "excuse", "warm_up", "ada")
    assert finals(root) == [2, 2]


def test_a_question_is_cancelled_or_given_to_all_and_no_mark_is_lost(root):
    canvas(root)
    workbook(root, "due", LAB, "2020-03-02 12:00")
    submit_at(root, "ada", 3, why="Mine.")
    submit_at(root, "bo", 1, why="Later.")
    workbook(root, "grade")
    hand_mark(root, 0)
    assert uploaded(root) == {"ada": "40"}
    assert "out of date" in workbook(root, "cancel", LAB, "2")
    assert uploaded(root) == {"ada": "90", "bo": "100"} and not waiting(root)
    workbook(root, "feedback")
    assert "1.8 of 2" in page(root, "ada") and "cancelled" in page(root, "ada")
    workbook(root, "report")
    assert "<b>1.8</b> of 2" in (root / "exports/report.html").read_text()
    assert "no points" in workbook(root, "cancel", LAB, "a", fails=True)
    assert "not 9: a, why" in workbook(root, "cancel", LAB, "9", fails=True)
    workbook(root, "cancel", LAB, "why", "--full-marks")
    assert finals(root) == [3.6, 4, None]
    workbook(root, "cancel", LAB, "Q2", "--undo")
    assert (finals(root), waiting(root)) == ([1.6, None, None], 1)
    assert "2 unchanged" in workbook(root, "grade")
