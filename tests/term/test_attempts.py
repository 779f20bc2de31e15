"""Which attempt counts and whose it is, in any order of collecting, and undoing that."""

import json
import shutil
import sqlite3
from contextlib import closing
from itertools import permutations

import pytest

from grader.collect import archives, attempt
from tests.courses import UNIT, standings_in, workbook
from tests.support import ROOT
from tests.term.files import (
    NOTEBOOK,
    canvas_roster,
    collect,
    enrol,
    kept,
    other_work,
    receipt,
    stored,
    submitted,
    work,
)

PAIR = canvas_roster(("One, Student", 1001, "sone", ""), ("Two, Student", 1002, "stwo", ""))
OTHER = "05_loocv_bookstore"


def version(number):
    return work("sone", two_lines_written=f"Version {number}.")


def blackboard(day, student="sone"):
    return f"HW_{student}_attempt_2027-03-0{day}-10-00-00_{NOTEBOOK}"


def state(course):
    """Everything that a collection may change."""
    stages = ("submitted", "attempts", "unmatched")
    paths = [path for stage in stages for path in (course / stage).rglob("*")]
    with closing(sqlite3.connect(course / "gradebook.db")) as database:
        rows = [
            sorted(database.execute(f"SELECT * FROM {t}")) for t in ("student", "workbook_alias")
        ]
    return {path: path.read_bytes() for path in paths if path.is_file()}, rows


@pytest.mark.parametrize(
    "name",
    [
        blackboard,
        lambda day: f"onestudent_1001_500{day}_{NOTEBOOK}",
        lambda day: f"sone/{NOTEBOOK}",
        lambda day: f"Student One_2001_assignsubmission_file/{NOTEBOOK}",
    ],
    ids=["blackboard", "canvas", "folder", "moodle"],
)
def test_the_order_of_collecting_does_not_matter(course, name):
    enrol(course, PAIR)
    for order in [*permutations((1, 2, 3)), (3, 2, 3)]:
        for day in order:
            collect(course, {name(day): version(day)}, day=day)
        assert submitted(course, "sone")[NOTEBOOK] == version(3)
        assert kept(course, "attempts") == [version(day) for day in sorted({*order} - {3})]
        assert not receipt(course, "sone").flags
        for stage in ("submitted", "attempts"):
            shutil.rmtree(course / stage)


def test_where_nothing_tells_which_is_later_a_person_decides(course):
    for day in (2, 1, 2):
        collect(course, {f"sone/{NOTEBOOK}": version(day)})
    assert submitted(course, "sone") == {NOTEBOOK: version(2)}
    assert kept(course, "attempts") == [version(1)]
    assert "no time tells" in receipt(course, "sone").flags[0]
    workbook(course, "collect", "04", course / "submitted/sone" / UNIT, "--student", "sone")
    collect(course, {f"sone/{NOTEBOOK}": version(1)})
    assert submitted(course, "sone") == {NOTEBOOK: version(2)}
    assert not receipt(course, "sone").flags


def test_another_assignments_download_changes_nothing(course):
    collect(course, {blackboard(1): version(1)})
    before, foreign = state(course), {blackboard(2): other_work(), blackboard(2, "x"): other_work()}
    assert "of another assignment, not of" in collect(course, foreign, fails=True)
    shutil.copytree(ROOT / "source" / OTHER, course / "source" / OTHER)
    assert f"notebooks of {OTHER}, not of {UNIT}" in collect(course, foreign, fails=True)
    assert "holds no notebook" in collect(course, {"sone/essay.pdf": b"%PDF"}, fails=True)
    assert state(course) == before


