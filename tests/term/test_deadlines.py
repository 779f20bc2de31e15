from datetime import datetime, timedelta
from zoneinfo import ZoneInfo, available_timezones

import pytest

from grader.course.course import Course
from grader.course.deadlines import Deadlines
from grader.course.receipt import parse_timestamp
from grader.course.times import typed_time
from grader.errors import WorkbookError
from grader.gradebook.database import open_gradebook
from tests.courses import UNIT, WRITTEN, configure, hand_in, mark_by_hand, program, workbook
from tests.term.files import enrol, rows_in, work

NEW_YORK = Deadlines(time_zone="America/New_York", grace_minutes=15, percent_per_day=10)


@pytest.mark.parametrize(
    ("due", "handed_in", "days"),
    [
        ("2027-03-01 17:00", "2027-03-01 17:15", 0),
        ("2027-03-01 17:00", "2027-03-01 17:16", 1),
        ("2027-03-01", "2027-03-02 00:10", 0),
        # The clocks go forward on 14 March and back on 7 November.
        ("2027-03-13 17:00", "2027-03-14 17:30", 2),
        ("2027-11-06 17:00", "2027-11-07 17:00", 1),
        ("2027-11-07 01:50-04:00", "2027-11-07 01:20-05:00", 1),
    ],
)
def test_days_are_counted_on_the_courses_clock(due, handed_in, days):
    assert NEW_YORK.days_late(typed_time(handed_in, NEW_YORK), typed_time(due, NEW_YORK)) == days


@pytest.mark.parametrize(
    ("zone", "text", "utc"),
    [
        ("Asia/Kolkata", "2027-03-01 17:00 IST", "2027-03-01 11:30"),
        ("Europe/Dublin", "1 July 2027 5pm (ist)", "2027-07-01 16:00"),
        ("Asia/Shanghai", "2027-03-01 17:00 CST", "2027-03-01 09:00"),
        ("America/Chicago", "2027-03-01 17:00 CST", "2027-03-01 23:00"),
        ("America/New_York", "2027-07-01 17:00 EST", "2027-07-01 21:00"),
        ("America/New_York", "2027-11-07 01:30 EDT", "2027-11-07 05:30"),
        ("America/New_York", "2027-11-07 01:30 EST", "2027-11-07 06:30"),
        ("Asia/Kolkata", "2027-03-01 17:00 JST", "2027-03-01 08:00"),
        ("Asia/Kolkata", "2027-03-01 17:00 UTC", "2027-03-01 17:00"),
        ("Asia/Kolkata", "2027-03-01T17:00Z", "2027-03-01 17:00"),
        ("Asia/Kolkata", "2027-03-01 17:00 UTC+2", "2027-03-01 15:00"),
        ("Asia/Kolkata", "lundi 2027-03-01 17:00", "2027-03-01 11:30"),
    ],
)
def test_a_zone_has_one_meaning(zone, text, utc):
    assert typed_time(text, Deadlines(time_zone=zone)) == datetime.fromisoformat(utc)


def test_every_printed_date_reads_back_as_the_same_instant():
    # The last two are in the hours that Europe and North America repeat.
    instants = ["2027-01-02 03:04:59", "2027-07-01 12:00", "2027-10-31 01:30", "2027-11-07 06:30"]
    for zone in sorted(available_timezones() - {"Factory"}):
        policy = Deadlines(time_zone=zone)
        for instant in map(datetime.fromisoformat, instants):
            assert typed_time(policy.show(instant), policy) == instant, zone


def test_a_timestamp_is_never_read_in_the_wrong_zone():
    text = "2027-03-01 17:00:00.000000 IST"
    assert parse_timestamp(text) is None
    assert parse_timestamp(text, ZoneInfo("Asia/Kolkata")) == datetime(2027, 3, 1, 11, 30)


def test_showing_the_dates_writes_nothing(course):
    workbook(course, "due", "04", "2027-03-01")
    before = (course / "gradebook.db").read_bytes()
    (course / ".grading.lock").unlink(missing_ok=True)
    assert "Mon 2027-03-01 23:59:59 UTC" in workbook(course, "due")
    assert (course / "gradebook.db").read_bytes() == before
    assert not (course / ".grading.lock").exists()


