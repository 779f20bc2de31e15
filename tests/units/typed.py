"""Marking answers that are typed straight into a unit's names."""

from grader.scheme.sheet import Sheet
from lessonkit.probe import Probe
from tests.support import master_of


def verdicts_on(unit, typed):
    """The verdict on each name, for the student "s1", who left the other names blank."""
    sheet = Sheet(Probe({"student_id": "s1"} | typed))
    questions = master_of(unit).questions
    return {verdict.name: verdict for question in questions for verdict in question.judge(sheet)}
