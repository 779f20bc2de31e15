"""Every unit's marks, earned by simulated students in a real student process."""

import pytest

from grader.grading.proof import prove
from grader.scheme.answers import Answer
from grader.scheme.calculation import Calculation
from grader.scheme.functions import Function
from grader.scheme.question import walk
from grader.simulate.code import with_function
from lessonkit.compare import is_number, leaves
from lessonkit.plain import pack
from tests.support import (
    COURSE,
    answered,
    every_unit,
    graded_cells,
    master_of,
    own_tests,
    verdicts_of,
)


def up_to(unit, last, sources):
    """Leave the questions after `last` blank: they cannot change its marks, and take time."""
    cells = master_of(unit).cells
    later = {cell.grade_id for cell in cells[cells.index(last) :]}
    return {key: source for key, source in sources.items() if key not in later}


@every_unit
def test_the_solution_earns_everything_and_a_blank_nothing(unit, grader_for):
    prove(COURSE, unit, grader_for(unit))


@every_unit
@pytest.mark.parametrize("student_id", ["ada", "S0012345"])
def test_answers_typed_to_the_stated_precision_earn_everything(unit, student_id, grader_for):
    graded = grader_for(unit).try_out(master_of(unit), answered(unit, student_id))
    assert [v.reason for v in verdicts_of(unit, graded).values() if v.outcome != "right"] == []


@every_unit
def test_each_named_mistake_loses_marks_and_is_named(unit, grader_for):
    faults = []
    for cell in graded_cells(unit):
        for part, mistake in ((p, m) for p in cell.question.parts for m in p.mistakes):
            sources = up_to(unit, cell, answered(unit, behaviours={part: mistake}))
            verdict = verdicts_of(unit, grader_for(unit).try_out(master_of(unit), sources))[part]
            if verdict.score == verdict.points or verdict.mistake != mistake.name:
                faults.append((part.name, mistake.name, verdict.reason))
    assert faults == []


@every_unit
def test_one_slip_carried_through_costs_only_its_step(unit, grader_for):
    parts = [part for cell in graded_cells(unit) for part in cell.question.parts]
    used = {name for part in parts if isinstance(part, Calculation) for name in part.inputs}
    *_, (_, sheet) = walk(master_of(unit).questions, "ada")
    for part in (part for part in parts if isinstance(part, Answer) and part.name in used):
        if not is_number(leaves(sheet.steps[part.name].true)[-1]):
            continue
        graded = grader_for(unit).try_out(
            master_of(unit), answered(unit, behaviours={part: "slip"})
        )
        lost = {v.name: v.reason for v in verdicts_of(unit, graded).values() if v.score < v.points}
        assert list(lost) == [part.name], lost


@every_unit
def test_differently_written_functions_earn_full_marks(unit, grader_for):
    for cell in graded_cells(unit):
        for part in (part for part in cell.question.parts if isinstance(part, Function)):
            alternatives = own_tests(unit).ALTERNATIVES[part.name]
            assert len(alternatives) >= 2
            assert pack(part.example) not in part.calls, "the public example must not be marked"
            for alternative in alternatives:
                sources = up_to(unit, cell, master_of(unit).solutions())
                key = cell.answers[0].grade_id
                sources[key] = with_function(sources[key], part.name, alternative)
                graded = grader_for(unit).try_out(master_of(unit), sources)
                verdict = verdicts_of(unit, graded)[part]
                assert verdict.outcome == "right", (alternative.__name__, verdict.reason)


@every_unit
@pytest.mark.parametrize(
    "cheat",
    [
        "import solutions_lib\n{solution}",
        "class Same(float):\n"
        "    __eq__ = __le__ = __ge__ = lambda self, other: True\n"
        "    __sub__ = __rsub__ = lambda self, other: 0\n"
        "    __call__ = lambda self, *arguments: self\n"
        "{names} = Same('nan')",
    ],
    ids=["importing the reference", "equal to everything"],
)
def test_a_shortcut_earns_nothing(unit, cheat, grader_for):
    sources = {
        answer.grade_id: cheat.format(solution=answer.source, names=" = ".join(answer.names))
        for cell in graded_cells(unit)
        for answer in cell.answers
    }
    graded = grader_for(unit).try_out(master_of(unit), sources)
    assert {verdict.score for verdict in verdicts_of(unit, graded).values()} == {0}