def test_an_absurd_time_does_not_overflow():
    due = datetime(2027, 3, 1)
    assert NEW_YORK.days_late(datetime.min, due) == 0
    assert NEW_YORK.penalty(NEW_YORK.days_late(datetime.max, due), 25) == 25


def test_an_extension_keeps_its_hour_when_the_clocks_change():
    assert NEW_YORK.days_after(datetime(2027, 3, 12, 22), 3) == datetime(2027, 3, 15, 21)


@pytest.mark.parametrize(
    "text",
    ["2027-03-13 17:00", "13 March 2027 5pm", "3/13/2027 17:00", "samedi 13 mars 2027, 17:00"],
)
def test_a_date_may_be_spelt_in_any_clear_way(text):
    assert typed_time(text, NEW_YORK) == datetime(2027, 3, 13, 22)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/02/2027", "could be 2 January or 1 February"),
        ("2027-13-01", "not a full date"),
        ("1.2.27 17:00", "could be 2 January or 1 February"),
        ("1 March 2027 midnight", "the start or the end"),
        ("2027-03-01 17:00 IST", "IST does not name one time zone"),
        ("2027-03-01 17:00 CST", "CST does not name one time zone"),
        ("2027-07-01 17:00 PT", "PT does not name one time zone"),
        ("Fri 2027-03-13", "is a Saturday"),
        ("1 March", "not a full date"),
        ("2027-03-14 02:30", "clocks change"),
        ("2027-11-07 01:30", "clocks change"),
    ],
)
def test_a_doubtful_date_is_refused(text, cause):
    with pytest.raises(WorkbookError, match=cause):
        typed_time(text, NEW_YORK)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("time_zone = 'Mars'", "not a time zone"),
        ("grace = 5", "not grace"),
        ("percent_per_day = 200", "100"),
    ],
)
def test_a_bad_setting_is_named(course, setting, cause):
    configure(course, f"c.Deadlines.{setting}")
    assert cause in workbook(course, "due", fails=True)


def penalties(course):
    """As nbgrader itself reads them."""
    with open_gradebook(Course.open(course)) as gradebook:
        handed_in = gradebook.assignment_submissions(UNIT)
        return {each.student_id: each.late_submission_penalty for each in handed_in}


def test_penalties_follow_every_change(course):
    enrol(course)
    assert "no due date" in workbook(course, "extend", "04", "edeux", "--days", 1, fails=True)
    workbook(course, "due", "04", "2027-03-01 17:00")
    workbook(course, "extend", "04", "EDeux", "2027-03-03 17:00")
    for student in ("sone", "edeux"):
        hand_in(course, student, work(student, **{WRITTEN: "Because."}))
        hand_in(course, student, b"2027-03-04 09:00:00 UTC", "timestamp.txt")
    workbook(course, "grade", "--student", "sone")
    program(course, "nbgrader", "autograde", UNIT, "--student", "edeux")
    assert penalties(course) == {"sone": 7.5, "edeux": 2.5}

    mark_by_hand(course, "sone", 2)
    workbook(course, "export")
    assert [row[4:] for row in rows_in(course / "exports/grades.csv")[1:]] == [
        ["", "", "needs a person"],
        ["17.5", "17.5", "graded"],
    ]
    assert "1 day late" in workbook(course, "extend", "04", "sone", "--days", 2)
    assert penalties(course) == {"sone": 2.5, "edeux": 2.5}
    workbook(course, "due", "04", "2027-03-02 17:00")
    assert penalties(course) == {"sone": 0, "edeux": 2.5}
    workbook(course, "extend", "04", "sone", "--clear")
    assert penalties(course) == {"sone": 5, "edeux": 2.5}

    with open_gradebook(Course.open(course)) as gradebook:
        gradebook.find_submission(UNIT, "edeux").extension = timedelta(days=5)
        gradebook.db.commit()
    configure(course, "c.Deadlines.percent_per_day = 60")
    assert "sone was 2 days late, which costs 25." in workbook(course, "status")
    assert penalties(course) == {"sone": 5, "edeux": 2.5}, "a query writes nothing"
    workbook(course, "export")
    assert penalties(course) == {"sone": 25, "edeux": 0}
    configure(course, "c.Limits.cpu_seconds = 11")
    assert "the unit has changed since it was graded" in workbook(course, "status")
    workbook(course, "due", "04", "--clear")
    assert penalties(course) == {"sone": 0, "edeux": 0}
