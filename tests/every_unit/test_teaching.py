"""The teaching standard: say what will be learnt, show before asking, and explain each mark."""

import re

from grader.feedback.page import SECTION
from grader.notebooks.outline import Role
from grader.scheme.answers import Answer
from grader.scheme.functions import Function
from tests.every_unit.test_lesson import sources
from tests.support import UNITS, every_unit, graded_cells, headings_of, lesson_of, master_of, topic


@every_unit
def test_the_lesson_opens_with_its_objectives(unit):
    title, lead, objectives, *_ = lesson_of(unit).cells[0].source.split("\n\n")
    assert title.startswith(f"# {int(unit[:2])}. ")
    assert lead == "**After this lesson you can:**"
    assert 3 <= len(re.findall(r"^- ", objectives, re.M)) <= 5


@every_unit
def test_the_lesson_defines_a_function_and_uses_it(unit):
    code = "\n".join(sources(unit, "code"))
    defined = re.findall(r"^def (\w+)", code, re.M)
    assert any(len(re.findall(rf"\b{name}\b", code)) > 1 for name in defined)


@every_unit
def test_the_first_function_asked_for_is_practice(unit):
    questions = master_of(unit).questions
    first = next(q for q in questions if any(isinstance(part, Function) for part in q.parts))
    assert first.is_practice


@every_unit
def test_each_graded_part_leads_to_a_section_of_the_lesson(unit):
    headings = headings_of(unit)
    for cell in graded_cells(unit):
        assert [part.name for part in cell.question.parts if part.see not in headings] == []


@every_unit
def test_each_written_question_leads_to_a_section_of_the_lesson(unit):
    for cell in (each for each in master_of(unit).cells if each.role is Role.WRITTEN):
        (section,) = SECTION.findall(cell.source)
        assert section in headings_of(unit)


@every_unit
def test_each_graded_calculation_has_worked_steps(unit):
    parts = [part for cell in graded_cells(unit) for part in cell.question.parts]
    assert [part.name for part in parts if isinstance(part, Answer) and not part.working] == []


@every_unit
def test_a_baseline_is_never_called_a_benchmark(unit):
    """Some released variables have the word in their names, and those cannot change."""
    prompts = [cell.source for cell in master_of(unit).cells if cell.cell_type == "markdown"]
    text = "\n".join([*(cell.source for cell in lesson_of(unit).cells), *prompts])
    assert re.findall(r".*\bbenchmarks?\b.*", re.sub(r"`\w+`", "", text), re.I) == []


@every_unit
def test_it_builds_only_on_earlier_units(unit):
    earlier = UNITS[: UNITS.index(unit)]
    assert set(master_of(unit).needs) <= set(map(topic, earlier))
    assert bool(master_of(unit).needs) == bool(earlier)