def test_a_unit_with_the_same_grade_ids_is_still_another_unit(course):
    twin = json.loads((course / "source" / UNIT / NOTEBOOK).read_text())
    for cell in twin["cells"]:
        cell["source"] = f"Another question, {cell['id']}."
    (course / "source/twin").mkdir()
    (course / "source/twin/twin.ipynb").write_text(json.dumps(twin))
    said = collect(course, {blackboard(1): json.dumps(twin)}, fails=True)
    assert "notebooks of twin" in said


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_one_students_wrong_notebook_displaces_nothing(course, order):
    for day in order:
        classmates = {blackboard(1, each): work(each) for each in ("a", "b")}
        collect(course, classmates | {blackboard(day): version(1) if day == 1 else other_work()})
    assert submitted(course, "sone")[NOTEBOOK] == version(1)
    assert kept(course, "attempts") == [other_work()]
    assert "no readable notebook of this unit" in receipt(course, "sone").flags[0]


def test_every_collection_can_be_undone(course):
    enrol(course, "id\nsone\nstwo\n")
    states = [state(course)]

    def step(*arguments, **files):
        collect(course, files) if files else workbook(course, "collect", "04", *arguments)
        states.append(state(course))

    step(**{blackboard(2): version(2), blackboard(2, "x"): work("x")})
    step(**{blackboard(1): version(1), blackboard(3): version(3)})
    collect(course, {blackboard(3): version(3)})
    step(**{blackboard(1, "stwo"): work("stwo")})
    collect(course, {f"twostudent_1002_5002_{NOTEBOOK}": version(4)}, fails=True)
    states.append(state(course))
    step(next((course / "unmatched" / UNIT).glob("two*")), "--student", "stwo")
    assert ("canvas", "1002", "stwo") in states.pop()[1][1]
    step(min((course / "attempts/sone" / UNIT).iterdir()), "--student", "sone")
    states.pop()
    workbook(course, "collect", "04", "--undo")
    while states:
        assert "undid the collection" in workbook(course, "collect", "04", "--undo")
        assert state(course) == states.pop()
    assert "no collection to undo" in workbook(course, "collect", "04", "--undo", fails=True)
    assert {version(n) for n in (1, 2, 3, 4)} <= {*stored(course / "collections").values()}


def test_undoing_takes_the_mark_back(course):
    collect(course, {blackboard(1): work("sone")})
    workbook(course, "grade")
    workbook(course, "export")
    assert "grades.csv is out of date" in workbook(course, "collect", "04", "--undo")
    assert standings_in(course)["sone"].status == "missing"
    collect(course, {blackboard(1): work("sone")})
    workbook(course, "grade")
    assert standings_in(course)["sone"].final == 23


@pytest.mark.parametrize("source", ["", NOTEBOOK])
def test_crediting_a_partner_moves_no_account(course, source):
    enrol(course, PAIR)
    collect(course, {f"onestudent_LATE_1001_5001_{NOTEBOOK}": version(1)})
    theirs = course / "submitted/sone" / UNIT
    (theirs / "submission_secret.txt").write_text("secret")
    workbook(course, "collect", "04", theirs / source, "--student", "stwo")
    collect(course, {f"onestudent_1001_5002_{NOTEBOOK}": version(2)})
    assert submitted(course, "sone") == {NOTEBOOK: version(2)}
    assert submitted(course, "stwo") == {NOTEBOOK: version(1)}
    copied = receipt(course, "stwo")
    assert (copied.lms_id, copied.return_prefix, copied.partners) == ("", "", ["sone"])
    assert "late" in copied.doubt


def test_a_repaired_file_keeps_the_attempts_time_and_other_files(course, tmp_path):
    download = {blackboard(5): b"{damaged", blackboard(5).replace(NOTEBOOK, "mine.py"): b"x = 1"}
    collect(course, download)
    (tmp_path / "fixed.ipynb").write_bytes(version(1))
    workbook(course, "collect", "04", tmp_path / "fixed.ipynb", "--student", "sone")
    assert "1 unchanged" in collect(course, download)
    assert submitted(course, "sone") == {
        NOTEBOOK: version(1),
        "mine.py": b"x = 1",
        "timestamp.txt": b"2027-03-05 10:00:00.000000 UTC",
    }
    assert kept(course, "attempts") == [b"{damaged"]
    assert receipt(course, "sone").return_prefix == "HW_sone_"


