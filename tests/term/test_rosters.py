import sqlite3
from contextlib import closing

import pytest

from tests.courses import UNIT, hand_in, workbook
from tests.term.files import NOTEBOOK, canvas_roster, collect, enrol, rows_in, submitted

CLEAN = 'id,last_name,first_name\n007,One,Student\n0042,"Deux, Jr",Étudiante\n'


def students(course):
    with closing(sqlite3.connect(course / "gradebook.db")) as database:
        return database.execute(
            "SELECT id, last_name, first_name FROM student ORDER BY 1"
        ).fetchall()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((CLEAN, encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        ("sep=;\rStudent ID;Surname;Given name\r007;One;Student\r0042;Deux, Jr;Étudiante", "utf-8"),
        (f"Class list\nTerm,Spring\n\n{CLEAN},,\nTotal,,\nPrinted on Monday\n", "utf-8"),
        (CLEAN + CLEAN.replace("É", "E\u0301"), "utf-8"),
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(course, text, encoding):
    enrol(course, text, encoding=encoding)
    assert students(course) == [("0042", "Deux, Jr", "Étudiante"), ("007", "One", "Student")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("../up,Three,Student", "line 4: fix “../up”"),
        ("=1+1,Three,Student", "line 4: fix “=1+1”"),
        (",Three,Student", "line 4 has no id"),
        ("007,Three,Student", "give the id 007 to two people"),
        ("1.23457E+11,Three,Student", "a spreadsheet made a number"),
        ("9,Three, Jr,Student", "line 4 has more cells"),
    ],
)
def test_a_doubtful_row_enrols_nobody(course, row, cause):
    assert cause in enrol(course, CLEAN + row, fails=True)
    assert students(course) == []


def test_canvass_points_row_is_no_student_however_it_is_spaced(course):
    roster = canvas_roster(("One, A", 1001, "s1", "")).replace("Points P", "Points\u00a0P")
    assert "1 student" in enrol(course, roster)


def test_an_unknown_header_can_be_named(course):
    text = "Matricule,Name\n007,Student One\n"
    assert "--id-column" in enrol(course, text, fails=True)
    enrol(course, text, "--id-column", "matricule")
    assert students(course) == [("007", "One", "Student")]


def test_a_second_roster_finds_the_same_students(course):
    enrol(course, "id,email\nZoé,\n007,\nsone,one@example.edu\n")
    assert "0 new" in enrol(course, "id,email\nZOE\u0301,\n555,ONE@example.edu\n")
    assert "without its zeros" in enrol(course, "id\n7\n", fails=True)
    assert [row[0] for row in students(course)] == ["007", "Zoé", "sone"]


def test_names_are_neither_markup_nor_formulas(course):
    enrol(course, 'id,last_name,first_name\nsone,"=SUM(1,2)",<script>x</script>\n')
    workbook(course, "export")
    assert rows_in(course / "exports/grades.csv")[1] == [
        "sone", "'=SUM(1,2)", "‹script›x‹/script›", "", "", "", "missing",
    ]  # fmt: skip


def test_ids_with_a_space_or_a_backslash_enrol(course, tmp_path):
    enrol(course, "id,email\ncampus\\jo,\nmary ann,\n")
    for name in ("CAMPUS\\jo", "mary ann"):
        (tmp_path / "work" / name).mkdir(parents=True)
        (tmp_path / "work" / name / NOTEBOOK).write_text(name)
    assert "2 new" in workbook(course, "collect", "04", tmp_path / "work")
    assert submitted(course, "campus_jo") == {NOTEBOOK: b"CAMPUS\\jo"}
    workbook(course, "due", "04", "2027-03-01")
    assert "campus_jo has until" in workbook(course, "extend", "04", "campus\\jo", "--days", 1)
    workbook(course, "export")
    assert [row[0] for row in rows_in(course / "exports/grades.csv")[1:]] == [
        "campus\\jo",
        "mary ann",
    ]
    assert "two people" in enrol(course, "id,name\na\\b,One\na_b,Two\n", fails=True)


@pytest.mark.parametrize("unsafe", ["a\\", "a\\..\\b", "a*", "a[1]", 'a"+b', "a</b", "a/b"])
def test_an_id_that_a_path_or_a_script_would_obey_is_refused(course, unsafe):
    assert "as an id is at most" in enrol(course, f"id\n{unsafe}\n", fails=True)


def test_a_folder_finds_the_rosters_spelling(course):
    roster = "id,email\nAB1234,ab@example.edu\n"
    enrol(course, roster)
    hand_in(course, "ab1234", b"1")
    hand_in(course, "ab@example.edu", b"2", unit="another")
    hand_in(course, "ab@example.edu", b"3")
    assert "has moved to AB1234" in enrol(course, roster)
    assert submitted(course, "AB1234") == {NOTEBOOK: b"1"}
    assert (course / "submitted/AB1234/another" / NOTEBOOK).read_bytes() == b"2"
    assert submitted(course, "ab@example.edu") == {NOTEBOOK: b"3"}, "nothing is overwritten"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("id,name\ns1,Student One\n", "id,name\ns1,Student Two\n"),
        ("id,email\ns1,one@example.edu\n", "id,email\ns1,two@example.edu\n"),
        ("username,student id\ns1,007\ns2,008\n", "username,student id\ns1,008\ns2,007\n"),
        (
            "id,name,email\ns1,Student One,s1@example.edu\n",
            "id,name,email\ns1,Student Two,s1@example.edu\n",
        ),
        (canvas_roster(("One, A", 1001, "s1", "")), canvas_roster(("Two, B", 1002, "s1", ""))),
    ],
)
def test_a_roster_cannot_give_marks_to_another_person(course, before, after):
    enrol(course, before)
    hand_in(course, "s1", b"")
    enrolled = students(course)
    assert "would give the marks of s1" in enrol(course, after, fails=True)
    assert students(course) == enrolled
    assert "0 new" in enrol(course, after, "--renamed")


def test_a_name_may_change_where_another_id_agrees_or_there_is_no_work(course):
    enrol(course, "id,name,student id\ns1,Student One,007\ns2,Student Tow,\n")
    hand_in(course, "s1", b"")
    enrol(course, "id,name,student id\ns1,Student Uno,007\ns2,Student Two,\n")
    assert students(course) == [("s1", "Uno", "Student"), ("s2", "Two", "Student")]


def test_filing_by_hand_does_not_stand_in_for_a_roster(course):
    collect(course, {f"onestudent_1001_5001_{NOTEBOOK}": b"1"}, fails=True)
    (aside,) = (course / "unmatched" / UNIT).iterdir()
    workbook(course, "collect", "04", aside, "--student", "sone")
    assert "1 new" in collect(course, {f"newcomer/{NOTEBOOK}": b"2"})
