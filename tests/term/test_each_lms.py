"""From each LMS's roster and zip to the files that it takes back."""

from datetime import datetime

import pytest

from tests.courses import UNIT, WRITTEN, configure, mark_by_hand, workbook
from tests.term.files import NOTEBOOK, collect, enrol, kept, pages_in, submitted, upload, work

PAGE = f"{UNIT}.html"
DRAFT, STRANGERS = b"an earlier draft", b"a stranger's work"


@pytest.fixture
def course(course, monkeypatch):
    monkeypatch.setattr("grader.course.deadlines.now", lambda: datetime(2027, 4, 1))
    configure(course, 'c.Deadlines.time_zone = "America/New_York"')
    workbook(course, "due", "04", "2027-03-01 13:00")
    return course


def test_canvas(course):
    enrol(
        course,
        "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (7001),Current Score\n"
        ",,,,,Manual Posting,\n"
        "    Points Possible,,,,,10.00,(read only)\n"
        '"One, Student",1001,007,sone,A,,\n'
        '"One, Student",1002,008,sone2,A,,\n'
        '"Deux, Étudiante",1003,009,edeux,B,,\n'
        '"Four, Student",1004,010,sfour,B,EX,\n'
        '"Five, Student",1005,011,sfive,B,6,\n'
        '"Student, Test",1999,,,A,,\n',
        encoding="utf-8-sig",
    )
    first = {f"onestudent_1001_50001_{NOTEBOOK}": DRAFT}
    collect(course, first)
    said = collect(
        course,
        {
            f"onestudent_1001_50009_{UNIT}-1.ipynb": work("007"),
            f"onestudent_1002_50002_{NOTEBOOK}": work("sone2", **{WRITTEN: "Because."}),
            f"deuxétudiante_LATE_1003_50003_{NOTEBOOK}": work("edeux"),
            f"fourstudent_1004_50004_{NOTEBOOK}": work("sfour"),
            f"strangerstudent_1777_50007_{NOTEBOOK}": STRANGERS,
        },
    )
    assert "(canvas): 3 new, 1 updated." in said
    assert "1 earlier." in collect(course, first)
    assert (kept(course, "attempts"), kept(course, "unmatched")) == ([DRAFT], [STRANGERS])
    assert submitted(course, "sone") == {NOTEBOOK: work("007")}

    workbook(course, "grade")
    status = workbook(course, "status")
    assert "edeux needs a person: Canvas marks it late but gives no time." in status
    assert f"sone2 needs a person: {WRITTEN} waits for a hand mark." in status
    assert "Missing: sfive." in status
    assert "strangerstudent_1777" in status

    identity = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    assert "new column out of 25" in workbook(course, "export", "--to", "canvas")
    assert upload(course, "canvas")[:2] == [
        [*identity, UNIT],
        ["    Points Possible", "", "", "", "", "25"],
    ]
    said = workbook(course, "export", "04", "--to", "canvas", "--column", "homework 1")
    assert "(see `workbook status`): edeux, sone2." in said
    assert upload(course, "canvas") == [
        [*identity, "Homework 1 (7001)"],
        ["Four, Student", "1004", "010", "sfour", "B", "EX"],
        ["One, Student", "1001", "007", "sone", "A", "9.2"],
    ]

    mark_by_hand(course, "sone2", 2)
    workbook(course, "accept", "04", "edeux", "--handed-in", "2 March 2027 9:00")
    workbook(course, "grade")
    workbook(course, "export", "--to", "canvas")
    grades = {row[1]: row[-1] for row in upload(course, "canvas")[1:]}
    assert grades == {"1001": "9.2", "1002": "10", "1003": "8.2", "1004": "EX"}

    workbook(course, "feedback")
    pages = pages_in(course, "canvas")
    assert len(pages) == 4
    assert "<b>sone</b>" in pages[f"onestudent_1001_50009_{UNIT}-1.ipynb"]
    assert "Late penalty: 2.5" in pages[f"deuxétudiante_LATE_1003_50003_{NOTEBOOK}"]


def worksheet(first_participant, time_of_one):
    people = [
        f'Student One,one@example.edu,"{time_of_one}"',
        'Student One,other@example.edu,"Wednesday, 3 March 2027, 9:05 AM"',
        '"Étudiante Deux, Jr",deux@example.edu,"Monday, 1 March 2027, 1:10 PM"',
    ]
    return (
        "Identifier,Full name,Email address,Last modified (submission),Grade,Maximum Grade,"
        "Last modified (grade),Feedback comments\n"
    ) + "".join(
        f'Participant {number},{person},,"100,00",-,Keep this\n'
        for number, person in enumerate(people, first_participant)
    )


