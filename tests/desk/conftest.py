import shutil

import pytest

from tests.courses import UNIT, WRITTEN, hand_in, solved, workbook
from tests.desk.support import ANSWERS, marking_in
from tests.support import master_of


def slips_of(student):
    """Three students get both lines of question 10 wrong in one way, and one in another."""
    (cell,) = next(c for c in master_of(UNIT).marked if "size_line" in c.source).answers
    lines = {"ada": [1, 7], "ben": [1, 7], "cyd": [1, 7], "ivy": [500, 77]}.get(student)
    return {cell.grade_id: f"power_line = {lines}\nsize_line = {lines}"} if lines else {}


@pytest.fixture(scope="session")
def graded_class(released_course, tmp_path_factory):
    root = shutil.copytree(released_course, tmp_path_factory.mktemp("desk") / "course")
    for student, text in ANSWERS.items():
        hand_in(root, student, solved(student, **{WRITTEN: text}, **slips_of(student)))
    workbook(root, "grade")
    return root


@pytest.fixture
def root(graded_class, tmp_path):
    return shutil.copytree(graded_class, tmp_path / "class")


@pytest.fixture
def marking(root):
    with marking_in(root) as opened:
        yield opened
