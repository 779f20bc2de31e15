"""A master notebook, read once, beside the form in which students receive it."""

import re
from contextlib import chdir
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader import nbgraderformat
from nbgrader.preprocessors import ComputeChecksums, LockCells
from traitlets.config import Config

from grader.course.course import Course
from grader.errors import CourseFault, WorkbookError
from grader.notebooks.faults import fault_in, fault_in_step
from grader.notebooks.headings import CompleteHeadings
from grader.notebooks.numbers import StampNumbers
from grader.notebooks.outline import Cell
from grader.notebooks.stubs import OUTLINE, HideTests, StubSolutions
from grader.notebooks.wording import StampText
from grader.scheme.question import Question
from grader.scheme.sheet import NoWork, Sheet

PYTHON_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
# From a master to its hand-out. A release saves the tests in the gradebook between the two.
REMOVE_SOLUTIONS = (CompleteHeadings, LockCells, StubSolutions, StampNumbers)
REMOVE_TESTS = (HideTests, StampText, ComputeChecksums)


class Master:
    def __init__(self, path: Path, config: Config) -> None:
        self.name, self.folder = path.stem, path.parent
        where = f"source/{path.parent.name}/{path.name}"
        resources: dict[str, Any] = {"nbgrader": {"notebook": where}}
        notebook = _read(path, where)
        # A mark scheme may read a file beside its master, as it would in a kernel.
        with chdir(path.parent):
            try:
                for step in (*REMOVE_SOLUTIONS, *REMOVE_TESTS):
                    notebook, resources = step(config=config).preprocess(notebook, resources)
            except WorkbookError:
                raise
            except Exception as error:
                raise fault_in_step(where, notebook, error) from error
            self.cells: list[Cell] = resources[OUTLINE]
            _try_tests(self.cells)
        for cell, released in zip(self.cells, notebook.cells, strict=True):
            cell.stub, cell.metadata = released.source, released.metadata
        self.metadata = {"kernelspec": notebook.metadata.get("kernelspec", PYTHON_KERNEL)}
        # The units that this one builds on, each by its name or its topic.
        self.needs: list[str] = notebook.metadata.get("workbook", {}).get("needs", [])
        stamps = (cell.metadata.get("workbook", {}).get("numbers") for cell in self.cells)
        self.numbers: dict[str, str] = next(filter(None, stamps), {})

    @property
    def questions(self) -> list[Question]:
        return [cell.question for cell in self.cells if cell.question]

    @property
    def marked(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.points is not None]

    def filled_in(self, answers: dict[str, str]) -> dict[str, Any]:
        """The hand-out as a student would save it, with these sources in its answer cells."""
        return self.notebook(
            [
                cell_json(
                    cell.cell_type, cell.id, answers.get(cell.grade_id, cell.stub), cell.metadata
                )
                for cell in self.cells
            ]
        )

    def solutions(self) -> dict[str, str]:
        return {cell.grade_id: cell.source for cell in self.cells if cell.is_answer}

    def notebook(self, cells: list[dict[str, Any]]) -> dict[str, Any]:
        return {"cells": cells, "metadata": self.metadata, "nbformat": 4, "nbformat_minor": 5}


def _read(path: Path, where: str) -> NotebookNode:
    notebook = nbformat.v4.new_notebook()
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8"), as_version=4)
        nbgraderformat.MetadataValidator().validate_nb(notebook)
    except Exception as error:
        raise fault_in_step(where, notebook, error) from error
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise CourseFault(where, f"its kernel's language is {language}, and only Python is graded")
    return notebook


def _try_tests(cells: list[Cell]) -> None:
    """A test that fails with no student in sight must stop the run, not give out zeros."""
    sheet = Sheet(NoWork())
    for cell in cells:
        for part in cell.question.parts if cell.question else ():
            assert cell.question
            sheet.question = cell.question
            try:
                part.judge(sheet)
            except Exception as error:
                raise fault_in(
                    cell.where, error, cell.source, f"[\"']{re.escape(part.name)}"
                ) from error


def load_masters(course: Course, unit: str) -> list[Master]:
    if (key := (Master, unit)) not in course.cache:
        course.activate()
        course.cache[key] = [Master(path, course.config) for path in course.master_files(unit)]
    return course.cache[key]


def cell_json(cell_type: str, cell_id: str, source: str, metadata: Any) -> dict[str, Any]:
    cell = {"cell_type": cell_type, "id": cell_id, "metadata": metadata, "source": source}
    return cell | {"execution_count": None, "outputs": []} if cell_type == "code" else cell
