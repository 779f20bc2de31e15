"""Writing a unit of one's own, from `workbook new` and the manual's examples."""

import json
import re
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.courses import hand_in, program, standings_in, workbook
from tests.grading import damage
from tests.marks.small_unit import LAB, standing, submit, write_master
from tests.support import ROOT

OWN = "30_cafe"


def edit(root, unit, change):
    path = root / "source" / unit / f"{unit}.ipynb"
    notebook = nbformat.read(path, 4)
    change(notebook)
    nbformat.write(notebook, path)


def test_points_are_stated_once_in_the_cell(root, quick):
    def change(notebook):
        notebook.cells[0].source = "### Question 4: a number (2 points)"
        notebook.cells[3].source = "### Question: a reason"
        damage.cell(notebook, "a").metadata.nbgrader.points = 5

    edit(root, LAB, change)
    assert "add up to 2, so they were scaled to the cell's 5" in workbook(root, "release")
    released = (root / "release" / LAB / f"{LAB}.ipynb").read_text()
    assert "Question 4: a number (5 points)" in released
    assert "Question 5: a reason (2 points)" in released
    submit(root, why="")
    workbook(root, "grade")
    assert standing(root).final == 5


@pytest.mark.parametrize(
    ("cell", "old", "new", "says"),
    [
        ("a", "scheme.answer", "scheme.anser", "cell 3 (a), line 3: AttributeError"),
        ("a", "points=2)", "points=2", "cell 3 (a), line 3: SyntaxError"),
        ("a", "lambda: 1", "lambda: 1 / 0", "cell 3 (a), line 3: ZeroDivisionError"),
        (
            "a",
            "lambda: 1",
            "lambda b: b, of='b'",
            "cell 3 (a), line 3: NameError: b is not a given",
        ),
        ("a", "lambda: 1", "lambda: 2", "cell 3 (a): the solution earns 0 of 2"),
        ("a_answer", "a = 1", "a = b", "cell 2 (a_answer), line 2: NameError"),
        ("a_answer", "a = 1", "a = (1", "cell 2 (a_answer), line 2: SyntaxError"),
        ("a_answer", "### END SOLUTION", "", "cell 2 (a_answer), line 1: RuntimeError: no end"),
    ],
)
def test_an_error_names_the_cell_the_line_and_the_cause(root, quick, cell, old, new, says):
    edit(
        root,
        LAB,
        lambda n: damage.cell(n, cell).update(source=damage.cell(n, cell).source.replace(old, new)),
    )
    assert f"source/lab/lab.ipynb, {says}" in workbook(root, "release", fails=True)


def test_a_repeated_id_and_another_language_are_named(root, quick):
    edit(root, LAB, lambda n: damage.cell(n, "why").metadata.nbgrader.update(grade_id="a"))
    assert "cell 5 (a)" in workbook(root, "release", fails=True)
    write_master(root)
    edit(root, LAB, lambda n: n.metadata.kernelspec.update(language="R"))
    assert "language is R, and only Python" in workbook(root, "release", fails=True)


@pytest.mark.parametrize("name", ["../up", "2024", "class", "least_squares_by_hand"])
def test_a_name_that_cannot_be_used_is_refused(course, name):
    assert (
        "nother name" in (said := workbook(course, "new", name, fails=True))
        or "Name the unit" in said
    )


def test_a_new_unit_releases_as_it_stands_and_with_every_example_of_the_manual(course):
    shutil.rmtree(next((course / "source").iterdir()))
    workbook(course, "new", OWN)
    program(course, "workbook", "release")
    page = (ROOT / "docs" / "authors.md").read_text()
    examples = re.findall(r"^```(\w+)\n(.*?)\n```$", page, re.M | re.S)
    cells = []
    for number, (language, text) in enumerate(examples):
        marks = {"grade_id": f"example{number}", "schema_version": 3, "task": False}
        if language == "sh":
            assert f"workbook new {OWN}" in text
        elif text.startswith("# solutions_lib/"):
            with (course / text.split()[1]).open("a") as file:
                file.write(f"\n\n{text}\n")
        elif text.startswith("### Question"):
            cells.append(new_markdown_cell(text))
        else:
            is_test, is_written = "HIDDEN TESTS" in text, language == "markdown"
            marks |= {"grade": is_test or is_written, "solution": not is_test, "locked": is_test}
            marks |= {"points": 2} if marks["grade"] else {}
            make = new_markdown_cell if is_written else new_code_cell
            cells.append(make(text, metadata={"nbgrader": marks}))
    assert "def clean(" in "".join(cell.source for cell in cells)
    edit(course, OWN, lambda n: n.cells.__setitem__(slice(-2, -2), cells))
    program(course, "workbook", "release")

    notebook = json.loads((course / "release" / OWN / f"{OWN}.ipynb").read_text())
    master = nbformat.read(course / "source" / OWN / f"{OWN}.ipynb", 4)
    for cell, model in zip(notebook["cells"], master.cells, strict=True):
        if model.cell_type == "code" and model.metadata.nbgrader.solution:
            cell["source"] = model.source.replace("instructor", "ada")
    hand_in(course, "ada", notebook, f"{OWN}.ipynb", OWN)
    for step in ("grade", "feedback"):
        program(course, "workbook", step)
    assert standings_in(course, OWN)["ada"].final == 5 + 2 * sum(
        "HIDDEN" in c.source for c in cells
    )
