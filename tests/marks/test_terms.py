"""Choosing units, and starting another term."""

import json

import pytest

from grader.course.course import Course
from tests.courses import UNIT, configure, hand_in, program, solved, standings_in, workbook
from tests.grading import damage
from tests.marks.small_unit import LAB, submit, write_master
from tests.support import master_of
from tests.term.files import enrol, rows_in, work


def test_the_settings_choose_the_units_and_their_order(root, quick):
    for unit in ("01_a", "02_b"):
        write_master(root, unit=unit)
    configure(root, "c.Syllabus.units = ['lab', '01']")
    assert "02_b" not in workbook(root, "release")
    assert "does not use 02_b" in workbook(root, "release", "02", fails=True)
    submit(root)
    workbook(root, "grade")
    workbook(root, "export")
    assert rows_in(root / "exports/grades.csv")[0][4:7] == [LAB, "01_a", "total"]
    for units, cause in (
        ("['01']", "lab has been graded"),
        ("['07']", "not 07"),
        ("[1]", "c.Syllabus"),
    ):
        configure(root, f"c.Syllabus.units = {units}")
        assert cause in workbook(root, "export", fails=True)


def test_a_needed_unit_that_is_left_out_or_later_is_pointed_out(tmp_path, quick):
    workbook(tmp_path, "init", "course")
    root = tmp_path / "course"
    configure(root, "c.Syllabus.units = ['05', '04']")
    said = workbook(root, "release", "05")
    assert "builds on 03_measuring_error, which the course leaves out" in said
    assert f"builds on {UNIT}, which comes later" in said
    configure(root, "c.Syllabus.units = []")
    assert "builds on" not in workbook(root, "release", "05")


def test_new_numbers_under_collected_work_are_refused(course):
    hand_in(course, "ada", solved("ada"))
    numbers = course / "lessonkit/personal/least_squares_by_hand.py"
    numbers.write_text(numbers.read_text().replace(f'"{UNIT}"', '"another seed"'))
    for step in ("release", "grade"):
        assert "other values of students" in program(course, "workbook", step, fails=True)


@pytest.mark.sweep
def test_a_new_term_has_the_edits_no_students_and_new_numbers(course, tmp_path):
    damage.change_master(course, lambda n: n["cells"][0]["source"].append("\n\nOur own remark."))
    configure(course, "c.Syllabus.title = 'Our course'")
    enrol(course)
    hand_in(course, "sone", work("sone"))
    (course / "grades.csv").write_text("sone,25")
    assert "beside it" in workbook(course, "init", "next", "--from", ".", fails=True)
    workbook(tmp_path, "init", "next", "--from", course)
    new = tmp_path / "next"
    assert not [path for path in new.rglob("*") if path.is_file() and b"sone" in path.read_bytes()]
    assert Course.open(new).title == "Our course"
    program(new, "workbook", "release")
    notebook = json.loads((new / "release" / UNIT / f"{UNIT}.ipynb").read_text())
    assert "Our own remark." in str(notebook["cells"][0])
    for grade_id, source in (
        master_of(UNIT).solutions() | {"student_id": "student_id = 'now'"}
    ).items():
        damage.cell(notebook, grade_id)["source"] = source
    hand_in(new, "now", notebook)
    hand_in(new, "then", work("then"))
    unstamped = solved("first")
    del damage.cell(unstamped, "student_id")["metadata"]["workbook"]
    hand_in(new, "first", unstamped)
    program(new, "workbook", "grade")
    first, now, then = standings_in(new).values()
    assert (now.so_far, now.flagged) == (23, False)
    assert "another term's" in then.reasons[0] and "this term's" in first.reasons[0]
    last_term = master_of(UNIT).numbers
    same = [name for name, each in now.result.numbers[UNIT].items() if each == last_term[name]]
    assert same == ["n"], "only the number of rows"
