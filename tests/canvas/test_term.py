"""A term of simulated students. The unit is out of 4, and its assignment in Canvas out of 8."""

import json
import zipfile
from datetime import datetime
from itertools import cycle

import pytest

from grader.course.course import Course
from grader.errors import WorkbookError
from grader.operations.canvas import canvas_units, collect_from_canvas, post_grades, send_feedback
from tests.canvas.stand_in import BROKEN, TEACHER, THROTTLED, UNAUTHORISED
from tests.courses import configure, workbook
from tests.marks.small_unit import LAB, answered, hand_mark, standing, write_master

DAY_LATE, FUTURE = "2020-03-02T12:00:00Z", "2100-03-01T17:00:00Z"


def run(root, command, *options, **more):
    yes = ["--yes"] * (command in ("post", "feedback"))
    return workbook(root, "canvas", command, LAB, *yes, *options, **more)


def mark(root, students):
    run(root, "collect")
    workbook(root, "grade", "--jobs", 1)
    for student in students.split():
        hand_mark(root, 2, student=student)


def marked_class(root, canvas, students):
    for student in students.split():
        canvas.enrol(student)
        canvas.submit(student, answered(root))
    mark(root, students)


def test_a_term(root, canvas, waits):
    names = [
        "plain",
        "twice",
        "late",
        "extended",
        "excused",
        "typed",
        "zeroed",
        "one",
        "two",
        "missing",
        "test",
    ]
    for name in names:
        canvas.enrol(name)
    students = canvas.students
    students["test"].is_enrolled = False
    students["extended"].due = "2020-03-05T17:00:00Z"
    canvas.late_percent_per_day = 50
    canvas.assignment |= {"group_category_id": 1, "grade_group_students_individually": True}
    canvas.submit("twice", answered(root, a="a = 5"), "2020-02-28T09:00:00Z")
    for name in ("plain", "twice", "excused", "typed", "test"):
        canvas.submit(name, answered(root))
    for name in ("late", "extended", "zeroed"):
        canvas.submit(name, answered(root), DAY_LATE)
    canvas.submit("one two", answered(root, a="a = 5", why="Ours."))
    students["excused"].excused, students["zeroed"].entered = True, 0.0
    canvas.type_grade("typed", 5.0)
    throttling = cycle([None, None, THROTTLED[403], None, THROTTLED[429]])
    canvas.before = lambda request: next(throttling) if "/api/" in request.path else None

    assert "10 students, 10 new" in workbook(root, "canvas", "roster")
    mark(root, "plain twice late extended typed zeroed two")
    assert standing(root, "late").handed_in == datetime(2020, 3, 2, 12)
    assert standing(root, "one").partners == ["two"]
    assert len(list((root / "attempts" / "twice" / LAB).iterdir())) == 1
    # The group's file came once, and the Test Student's not at all.
    assert len(canvas.seen("GET", "store")) == 9
    assert "no new work" in run(root, "collect")
    assert len(canvas.seen("GET", "store")) == 9

    workbook(root, "excuse", LAB, "missing")
    shown = run(root, "post")
    assert "late: no grade → 7.2" in shown and "typed (5 there, 8 here)" in shown
    scores = dict(zip(names, [8, 8, 7.2, 8, "EX", 5, 7.2, 4, 4, "EX", None], strict=True))
    assert canvas.scores() == scores
    run(root, "feedback")
    assert [len(canvas.pages(name)) for name in names] == [1] * 9 + [0, 0]
    page = (root / "feedback" / "twice" / LAB / "lab.html").read_bytes()
    assert canvas.pages("twice") == [("lab-feedback.html", page)]
    assert students["twice"].comments[0]["attempt"] == "2"
    assert {1, 3} <= set(waits)

    writes = len(canvas.seen("PUT"))
    assert "0 grades" in run(root, "post") and "0 comments" in run(root, "feedback")
    assert len(canvas.seen("PUT")) == writes

    # A regrade replaces our own grade, but not an old one of ours that a person has typed back.
    hand_mark(root, 1, student="plain")
    run(root, "post")
    run(root, "feedback")
    assert canvas.scores() == scores | {"plain": 6} and len(canvas.pages("plain")) == 2
    canvas.type_grade("plain", 8.0)
    workbook(root, "excuse", LAB, "excused", "--undo")
    run(root, "post")
    assert canvas.scores() == scores
    run(root, "post", "--overwrite")
    assert canvas.scores() == scores | {"plain": 6, "typed": 8}


@pytest.mark.parametrize("moment", ["before", "after"])
def test_a_failure_halfway_repeats_nothing(root, canvas, moment):
    """The write fails either before Canvas makes it or after, and the client cannot tell which."""
    marked_class(root, canvas, "ada bo cy")
    second = f"/submissions/{canvas.students['bo'].id}"

    def fail(request):
        return BROKEN if request.method == "PUT" and request.path.endswith(second) else None

    setattr(canvas, moment, fail)
    assert "Posted 1 of 3 grades" in run(root, "post", fails=True)
    assert "Posted 1 of 3 comments" in run(root, "feedback", fails=True)
    setattr(canvas, moment, lambda request: None)
    run(root, "feedback")
    assert [len(each.comments) for each in canvas.students.values()] == [1, 1, 1]
    hand_mark(root, 1, student="bo")
    run(root, "post")
    assert canvas.scores() == {"ada": 8, "bo": 6, "cy": 8}


