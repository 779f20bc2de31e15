"""Cutting the syllabus and the glossary down to a course's units."""

import re

import pytest

from grader.site import pages
from grader.site.units import UnitPage
from tests.support import ROOT, UNITS

SYLLABUS, GLOSSARY = ((ROOT / "course" / f"{n}.md").read_text() for n in ("syllabus", "glossary"))


def chosen(*names):
    return [UnitPage(name, name, name, "", None) for name in names]


def linked_units(text):
    return list(dict.fromkeys(re.findall(r"\(/units/(\w+)\.md", text)))


def test_what_is_left_out_is_dropped_and_the_order_is_the_courses():
    names = [UNITS[17], UNITS[3]]
    syllabus = pages.syllabus(SYLLABUS, chosen(*names), UNITS)
    assert re.findall(r"^### (.*)", syllabus, re.M) == names
    assert "Sigmoid" in syllabus and "Gini" not in syllabus
    glossary = pages.glossary(GLOSSARY, chosen(*names))
    assert "\nsigmoid\n" in glossary and "Gini" not in glossary
    assert set(linked_units(syllabus)) == set(linked_units(glossary)) == set(names)


@pytest.mark.parametrize(
    ("names", "holds"),
    [(UNITS, True), ([*UNITS, "own"], True), (UNITS[:-1], False), (UNITS[::-1], False)],
)
def test_a_term_plan_is_shown_only_while_it_holds(names, holds):
    assert ("| Week |" in pages.syllabus(SYLLABUS, chosen(*names), UNITS)) == holds


def test_a_renamed_unit_keeps_its_section_and_terms():
    units = [UnitPage("week one", UNITS[17], "Odds", "", None)]
    assert "`sigmoid_by_hand`" in pages.syllabus(SYLLABUS, units, ["week one"]).split("### Odds")[1]
    assert linked_units(pages.glossary(GLOSSARY, units)) == ["week_one"]


def test_an_instructors_own_sections_are_kept():
    text = "# Ours\n\n### Office hours\n\n| Day | Room |\n|---|---|\n| Monday | 4 |\n"
    assert pages.syllabus(text, chosen(*UNITS), UNITS).strip() == text.strip()