def test_moodle(course):
    enrol(course, worksheet(2001, "Sunday, 28 February 2027, 8:00 PM"))
    one = "Student One_2001_assignsubmission_file/"
    other = "Student One_2002_assignsubmission_file_/"
    deux = "Étudiante Deux, Jr_2003_assignsubmission_file_"
    collect(course, {one + NOTEBOOK: DRAFT})
    download = {
        one + NOTEBOOK: work("one"),
        other + NOTEBOOK: work("other@example.edu"),
        deux + NOTEBOOK: work("deux"),
        f"Student Stranger_2077_assignsubmission_file/{NOTEBOOK}": STRANGERS,
    }
    for _ in range(2):
        collect(course, download)
        assert "timestamp.txt" not in submitted(course, "one@example.edu"), "the sheet is stale"
    enrol(course, worksheet(2001, "Monday, 1 March 2027, 1:20 PM"))
    assert "0 new" in enrol(course, worksheet(3001, "-")), "the next assignment's worksheet"
    collect(course, download)
    assert (kept(course, "attempts"), kept(course, "unmatched")) == ([DRAFT], [STRANGERS])

    workbook(course, "grade")
    workbook(course, "export", "--to", "moodle")
    header, *rows = upload(course, "moodle")
    assert header == [
        "Identifier", "Full name", "Email address", "Maximum Grade", "Last modified (grade)",
        "Grade",
    ]  # fmt: skip
    assert [(row[0], row[-2], row[-1]) for row in rows] == [
        ("Participant 2003", "-", "92"),
        ("Participant 2001", "-", "82"),
        ("Participant 2002", "-", "72"),
    ]
    workbook(course, "feedback")
    pages = pages_in(course, "moodle")
    assert pages.keys() == {one + PAGE, other + PAGE, deux + PAGE}
    assert "<b>other@example.edu</b>" in pages[other + PAGE]


def test_blackboard(course):
    column = "Week_4 [Total Pts: 25 Score] |7001"
    lines = [
        ["Last Name", "First Name", "Username", "Student ID", "Quiz [Total Pts: 5] |7000", column],
        ["One", "Student", "one", "007", "5", "Needs Grading"],
        ["One", "Student", "s_one", "008", "4", "Needs Grading"],
        ["Deux, Jr", "Étudiante", "edeux", "009", "", ""],
    ]
    text = "".join("\t".join(f'"{cell}"' for cell in line) + "\r\n" for line in lines)
    enrol(course, text, encoding="utf-16")
    collect(
        course,
        {
            f"Week_4_one_attempt_2027-02-27-09-00-00_{NOTEBOOK}": DRAFT,
            f"Week_4_one_attempt_2027-03-01-12-59-00_{NOTEBOOK}": work("one"),
            "Week_4_one_attempt_2027-03-01-12-59-00.txt": "Name: Student One (one)",
            f"Week_4_s_one_attempt_2027-03-01-13-16-00_{NOTEBOOK}": work("008"),
            f"Week_4_edeux_attempt_2027-03-01-10-00-00_{NOTEBOOK}": b"<html>",
            f"Week_4_x_one_attempt_2027-03-01-10-00-00_{NOTEBOOK}": STRANGERS,
        },
    )
    assert (kept(course, "attempts"), kept(course, "unmatched")) == ([DRAFT], [STRANGERS])
    workbook(course, "grade")
    assert f"edeux is unreadable: {NOTEBOOK} is a web page" in workbook(course, "status")
    workbook(course, "export", "--to", "blackboard")
    header, one, other = upload(course, "blackboard")
    assert (header[4], header[7]) == (column, "Feedback to Learner")
    assert one[:5] == ["One", "Student", "one", "007", "23"]
    assert other[2:5] == ["s_one", "008", "20.5"]
    assert "Late penalty: 2.5." in other[7]
    workbook(course, "feedback")
    assert "no mark" in pages_in(course, "blackboard")[f"Week_4_edeux_{PAGE}"]


def test_brightspace(course):
    column = "Least squares by hand Points Grade <Numeric MaxPoints:25 Weight:10>"
    enrol(
        course,
        f"OrgDefinedId,Username,Last Name,First Name,{column},End-of-Line Indicator\n"
        "#007,#sone,One,Student,,#\n"
        "#008,#sone2,One,Student,,#\n"
        '#009,#edeux,"Deux, Jr",Étudiante,,#\n',
    )
    one = "3001-9001 - Student One - Mar 1, 2027 1259 PM"
    other = "3002-9001 - sone2 Student One - March 1, 2027 105 AM"
    deux = "3003-9001 - Étudiante Deux, Jr - Mar 1, 2027 120 PM"
    download = {
        f"{one}/{NOTEBOOK}": work("sone"),
        f"{other} - {NOTEBOOK}": work("sone2"),
        f"{deux}/{NOTEBOOK}": work("edeux"),
        f"3003-9001 - Étudiante Deux, Jr - Feb 28, 2027 1100 PM/{NOTEBOOK}": DRAFT,
        f"3077-9001 - Student Stranger - Mar 1, 2027 900 AM/{NOTEBOOK}": STRANGERS,
        "index.html": "",
    }
    assert "it could be sone or sone2" in collect(course, download)
    (undecided,) = (course / "unmatched" / UNIT).glob("3001*")
    workbook(course, "collect", "04", undecided, "--student", "SOne")
    assert "3 unchanged" in collect(course, download)
    assert (kept(course, "attempts"), kept(course, "unmatched")) == ([DRAFT], [STRANGERS])
    assert submitted(course, "sone2")["timestamp.txt"] == b"2027-03-01 06:05:00.000000 UTC"

    workbook(course, "grade")
    workbook(course, "export", "--to", "brightspace")
    assert upload(course, "brightspace") == [
        ["OrgDefinedId", "Username", column, "End-of-Line Indicator"],
        ["#009", "#edeux", "20.5", "#"],
        ["#007", "#sone", "23", "#"],
        ["#008", "#sone2", "23", "#"],
    ]
    workbook(course, "feedback")
    assert pages_in(course, "brightspace").keys() == {f"{n}/{PAGE}" for n in (one, other, deux)}
