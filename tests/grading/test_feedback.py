"""What a feedback page shows, and what neither it nor Formgrader lets through."""

import re
from html.parser import HTMLParser

import nbformat
import pytest
from nbconvert import HTMLExporter

from grader.feedback.page import PageQuestion
from grader.feedback.questions import QuestionCells, divide
from grader.notebooks.outline import Cell, Role
from lessonkit.plain import unpack
from tests.courses import UNIT, WRITTEN, hand_in, mark_by_hand, program, solved, workbook
from tests.grading import damage
from tests.support import master_of

MARKUP = (
    "<script>alert(1)</script> <img src=x onerror=alert(1)>\n\n<svg/onload=alert(1)>\n\n"
    "[a](javascript:alert(1)) ![b](https://example.org/alert.png) <https://example.org/alert>\n\n"
    "[c]: alert.html\n\n[c] $\\text{<script>alert(1)</script>}$ $\\href{javascript:alert(1)}{x}$\n\n"
    '```"><script>alert(1)</script>\nx\n```'
)


class Live(HTMLParser):
    """Collects whatever a browser would run or fetch that mentions "alert"."""

    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.found += [
            (tag, k, v) for k, v in attributes if "alert(" in (v or "") or "alert." in (v or "")
        ]

    def handle_data(self, data):
        if self.cdata_elem == "script" and "alert(1)" in data:
            self.found.append(data)


def page_of(root, student):
    return (root / "feedback" / student / UNIT / f"{UNIT}.html").read_text()


@pytest.fixture
def graded(course):
    wrong = "books_to_order = slope * my.new_class"
    hand_in(
        course,
        "ada",
        solved(
            "ada",
            next_order_answer=wrong,
            fit_line_answer="def fit_line(x, y):\n    raise ValueError(x)",
        ),
    )
    workbook(course, "grade")
    mark_by_hand(course, "ada", 1.5, comment="Nearly: $x^2$.")
    return course


def test_a_page_has_marks_answers_reasons_and_comments_and_no_secret(graded):
    workbook(graded, "feedback")
    page = page_of(graded, "ada")
    for shown in (
        "20.5 of 25",
        "books_to_order = slope",
        "the intercept left out",
        "<mi>x</mi><mn>2</mn></msup></mrow></math></span>.</p>\n</div>",
        "data:image/png",
    ):
        assert shown in page
    for secret in (
        "scheme.",
        "solutions_lib",
        "MARK SCHEME",
        "Mark scheme",
        "vertical against",
        "from_mean",
        "Worked solution",
    ):
        assert secret not in page
    assert "<code>ValueError" in page
    (part,) = next(c for c in master_of(UNIT).cells if c.grade_id == "fit_line").question.parts
    hidden = [str(unpack(call)[0]) for call in part.calls]
    assert not [x for x in hidden if x in page], "the hidden cases' inputs stay out"
    assert not re.search(r"<script|<link|(src|href)=\"(?!data:|#)", page)
    program(graded, "nbgrader", "generate_feedback", UNIT)
    assert page_of(graded, "ada") == page


def test_worked_solutions_use_the_students_numbers(graded):
    from lessonkit.personal.least_squares_by_hand import my_numbers

    workbook(graded, "feedback", "--solutions", "--closed")
    sizes = my_numbers("ada").students
    page = page_of(graded, "ada")
    assert " + ".join(map(str, sizes)) in page
    assert f"sum_x = {sum(sizes)}" in page
    assert "from_mean" in page
    assert "Mark scheme" not in page


def test_unreadable_work_gets_a_reason_and_no_zero(course):
    hand_in(course, "ada", b"")
    workbook(course, "grade")
    workbook(course, "feedback")
    assert "has no mark" in page_of(course, "ada")
    assert "is empty" in page_of(course, "ada")


def test_markup_is_inert_in_feedback_and_in_the_notebook_that_formgrader_shows(course):
    shows = (
        f"from IPython.display import *\nm = {MARKUP!r}\nprint(m)\n"
        "display(HTML(m), Markdown(m), Javascript('alert(1)'), SVG('<svg onload=\"alert(1)\"/>'))\n"
        "display({'image/png': '\"><script>alert(1)</script>'}, raw=True)\nraise ValueError(m)"
    )
    notebook = solved(
        "ada", next_order_answer=shows, student_id=f"student_id = {MARKUP!r}", **{WRITTEN: MARKUP}
    )
    for cell_type in ("markdown", "raw"):
        damage.insert(notebook, WRITTEN, damage.new_cell(MARKUP, cell_type))
    damage.cell(notebook, WRITTEN)["attachments"] = {
        "a.svg": {"image/svg+xml": "<svg onload=alert(1)>"}
    }
    hand_in(course, "ada", notebook, "<img src=x onerror=alert(1)>.ipynb")
    workbook(course, "grade")
    workbook(course, "feedback")
    shown = nbformat.read(course / "autograded" / "ada" / UNIT / f"{UNIT}.ipynb", 4)
    exporter = HTMLExporter(template_name="classic")
    for page in (page_of(course, "ada"), exporter.from_notebook_node(shown)[0]):
        assert "alert" in page
        assert Live(page).found == []
    raw = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(MARKUP)])
    assert Live(exporter.from_notebook_node(raw)[0]).found, "the check can see live markup"


def test_numbers_are_shown_however_a_set_up_cell_prints_them():
    master = master_of(UNIT)
    nodes = master.filled_in({})["cells"]
    damage.cell({"cells": nodes}, "my_films")["outputs"] = [
        {"output_type": "stream", "name": "stdout", "text": "printed\n"},
        {"output_type": "stream", "name": "stderr", "text": "a warning"},
        {"output_type": "display_data", "data": {"text/plain": ["dis", "played"]}},
    ]
    questions, _ = divide(master, nodes, set())
    shown = {each.cell.grade_id: each.numbers for each in questions if each.numbers}
    assert shown == {"film_deviations": ["printed", "displayed"]}


@pytest.mark.parametrize(("score", "section"), [(1, "Predicting"), (2, ""), (None, "")])
def test_a_written_answer_that_loses_marks_names_its_mark_schemes_section(score, section):
    cell = Cell(Role.WRITTEN, "markdown", "id", "why", "See “Predicting” in the lesson.", 2)
    question = PageQuestion(1, QuestionCells(cell, "Why?", ""), points=2, score=score)
    assert question.section == section
