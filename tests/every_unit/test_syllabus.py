"""The course as a whole, against its syllabus."""

import re

from tests.every_unit.test_lesson import explorers_of
from tests.support import ROOT, UNITS, every_unit, graded_cells, headings_of, master_of

_, *PIECES = re.split(r"^### (\S+)\n", (ROOT / "course" / "syllabus.md").read_text(), flags=re.M)
SYLLABUS = dict(zip(PIECES[::2], PIECES[1::2]))


def test_the_course_is_complete():
    assert list(SYLLABUS) == UNITS == sorted(p.stem for p in ROOT.glob("course/lessons/*.ipynb"))
    assert len(UNITS) >= 16
    assert sum(len(graded_cells(unit)) for unit in UNITS) >= 150
    assert sum(len(explorers_of(unit)) for unit in UNITS) >= 20


@every_unit
def test_each_topic_has_a_lesson_section_and_a_question(unit):
    rows = [
        line.strip("| ").split(" | ") for line in SYLLABUS[unit].splitlines() if line[:2] == "| "
    ]
    questions = {cell.grade_id for cell in master_of(unit).cells if cell.question}
    assert len(rows) > 4
    for topic, section, question in rows[1:]:
        assert section in headings_of(unit), topic
        assert question.strip("`") in questions, topic