def test_a_notebook_taken_out_of_too_large_an_attempt_has_its_time(course, tmp_path, monkeypatch):
    monkeypatch.setattr(attempt, "ATTEMPT_LIMIT", archives.Size(files=5, megabytes=1))
    collect(course, {blackboard(1): version(1), blackboard(5): bytes(2 * archives.MB)}, fails=True)
    (tmp_path / "small.ipynb").write_bytes(version(2))
    workbook(course, "collect", "04", tmp_path / "small.ipynb", "--student", "sone")
    assert submitted(course, "sone")["timestamp.txt"].startswith(b"2027-03-05")
    assert not receipt(course, "sone").flags


def test_a_time_given_by_hand_outlasts_a_repair_and_a_download(course, tmp_path):
    collect(course, {blackboard(5): b"{damaged"})
    workbook(course, "accept", "04", "sone", "--handed-in", "2027-03-01 09:00")
    (tmp_path / "fixed.ipynb").write_bytes(version(1))
    workbook(course, "collect", "04", tmp_path / "fixed.ipynb", "--student", "sone")
    collect(course, {blackboard(5): b"{damaged"})
    assert submitted(course, "sone")["timestamp.txt"].startswith(b"2027-03-01 09:00")


def test_work_with_no_time_waits_if_it_may_be_late(course):
    download = {f"{each}/{NOTEBOOK}": work(each) for each in ("sone", "stwo")}
    workbook(course, "due", "04", "2199-03-01")
    assert "No time" not in collect(course, download)
    assert "No time is known for 2 students" in workbook(course, "due", "04", "2001-03-01")
    workbook(course, "extend", "04", "stwo", "2199-03-01")
    assert [bool(receipt(course, each).doubt) for each in ("sone", "stwo")] == [True, False]
    workbook(course, "collect", "04", course.parent / "download.zip", "--on-time")
    workbook(course, "due", "04", "2001-03-02")
    assert not receipt(course, "sone").doubt
    assert "--on-time" in collect(course, {f"sthree/{NOTEBOOK}": work("sthree")})
    assert "may be late" in receipt(course, "sthree").doubt


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("1 March 2027 1315", "2027-03-01 13:15"),
        ("01 March, 2027 1_15 PM", "2027-03-01 13:15"),
        ("Mar. 1, 2027 105 a.m.", "2027-03-01 01:05"),
        ("1 mars 2027 13 h 15", "2027-03-01 13:15"),
        ("1 de marzo de 2027 1315", "2027-03-01 13:15"),
        ("2027-03-01 2015", "2027-03-01 20:15"),
        ("13-03-2027 1315", "2027-03-13 13:15"),
        ("01-03-2027 1315", ""),
        ("1 March 2027", ""),
    ],
)
def test_brightspaces_dates_are_read_in_any_clear_form(course, text, time):
    enrol(course)
    collect(course, {f"3001-9001 - Student One - {text}/{NOTEBOOK}": b"1"})
    assert submitted(course, "sone").get("timestamp.txt", b"")[:16].decode() == time
    assert time or "may be late" in receipt(course, "sone").doubt


def test_brackets_in_a_course_or_a_unit_are_only_names(course, tmp_path):
    course = course.rename(tmp_path / "ML [2027]")
    (course / "source" / UNIT).rename(course / "source/lab [2]")
    enrol(course, PAIR)
    for day in (1, 2):
        folder = course / f"exchange/supervised-learning/inbound/sone+lab [2]+2027-03-0{day}+x"
        folder.mkdir(parents=True)
        (folder / NOTEBOOK).write_bytes(version(day))
        workbook(course, "collect", "lab [2]")
    assert kept(course, "attempts") == [version(1)]
    workbook(course, "collect", "lab [2]", "--undo")
    assert (kept(course, "submitted"), kept(course, "attempts")) == ([version(1)], [])
    assert "no final mark" in workbook(course, "export", "--to", "canvas")
