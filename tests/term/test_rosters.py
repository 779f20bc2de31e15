import sqlite3
from contextlib import closing

import pytest

from tests.courses import workbook
from tests.term.files import enrol, rows_in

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
