"""What the tests of the course's own units share."""

import re
from functools import cache
from importlib import import_module
from pathlib import Path

import nbformat
import pytest

from grader.course.course import Course
from grader.notebooks.master import load_masters
from grader.notebooks.outline import Role
from grader.simulate.student import answers

ROOT = Path(__file__).parents[1]
COURSE = Course.open(ROOT)
UNITS = COURSE.units()
every_unit = pytest.mark.parametrize("unit", UNITS)


def master_of(unit):
    (master,) = load_masters(COURSE, unit)
    return master


def graded_cells(unit):
    return [cell for cell in master_of(unit).cells if cell.role is Role.SCHEME]


@cache
def lesson_of(unit):
    return nbformat.read(COURSE.lesson(unit), as_version=4)


def headings_of(unit):
    text = "\n".join(c.source for c in lesson_of(unit).cells if c.cell_type == "markdown")
    return re.findall(r"^#+ (.+)$", text, re.M)


def topic(unit):
    """The name of a unit's modules: 04_least_squares_by_hand has least_squares_by_hand.py."""
    return unit.partition("_")[2]


def own_tests(unit):
    return import_module(f"tests.units.test_{topic(unit)}")


def answered(unit, student_id="ada", behaviours=None):
    """A simulated student's answers: right, but for the parts in `behaviours`."""
    return answers(master_of(unit), student_id, lambda part: (behaviours or {}).get(part, "right"))


def verdicts_of(unit, graded):
    return {
        part: verdict
        for cell in graded_cells(unit)
        for part, verdict in zip(
            cell.question.parts, graded.marks[cell.grade_id].verdicts, strict=True
        )
    }


def verdict_on(unit, name, sources, grader_for):
    """The first verdict on `name`, in right work that has these sources in some answer cells."""
    graded = grader_for(unit).try_out(master_of(unit), answered(unit) | sources)
    return next(each for each in verdicts_of(unit, graded).values() if each.name == name)
