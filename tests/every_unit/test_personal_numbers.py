"""Personal numbers over many ids. Answers are typed straight onto the mark sheet."""

import math

import pytest

from grader.scheme.answers import Answer
from grader.scheme.calculation import Calculation
from grader.scheme.part import attempt
from grader.scheme.plots import Bars, Drawn, Line
from grader.scheme.question import walk
from grader.scheme.sheet import Sheet
from lessonkit.compare import leaves, outline, rounded
from lessonkit.probe import Probe
from tests.support import every_unit, graded_cells, master_of

how_many = pytest.mark.parametrize("count", [40, pytest.param(1000, marks=pytest.mark.sweep)])


def hand_worked(unit):
    """The questions made of calculations and choices alone, or that later ones may rest on."""
    return [
        q for q in master_of(unit).questions if any(isinstance(p, Calculation) for p in q.parts)
    ]


def personal_parts(unit, student_id):
    for question, sheet in walk(hand_worked(unit), student_id):
        for part in question.parts:
            if isinstance(part, Calculation) and any(map(sheet.is_personal, part.inputs)):
                yield part, sheet


def as_handed_in(part, value):
    if isinstance(part, Answer):
        return rounded(value, part.places)
    if isinstance(part, Bars):
        return [Drawn([], [], value, "", "")]
    if isinstance(part, Line):
        return [Drawn([], [[(x, value[0] + value[1] * x) for x in (0, 10)]], [], "", "")]
    return [Drawn(list(zip(*value)), [], [], "", "")]


@every_unit
@how_many
def test_no_id_is_degenerate_and_no_mistake_passes_as_right(unit, count):
    shapes, tables, faults = {}, set(), []
    for student_id in (f"s{number}" for number in range(count)):
        seen = []
        for part, sheet in personal_parts(unit, student_id):
            right = part.expected(sheet)
            seen.append(right)
            assert all(isinstance(each, str) or math.isfinite(each) for each in leaves(right))
            if isinstance(part, Answer) and not part.any_order:
                shape = repr(outline(right)).replace("0.0", "0")
                assert shapes.setdefault(part, shape) == shape, "the self-check assumes one shape"
            for mistake in part.mistakes:
                wrong = attempt(mistake.calculate, [sheet.true(name) for name in part.inputs])
                assert wrong is not ..., (student_id, mistake.name)
                verdict = part.recognise(as_handed_in(part, wrong), sheet, part.name)
                if verdict.outcome == "right":
                    faults.append((student_id, part.name, mistake.name))
        tables.add(repr(seen))
    assert faults == []
    assert len(tables) >= 0.99 * count


@every_unit
@how_many
@pytest.mark.usefixtures("without_slow_diagnosis")
def test_a_classmates_typed_answers_earn_under_a_fifth(unit, count, record_property):
    earned = available = 0
    for number in range(count):
        typed = {
            part.name: rounded(part.expected(sheet), part.places)
            for part, sheet in personal_parts(unit, f"s{number}")
            if isinstance(part, Answer)
        }
        sheet = Sheet(Probe(typed | {"student_id": f"s{number + 1}"}))
        for question in hand_worked(unit):
            for verdict in (each for each in question.judge(sheet) if each.name in typed):
                earned, available = earned + verdict.score, available + verdict.points
    record_property("classmate_share", earned / available)
    assert earned < 0.2 * available


@every_unit
def test_an_id_is_trimmed_and_case_insensitive(unit):
    draw = next(cell.question.numbers for cell in graded_cells(unit) if cell.question.numbers)
    assert draw.unit == unit
    assert repr(draw("  Zoë7 ")) == repr(draw("zoe\u03087")) != repr(draw("zoe7"))
