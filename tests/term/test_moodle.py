"""Moodle's own deadlines, drafts, groups, anonymous marking and import rules."""

import csv
import io

import pytest

from grader.course.course import Course
from grader.gradebook.database import open_gradebook
from tests.courses import UNIT, WRITTEN, standings_in, workbook
from tests.term.files import NOTEBOOK, collect, enrol, kept, receipt, submitted, upload, work

HANDED_IN, SUBMITTED = "Last modified (submission)", "Submitted for grading"
MONDAY, FRIDAY = "Monday, 1 March 2027, 9:00 AM", "Friday, 5 March 2027, 9:00 AM"
SATURDAY = "Saturday, 6 March 2027, 12:00 AM"


@pytest.fixture
def course(course):
    workbook(course, "due", "04", "2027-03-01 13:00")
    return course


def worksheet(course, rows, first=2001, anonymous=False):
    """`rows` has, for each user name, the cells that are not as usual."""
    lines = [
        {"Identifier": f"Participant {number}"}
        | ({} if anonymous else {"Full name": f"Student {name}", "Username": name})
        | {"Status": SUBMITTED, "Due date": "", "Grade": "", "Maximum Grade": "25.00"}
        | {"Grade can be changed": "Yes", HANDED_IN: MONDAY, "Last modified (grade)": "-"}
        | cells
        for number, (name, cells) in enumerate(rows.items(), first)
    ]
    text = io.StringIO()
    writer = csv.DictWriter(text, lines[0])
    writer.writeheader()
    writer.writerows(lines)
    return enrol(course, text.getvalue())


def entry(name, number):
    return f"{name}_{number}_assignsubmission_file/{NOTEBOOK}"


def exported(course):
    said = workbook(course, "export", "--to", "moodle")
    return {int(row[0][-4:]): row[-1] for row in upload(course, "moodle")[1:]}, said


def test_deadlines_drafts_and_import_rules(course):
    extension = f"{SUBMITTED} - Extension granted until: {SATURDAY}"
    rows = {
        "extended": {HANDED_IN: FRIDAY, "Status": extension},
        "own": {HANDED_IN: FRIDAY, "Due date": "Thursday, 4 March 2027, 11:00 PM"},
        "late": {HANDED_IN: FRIDAY, "Status": f"{SUBMITTED} - 3 days 20 hours late"},
        "draft": {"Status": "Draft (not submitted)"},
        "reopened": {},
        "locked": {"Grade can be changed": "No"},
        "extra": {},
    }
    worksheet(course, rows)
    download = {entry(f"Student {s}", n): work(s) for n, s in enumerate(rows, 2001)}
    assert "draft, not submitted" in collect(course, download)
    workbook(course, "grade")
    with open_gradebook(Course.open(course)) as gradebook:
        gradebook.find_grade(WRITTEN, UNIT, UNIT, "extra").extra_credit = 4
        gradebook.db.commit()
    grades, said = exported(course)
    assert grades == {2001: "23", 2002: "20.5", 2003: "13", 2005: "23", 2007: "25"}
    assert "Allow updating records that have been modified more recently" in said
    assert "locked in Moodle: locked." in said
    assert "Lowered to the maximum, as more is ignored: extra." in said

    # A newer worksheet is enough: a reopened attempt has no file to collect.
    rows["reopened"] = {"Status": "Reopened", HANDED_IN: "-"}
    rows["late"]["Status"], rows["draft"]["Status"] = extension, SUBMITTED
    rows["extra"] = {HANDED_IN: FRIDAY}
    assert "moodle.csv is out of date" in worksheet(course, rows)
    assert exported(course)[0] == {2001: "23", 2002: "20.5", 2003: "23", 2004: "23"}
    assert f"attempt of {FRIDAY}" in standings_in(course)["extra"].reasons[0]

    workbook(course, "accept", "04", "reopened")
    worksheet(course, rows)
    assert exported(course)[0][2005] == "23", "what a person has accepted stays accepted"


def test_an_old_worksheet_or_download_does_not_displace_a_new_one(course):
    name = entry("Student one", 2001)
    monday, friday = {name: work("one")}, {name: work("one", **{WRITTEN: "Better."})}
    worksheet(course, {"one": {HANDED_IN: FRIDAY}})
    collect(course, friday, day=5)
    collect(course, monday, day=1)
    worksheet(course, {"one": {}})
    for download, day in ((monday, 1), (friday, 5)):
        collect(course, download, day=day)
        assert submitted(course, "one") == {
            NOTEBOOK: friday[name],
            "timestamp.txt": b"2027-03-05 09:00:00.000000 UTC",
        }
        assert not receipt(course, "one").flags


def test_a_new_time_for_an_old_download_waits_for_a_person(course):
    for time in (MONDAY, FRIDAY):
        worksheet(course, {"one": {HANDED_IN: time}})
        collect(course, {entry("Student one", 2001): work("one")}, day=1)
    assert "the files are the earlier ones" in receipt(course, "one").flags[0]


def test_a_groups_work_counts_for_each_member(course):
    rows = {"a": {"Group": "Team_1"}, "b": {"Group": "Team_1"}, "c": {"Group": "Default group"}}
    worksheet(course, rows)
    next_week = {HANDED_IN: "Monday, 8 March 2027, 9:00 AM"}
    worksheet(course, {name: cells | next_week for name, cells in rows.items()}, first=3001)
    # The group's number is also a participant's.
    default = f"Default group_assignsubmission_file/{NOTEBOOK}"
    assert "3 new" in collect(course, {entry("Team 1", 2003): work("b"), default: work("c")})
    assert [bool(receipt(course, each).return_prefix) for each in "ab"] == [True, False]
    workbook(course, "grade")
    assert exported(course)[0] == {2001: "23", 2002: "23", 2003: "23"}


def test_older_moodle_names_each_member_after_the_group(course):
    worksheet(course, {"a": {"Group": "Team 1"}})
    collect(course, {entry("Team 1-Student a", 2001): work("a")})
    assert (receipt(course, "a").lms_id, receipt(course, "a").stated_time) == ("2001", MONDAY)


def test_anonymous_work_is_found_by_the_id_in_the_notebook(course):
    enrol(course, "id\na\nb\nc\nd\n")
    rows = {name: {} for name in "abcd"}
    assert "4 participants" in worksheet(course, rows, anonymous=True)
    typed = {2001: "A", 2002: "c", 2003: "d", 2004: "d"}
    said = collect(course, {entry("Participant", n): work(each) for n, each in typed.items()})
    assert "two accounts have the name or id of d" in said
    assert len(kept(course, "unmatched")) == 2
    workbook(course, "grade")
    assert exported(course)[0] == {2001: "23", 2002: "23"}
    assert "this work is b's" in worksheet(course, rows), "once identities are revealed"
    assert exported(course)[0] == {2001: "23"}
