"""A class that uses both nbgrader's exchange and an LMS, and nbgrader's own export."""

import re
from contextlib import chdir

from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeFactory

from grader.course.course import Course
from tests.courses import UNIT, configure, program, workbook
from tests.term.files import CLASS, NOTEBOOK, collect, enrol, kept, pages_in, rows_in, work


def exchange(course, action, student="*"):
    """What `nbgrader submit` and its like do, without starting a process for each."""
    config, home = Course.open(course).config, course.parent / f"home-{student.strip('*')}"
    home.mkdir(exist_ok=True)
    config.Exchange.cache = str(home / "cache")
    directory = CourseDirectory(config=config, assignment_id=UNIT, student_id=student)
    step = getattr(ExchangeFactory(config=config), action)
    with chdir(home):
        step(coursedir=directory, authenticator=Authenticator(), config=config).start()
    return home / UNIT


def test_both_routes_in_one_class(course):
    enrol(course, CLASS + 'sthree,"Three, =Student"\nsfour,\n')
    assert "release_assignment" in workbook(course, "collect", "04", fails=True)
    exchange(course, "ReleaseAssignment")
    for student, contents in {"SOne": [b"draft", work("sone")], "sthree": [b""]}.items():
        folder = exchange(course, "FetchAssignment", student)
        for content in contents:
            (folder / NOTEBOOK).write_bytes(content)
            exchange(course, "Submit", student)
    assert "(exchange): 2 new." in workbook(course, "collect", "04")
    assert b"draft" in kept(course, "attempts")
    collect(course, {f"HW_edeux_attempt_2027-03-01-10-00-00_{NOTEBOOK}": work("sone")})
    workbook(course, "grade")

    workbook(course, "feedback", "--hold")
    assert not list(course.glob("exchange/*/feedback/*"))
    assert "exchange to 2 students" in workbook(course, "feedback")
    for student, words in {"SOne": "23 of 25", "sthree": "is empty"}.items():
        pages = sorted(exchange(course, "FetchFeedback", student).glob("feedback/*/*.html"))
        # The Assignments tab links to feedback only if the lesson has a page too.
        assert [page.stem for page in pages] == [UNIT, "lesson"]
        assert [words in page.read_text() for page in pages] == [True, False]
        assert f'href="{UNIT}.html"' in pages[1].read_text()
    assert list(pages_in(course, "blackboard")) == [f"HW_edeux_{UNIT}.html"]

    program(course, "nbgrader", "export")
    header, *rows = rows_in(course / "grades.csv")
    assert header[3:] == [
        "student_id", "last_name", "first_name", "email", "raw_score", "late_submission_penalty",
        "score", "max_score",
    ]  # fmt: skip
    assert [[row[3], row[5], *row[7:]] for row in rows] == [
        ["edeux", "Étudiante", "", "", "", "25.0"],
        ["sfour", "", "", "", "", "25.0"],
        ["sone", "Student", "23.0", "0.0", "23.0", "25.0"],
        ["sthree", "'=Student", "", "", "", "25.0"],
    ]

    assert "carries the id of sone" in _report(course)
    assert "no mark to accept" in workbook(course, "accept", "04", "sthree", fails=True)
    said = workbook(course, "accept", "04", "edeux")
    assert "Accepted: the notebook has the student id “sone”" in said
    assert f"edeux's mark for {UNIT} is final" in said


def test_a_renamed_notebook_gets_its_page_and_a_stale_page_is_not_sent(course):
    exchange(course, "ReleaseAssignment")
    for student in ("ada", "bo"):
        folder = exchange(course, "FetchAssignment", student)
        (folder / NOTEBOOK).unlink()
        (folder / "my work.ipynb").write_bytes(work(student))
        exchange(course, "Submit", student)
    workbook(course, "collect", "04")
    workbook(course, "grade")
    workbook(course, "feedback", "--hold")
    (course / "submitted/bo" / UNIT / "more.py").write_text("")
    assert "`workbook grade`" in workbook(
        course, "feedback", "--student", "bo", "--exchange", fails=True
    )
    assert "exchange to 1 student." in workbook(course, "feedback", "--exchange")
    sent = list(course.glob("exchange/*/feedback/*"))
    assert [path.stat().st_mode & 0o777 for path in sent] == [0o644] * 2
    pages = sorted(exchange(course, "FetchFeedback", "ada").glob("feedback/*/*.html"))
    lesson, page = (path.read_text() for path in pages)
    assert 'href="my%20work.html"' in lesson
    assert "23 of 25" in page

    configure(course, f"c.Exchange.root = {str(course / 'nowhere')!r}")
    assert "the exchange refuses them" in workbook(course, "feedback", "--exchange", fails=True)


def _report(course):
    workbook(course, "report")
    return re.sub(r"<[^>]*>", "", (course / "exports/report.html").read_text())
