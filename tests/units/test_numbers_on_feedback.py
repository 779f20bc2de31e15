"""The feedback page shows the personal numbers that set-up cells print or draw."""

from importlib import import_module

import pytest

from grader.feedback.questions import divide
from grader.grading.autograded import graded_notebook
from lessonkit.compare import leaves
from lessonkit.display import brief
from lessonkit.tree_drawing import tree_as_text
from tests.support import master_of, topic

SHOWN = [
    ("14_judging_classifiers", "month alarm_cost miss_cost frauds scores strict lenient"),
    ("15_decision_trees", "records left right income age age_cut"),
    ("16_capstone", "folds baseline wrong tested"),
]


@pytest.mark.parametrize(("unit", "names"), SHOWN)
def test_each_personal_number_is_shown(unit, names, grader_for):
    master = master_of(unit)
    graded = grader_for(unit).try_out(master, {"student_id": 'student_id = "ada"'})
    questions, _ = divide(master, graded_notebook(master, graded, [])["cells"], set())
    shown = "\n".join(text for question in questions for text in question.numbers)
    my = import_module(f"lessonkit.personal.{topic(unit)}").my_numbers("ada")
    for name in names.split():
        for value in leaves(getattr(my, name)):
            assert brief(value) in shown, name
    if unit == "15_decision_trees":
        assert tree_as_text(my.tree, ["income", "expenses", "years"]) in shown
