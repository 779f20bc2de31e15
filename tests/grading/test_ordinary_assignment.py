"""nbgrader's own quickstart assignment, graded by stock nbgrader and by the workbook."""

import shutil

import nbformat
from nbgrader.api import Gradebook

from tests.courses import hand_in, program, workbook


def marks_in(root):
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as gradebook:
        return {
            (submission.student_id, notebook.name, grade.name): (
                grade.auto_score,
                grade.needs_manual_grade,
            )
            for submission in gradebook.assignment_submissions("ps1")
            for notebook in submission.notebooks
            for grade in notebook.grades
        }


def test_it_gets_the_marks_that_stock_nbgrader_gives(course, tmp_path):
    program(tmp_path, "nbgrader", "quickstart", "stock")
    stock = tmp_path / "stock"
    partial = nbformat.v4.new_code_cell("len(squares(3)) / 2")
    partial.metadata.nbgrader = {
        "grade": True,
        "grade_id": "partial",
        "locked": True,
        "points": 2,
        "schema_version": 3,
        "solution": False,
        "task": False,
    }
    first = nbformat.read(stock / "source/ps1/problem1.ipynb", 4)
    first.cells.append(partial)
    del partial["id"]  # The quickstart's format is older than cell ids.
    nbformat.write(first, stock / "source/ps1/problem1.ipynb")
    shutil.copytree(stock / "source" / "ps1", course / "source" / "ps1")
    first_release = workbook(course, "release", "ps1", fails=True)
    assert "(partial): the solution earns 1.5 of 2" in first_release
    partial.source = "len(squares(4)) / 2"
    for root in (stock, course):
        nbformat.write(first, root / "source/ps1/problem1.ipynb")
    program(stock, "nbgrader", "generate_assignment", "ps1")
    program(course, "nbgrader", "generate_assignment", "ps1")
    for name in ("problem1.ipynb", "problem2.ipynb"):
        solution = (stock / "source/ps1" / name).read_bytes()
        versions = {
            "right": solution,
            "mistaken": solution.replace(b"n + 1", b"n").replace(b"n+1", b"n"),
            "blank": (course / "release/ps1" / name).read_bytes(),
        }
        for root in (stock, course):
            for student, content in versions.items():
                hand_in(
                    root,
                    student,
                    content if student == "blank" else as_answered(stock, name, content),
                    name,
                    "ps1",
                )
    program(stock, "nbgrader", "autograde", "ps1")
    workbook(course, "grade", "ps1")
    expected = marks_in(stock)
    assert marks_in(course) == expected
    assert [expected[s, "problem1", "partial"][0] for s in ("right", "mistaken", "blank")] == [
        2,
        1.5,
        0,
    ]
    program(course, "nbgrader", "autograde", "ps1")
    assert marks_in(course) == expected
    workbook(course, "feedback", "ps1")
    page = (course / "feedback/mistaken/ps1/problem1.html").read_text()
    assert "The test failed" in page
    assert "assert squares" not in page


def as_answered(stock, name, solution):
    """The hand-out, with each answer cell taken from `solution`."""
    notebook = nbformat.read(stock / "release/ps1" / name, 4)
    answers = {
        cell.metadata.nbgrader.grade_id: cell.source
        for cell in nbformat.reads(solution.decode(), 4).cells
        if cell.metadata.get("nbgrader", {}).get("solution")
    }
    for cell in notebook.cells:
        cell.source = answers.get(cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source)
    return notebook
