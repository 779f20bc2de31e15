"""nbgrader's own quickstart assignment, graded by stock nbgrader and by the workbook."""

import re
import shutil

import nbformat
import pytest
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


@pytest.mark.sweep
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


def graded_cell(source, grade_id, points=None):
    cell = nbformat.v4.new_code_cell(source)
    is_test = points is not None
    cell.metadata.nbgrader = {
        "grade": is_test,
        "grade_id": grade_id,
        "locked": is_test,
        "schema_version": 3,
        "solution": not is_test,
        "task": False,
    } | ({"points": points} if is_test else {})
    return cell


def write_notebook(path, *cells):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(
        nbformat.v4.new_notebook(cells=list(cells), metadata={"kernelspec": kernel}), path
    )


def write_assignment(root, answers):
    """Each answer is tested against the value given with it."""
    cells = [nbformat.v4.new_markdown_cell("# Problem set one")]
    for name, (source, value) in answers.items():
        cells.append(
            graded_cell(f"### BEGIN SOLUTION\n{source}\n### END SOLUTION", f"{name}_answer")
        )
        cells.append(graded_cell(f"assert {name} == {value}", f"{name}_test", 1))
    write_notebook(root / "source/ps1/main.ipynb", *cells)


@pytest.mark.sweep
def test_other_notebooks_linked_data_and_commands_earn_what_they_do_in_stock(course, tmp_path):
    answers = {
        "ran": ("%run helper.ipynb\nran = double(2)", 4),
        "linked": ("linked = int(open('linked.txt').read())", 7),
        "in_folder": ("in_folder = int(open('data/shared.txt').read())", 7),
        "lines": ("n = !wc -l < d.txt\nlines = int(n[0])", 3),
    }
    stock, shared = tmp_path / "stock", tmp_path / "shared"
    shared.mkdir()
    (shared / "shared.txt").write_text("7")
    for root in (stock, course):
        write_assignment(root, answers)
        source = root / "source/ps1"
        helper = nbformat.v4.new_code_cell("def double(x): return 2 * x")
        write_notebook(source / "helper.ipynb", helper)
        (source / "d.txt").write_text("a\nb\nc\n")
        (source / "linked.txt").symlink_to(shared / "shared.txt")
        (source / "data").mkdir()
        (source / "data/shared.txt").symlink_to(shared / "shared.txt")
    (stock / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'stock'")
    program(stock, "nbgrader", "generate_assignment", "ps1")
    workbook(course, "release", "ps1")
    solution = (stock / "source/ps1/main.ipynb").read_bytes()
    mistaken = solution.replace(b"double(2)", b"double(3)").replace(b"wc -l", b"wc -c")
    for root in (stock, course):
        for student, content in {"right": solution, "mistaken": mistaken}.items():
            shutil.copytree(root / "release/ps1", root / "submitted" / student / "ps1")
            hand_in(root, student, as_answered(root, "main.ipynb", content), "main.ipynb", "ps1")
    program(stock, "nbgrader", "autograde", "ps1")
    workbook(course, "grade", "ps1")
    expected = marks_in(stock)
    assert {key: mark for key, (mark, _) in marks_in(course).items()} == {
        key: mark for key, (mark, _) in expected.items()
    }
    assert [expected["right", "main", f"{name}_test"][0] for name in answers] == [1, 1, 1, 1]
    assert [expected["mistaken", "main", f"{name}_test"][0] for name in answers] == [0, 1, 1, 0]
    workbook(course, "feedback", "ps1")
    page = (course / "feedback/mistaken/ps1/main.html").read_text()
    titles = re.findall(r"<h2><span>(.*?)</span>", page)
    assert [re.sub("<.*?>", "", title) for title in titles] == [f"{n}_test" for n in answers]


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import not_here\nvalue = not_here.one", "not_here"),
        ("n = !not_a_program\nvalue = int(n[0])", "shell command"),
        ("value = int(open('../../nbgrader_config.py').read())", "not in the hand-out"),
        ("value = int(input())", "typed input"),
    ],
)
def test_what_cannot_run_here_is_refused_with_its_cause(source, cause, course):
    write_assignment(course, {"value": (source, 1)})
    assert cause in workbook(course, "release", "ps1", fails=True)
