"""The course as a whole, against its syllabus and its glossary."""

import re

from tests.every_unit.test_lesson import explorers_of, sources
from tests.support import ROOT, UNITS, every_unit, graded_cells, headings_of, master_of, topic

_, *PIECES = re.split(r"^###? (.+)\n", (ROOT / "course" / "syllabus.md").read_text(), flags=re.M)
SECTIONS = dict(zip(PIECES[::2], PIECES[1::2]))
SYLLABUS = {name: text for name, text in SECTIONS.items() if name[0].isdigit()}
# The parts of jupyter-book/_toc.yml in INRIA/scikit-learn-mooc, at commit 007ae06.
MOOC_MODULES = [
    "Machine learning concepts",
    "The predictive modeling pipeline",
    "Selecting the best model",
    "Hyperparameter tuning",
    "Linear models",
    "Decision tree models",
    "Ensemble of models",
    "Evaluating model performance",
    "Feature selection",
    "Interpretation",
]


def rows_of(text):
    return [line.strip("| ").split(" | ") for line in text.splitlines() if line[:2] == "| "][1:]


GLOSSARY = rows_of((ROOT / "course" / "glossary.md").read_text())


def is_taught_and_asked(unit, section, question):
    questions = {cell.grade_id for cell in master_of(unit).cells if cell.question}
    return section in headings_of(unit) and question.strip("`") in questions


def test_the_course_is_complete():
    assert list(SYLLABUS) == UNITS == sorted(p.stem for p in ROOT.glob("course/lessons/*.ipynb"))
    assert len(UNITS) >= 21
    assert sum(len(graded_cells(unit)) for unit in UNITS) >= 150
    assert sum(len(explorers_of(unit)) for unit in UNITS) >= 20


def test_the_term_plan_has_each_unit_once_and_in_order():
    planned = ", ".join(units for _, units, _ in rows_of(SECTIONS["A fifteen-week term"]))
    assert planned.split(", ") == [str(int(unit[:2])) for unit in UNITS]


@every_unit
def test_each_topic_has_a_lesson_section_and_a_question(unit):
    rows = rows_of(SYLLABUS[unit])
    assert len(rows) >= 4
    assert [row for row in rows if not is_taught_and_asked(unit, *row[1:])] == []


@every_unit
def test_the_syllabus_and_the_master_need_the_same_units(unit):
    stated = re.search(r"\*\*Needs\*\* (.*?)\*\*", SYLLABUS[unit])[1]
    spans = re.findall(r"(\d+)(?: to (\d+))?", stated)
    needed = [each for first, last in spans for each in UNITS[int(first) - 1 : int(last or first)]]
    assert sorted(map(topic, needed)) == sorted(master_of(unit).needs)


def test_each_module_of_the_mooc_has_a_lesson_section_and_a_question():
    rows = rows_of(SECTIONS["The scikit-learn MOOC"])
    assert list(dict.fromkeys(row[0] for row in rows)) == MOOC_MODULES
    assert [row for row in rows if not is_taught_and_asked(UNITS[int(row[2]) - 1], *row[3:])] == []


def test_the_glossary_is_alphabetical_and_has_the_standard_terms_once():
    terms = [term.lower() for term, _, _ in GLOSSARY]
    assert terms == sorted(set(terms))
    assert {unit for _, _, unit in GLOSSARY} <= set(UNITS)
    standard = "hyperparameter,one-hot,loss function,likelihood,bootstrap,sensitivity,specificity"
    for wanted in standard.split(","):
        assert any(term.startswith(wanted) for term in terms), wanted


@every_unit
def test_each_glossary_term_is_in_the_lesson_that_it_names(unit):
    prose = " ".join(" ".join(sources(unit, "markdown")).replace("*", "").lower().split())
    terms = [term for term, _, named in GLOSSARY if named == unit]
    assert terms
    assert [term for term in terms if not re.search(rf"\b{re.escape(term.lower())}", prose)] == []
