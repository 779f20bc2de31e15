"""Slips that a model wrote from the hand-outs alone, without sight of the lists of mistakes.

Each file in slips/ has a unit's right answers for the id "blind", and cells with one slip each.
Whether the words fit a slip takes a reader. This holds what a program can check.
"""

import json
import re
from pathlib import Path

import pytest

from tests.support import master_of, verdicts_of

FILES = sorted((Path(__file__).parent / "slips").glob("*.json"))
# A place in a list or on a plot, a wrong shape, or a call with what it should give.
LOCATED = re.compile(
    r"only at|\d+ of its \d+ (values|points)|should (give|have|be|run)|is an error|is right\.|"
    r"not on the plot|is vertical|heights are right|only heights"
)


def verdicts_on(slip, right, master, grader):
    cell = next(c for c in master.marked if slip["cell"] in [each.grade_id for each in c.answers])
    later = {each.grade_id for each in master.cells[master.cells.index(cell) :]}
    sources = {key: source for key, source in right.items() if key not in later}
    graded = grader.try_out(master, sources | {slip["cell"]: slip["source"]})
    assert graded.problems == [], slip
    return [each for each in graded.marks[cell.grade_id].verdicts if each.name == slip["name"]]


@pytest.mark.sweep
def test_most_slips_are_named_or_located_and_right_work_loses_nothing(grader_for):
    helped, unnoticed = [], []
    for path in FILES:
        unit, written = path.stem, json.loads(path.read_text(encoding="utf-8"))
        master, grader = master_of(unit), grader_for(unit)
        right = verdicts_of(unit, grader.try_out(master, written["right"])).values()
        assert [each.reason for each in right if each.score < each.points] == []
        for slip in written["slips"]:
            verdicts = verdicts_on(slip, written["right"], master, grader)
            lost = [each for each in verdicts if each.score < each.points]
            assert all(each.marked for each in lost), slip
            unnoticed += [] if lost else [slip["slip"]]
            helped.append(any(v.mistake or v.slip or LOCATED.search(v.reason) for v in lost))
    assert len(helped) == 240
    assert len(unnoticed) <= 2, unnoticed
    assert sum(helped) >= 0.85 * len(helped)