def test_an_expired_token_and_a_refused_student(root, canvas, monkeypatch):
    marked_class(root, canvas, "ada bo cy")
    canvas.after = lambda r: setattr(canvas, "token", "new") if r.method == "PUT" else None
    assert "may have expired" in run(root, "post", fails=True)
    assert canvas.scores() == {"ada": 8, "bo": None, "cy": None}
    assert "may have expired" in run(root, "collect", fails=True)
    monkeypatch.setenv("CANVAS_TOKEN", "new")
    refused = f"/{canvas.students['bo'].id}"
    canvas.before = lambda request: UNAUTHORISED if request.path.endswith(refused) else None
    assert "Not posted for bo" in run(root, "post", fails=True)
    assert canvas.scores() == {"ada": 8, "bo": None, "cy": 8}


def test_an_empty_class(root, canvas):
    assert "no students yet" in workbook(root, "canvas", "roster")
    assert "no new work" in run(root, "collect")
    assert "0 grades" in run(root, "post") and "0 comments" in run(root, "feedback")
    assert not canvas.seen("PUT")


def test_only_what_was_shown_and_agreed_is_posted(root, canvas):
    marked_class(root, canvas, "ada bo cy di")
    for command in ("post", "feedback"):
        assert "Post these to Canvas?" in workbook(root, "canvas", command, LAB, fails=True)
    assert list(post_grades(Course.open(root), LAB, ask=lambda: False))[-1] == "Nothing was posted."
    assert not canvas.seen("PUT") and not (root / "feedback" / "ada").exists()

    def think():
        hand_mark(root, 0, student="bo")
        canvas.submit("cy", answered(root, why="Better."))
        # This grade is typed once the posting has begun.
        canvas.after = lambda r: canvas.type_grade("di", 3.0) if r.method == "PUT" else None
        return True

    with pytest.raises(WorkbookError, match="Not posted for di"):
        list(post_grades(Course.open(root), LAB, ask=think))
    assert canvas.scores() == {"ada": 8, "bo": None, "cy": None, "di": 3}
    assert "with new work (run `workbook canvas collect`): cy" in run(root, "post")


def test_early_feedback_goes_once_for_each_attempt_and_no_grade_does(root, canvas):
    student = canvas.enrol("ada", FUTURE)
    assert canvas_units(Course.open(root)) == [LAB]
    for answer in ("a = 5", "a = 1"):
        canvas.submit(
            "ada", answered(root, a=answer), f"2020-03-0{len(student.attempts) + 1}T12:00:00Z"
        )
        mark(root, "ada")
        assert list(send_feedback(Course.open(root), LAB, quiet=True))
        for operation in (collect_from_canvas, send_feedback):
            assert not list(operation(Course.open(root), LAB, quiet=True))
    assert [each["attempt"] for each in student.comments] == ["1", "2"]
    assert "as they can still hand in: ada" in run(root, "post")
    write_master(root, prompt="Say why, please.")
    workbook(root, "grade", "--jobs", 1)
    run(root, "feedback")
    assert canvas.score("ada") is None and len(student.comments) == 2


def test_with_no_penalty_here_canvas_takes_its_own(root, canvas):
    configure(root, "c.Deadlines.percent_per_day = 0")
    canvas.late_percent_per_day = 25
    canvas.enrol("ada")
    canvas.submit("ada", answered(root), DAY_LATE)
    mark(root, "ada")
    run(root, "post")
    assert canvas.score("ada") == 6 and "0 grades" in run(root, "post")


def test_a_student_with_no_due_date_in_canvas_waits_for_a_person(root, canvas):
    canvas.enrol("ada")
    canvas.enrol("bo", due=None)
    canvas.submit("bo", answered(root), DAY_LATE)
    mark(root, "bo")
    assert standing(root, "bo").final is None


def test_the_file_routes_work_beside_the_api(root, canvas, tmp_path):
    canvas.enrol("bo")
    ada = canvas.enrol("ada", "2020-03-05T17:00:00Z")
    canvas.submit("ada", answered(root), DAY_LATE)
    mark(root, "ada")
    file = ada.attempts[0]["attachments"][0]["id"]
    with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as download:
        download.writestr(f"ada_{ada.id}_{file}_my lab.ipynb", json.dumps(answered(root)))
    assert "1 unchanged" in workbook(root, "collect", LAB, tmp_path / "submissions.zip")
    assert standing(root).final == 4
    workbook(root, "feedback")
    with zipfile.ZipFile(root / "exports" / "lab-canvas-feedback.zip") as pack:
        assert pack.namelist() == [f"student_{ada.id}_{file}_my lab.ipynb"]
    workbook(root, "collect", LAB, "--undo")
    assert "1 new" in run(root, "collect")


def test_an_assignment_is_named_once_and_another_is_refused(root, canvas):
    canvas.assignment["name"] = "Homework 1"
    assert "“Homework 1” (31)" in run(root, "collect", fails=True)
    assert canvas_units(Course.open(root)) == []
    run(root, "assignment", "homework", "1")
    canvas.assignment["name"] = "Renamed"
    for name in ("ada", "bo", "cy"):
        canvas.enrol(name)
        canvas.submit(name, {"cells": [{"cell_type": "code", "source": "other = 1"}]})
    assert "nothing was collected" in run(root, "collect", fails=True)
    assert not list(root.glob("submitted/*/"))


def test_a_grade_that_would_spread_to_a_group_is_refused(root, canvas):
    marked_class(root, canvas, "ada")
    canvas.assignment["group_category_id"] = 1
    assert "Each Student Individually" in run(root, "post", fails=True)
    assert canvas.students["ada"].grader != TEACHER
