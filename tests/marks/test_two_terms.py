"""Two terms of a ten-unit course, with every kind of exception, through to each LMS's file."""

import json
from datetime import datetime, timedelta

import pytest

from tests.courses import configure, program, workbook
from tests.marks.small_unit import answered, write_master
from tests.term.files import enrol, rows_in, zipped

UNITS = [f"u{number}" for number in range(10)]
STUDENTS = ["ada", "bo", "cy", "di"]
# Every unit has two questions of 2 points, and all leave the written one blank. So work earns 2,
# a late day costs 0.4 and there are 3 slip days. bo hands in for ada too. u5's written question is
# cancelled, which leaves it out of 2, where a late day costs 0.2. di is excused from u3.
DAYS_LATE = {("cy", "u1"): 2, ("cy", "u5"): 2, ("cy", "u8"): 2, ("bo", "u2"): 4}
WRONG = ("di", "u7")
# ada has one more day for u2. Each mark that is not 2 was worked out by hand.
EITHER_TERM = {("bo", "u2"): 1.6, ("di", "u3"): None, WRONG: 0}
TERMS = [
    (UNITS, EITHER_TERM | {("cy", "u5"): 1.8, ("cy", "u8"): 1.2}),
    (UNITS[::-1], EITHER_TERM | {("cy", "u5"): 1.8, ("cy", "u1"): 1.2}),
]


def give_rosters(root):
    def roster(header, row):
        enrol(root, "\n".join([header, *(row.format(s=s, n=n) for n, s in enumerate(STUDENTS, 1))]))

    def columns(form):
        return ",".join(form.format(u=unit, n=n) for n, unit in enumerate(UNITS, 70))

    points = "\n    Points Possible,,," + ",10" * len(UNITS)
    roster(f"Student,ID,SIS Login ID,Section,{columns('{u} ({n})')}{points}", "{s},{n},{s},A")
    roster(f"Username,{columns('{u} [Total Pts: 20 Score] |{n}')}", "{s}")
    brightspace = columns("{u} Points Grade <Numeric MaxPoints:50>")
    roster(f"Username,{brightspace},End-of-Line Indicator", "#{s}")
    moodle = "Identifier,Full name,Username,Grade,Maximum Grade,Last modified (grade)"
    roster(moodle, "Participant {n},{s},{s},,100,-")


def teach(root, order):
    configure(root, f"c.Syllabus.units = {order}")
    workbook(root, "release")
    give_rosters(root)
    workbook(root, "group", "ada", "bo")
    dues = {unit: datetime(2020, 1, 6, 12) + timedelta(weeks=n) for n, unit in enumerate(order)}
    # The order of collecting is not that of the due dates.
    for unit in sorted(UNITS, key=lambda unit: int(unit[1]) * 3 % 10):
        workbook(root, "due", unit, dues[unit])
        files = {}
        for student in ("bo", "cy") if unit == "u3" else ("bo", "cy", "di"):
            time = dues[unit] + timedelta(days=DAYS_LATE.get((student, unit), 0), hours=-1)
            notebook = answered(root, f"a = {1 + ((student, unit) == WRONG)}", "", unit)
            name = f"{unit}_{student}_attempt_{time:%Y-%m-%d-%H-%M-%S}_a.ipynb"
            files[name] = json.dumps(notebook)
        (root.parent / "download.zip").write_bytes(zipped(files))
        workbook(root, "collect", unit, root.parent / "download.zip")
    workbook(root, "grade")
    workbook(root, "extend", "u2", "ada", "--days", 1)
    workbook(root, "excuse", "u3", "di")
    workbook(root, "cancel", "u5", "why")


def check(root, order, unusual):
    marks = {(s, unit): unusual.get((s, unit), 2) for s in STUDENTS for unit in UNITS}
    out_of = dict.fromkeys(UNITS, 4) | {"u5": 2}
    workbook(root, "export")
    header, *rows = rows_in(root / "exports/grades.csv")
    assert header[4:14] == order
    plain = {(r[0], u): float(m) if m else None for r in rows for u, m in zip(order, r[4:])}
    assert plain == marks
    totals = [(row[14], row[-1]) for row in rows]
    assert totals == [("20", "38"), ("19.6", "38"), ("19", "38"), ("16", "34")]
    # The places of the student and the grade in each file, and the column's maximum.
    systems = {"canvas": (0, 4, 10), "blackboard": (0, 1, 20), "brightspace": (0, 1, 50)}
    for lms, (who, grade, maximum) in (systems | {"moodle": (1, 4, 100)}).items():
        workbook(root, "export", "--to", lms)
        sent = {
            (row[who].lstrip("#"), unit): row[grade]
            for unit in UNITS
            for row in rows_in(root / f"exports/{unit}-{lms}.csv")[1:]
        }
        assert sent.pop(("di", "u3"), None) == ("EX" if lms == "canvas" else None)
        assert {key: float(text) for key, text in sent.items()} == pytest.approx(
            {key: m * maximum / out_of[key[1]] for key, m in marks.items() if m is not None}
        )
    program(root, "nbgrader", "export")
    scores = {(r[3], r[0]): float(r[9]) if r[9] else None for r in rows_in(root / "grades.csv")[1:]}
    assert scores == marks


@pytest.mark.sweep
def test_two_terms_of_a_ten_unit_course(root, quick):
    for unit in UNITS:
        write_master(root, unit=unit)
    configure(root, "c.Deadlines.slip_days = 3")
    teach(root, TERMS[0][0])
    check(root, *TERMS[0])
    workbook(root.parent, "init", "next", "--from", root)
    new = root.parent / "next"
    assert "has 0 groups" in workbook(new, "group")
    teach(new, TERMS[1][0])
    check(new, *TERMS[1])
