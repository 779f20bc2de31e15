"""A master notebook, read once, beside the form in which students receive it."""

from pathlib import Path
from typing import Any

from nbgrader import nbgraderformat
from nbgrader.preprocessors import ComputeChecksums, LockCells
from traitlets.config import Config

from grader.course.course import Course
from grader.errors import CourseFault, WorkbookError
from grader.notebooks.numbers import StampNumbers
from grader.notebooks.outline import Cell
from grader.notebooks.stubs import OUTLINE, HideTests, StubSolutions
from grader.scheme.question import Question, walk

PYTHON_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
# From a master to its hand-out. A release saves the tests in the gradebook between the two.
REMOVE_SOLUTIONS = (LockCells, StubSolutions, StampNumbers)
REMOVE_TESTS = (HideTests, ComputeChecksums)


class Master:
    def __init__(self, path: Path, config: Config) -> None:
        self.name = path.stem
        where = f"source/{path.parent.name}/{path.name}"
        resources: dict[str, Any] = {"nbgrader": {"notebook": where}}
        try:
            notebook = nbgraderformat.reads(path.read_text(encoding="utf-8"), as_version=4)
            for step in (*REMOVE_SOLUTIONS, *REMOVE_TESTS):
                notebook, resources = step(config=config).preprocess(notebook, resources)
            self.cells: list[Cell] = resources[OUTLINE]
            # A test that fails with no student in sight must stop the run, not give out zeros.
            list(walk(self.questions))
        except WorkbookError:
            raise
        except Exception as error:
            raise CourseFault(where, repr(error)[:300]) from error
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


def load_masters(course: Course, unit: str) -> list[Master]:
    if (key := (Master, unit)) not in course.cache:
        course.activate()
        course.cache[key] = [Master(path, course.config) for path in course.master_files(unit)]
    return course.cache[key]


def cell_json(cell_type: str, cell_id: str, source: str, metadata: Any) -> dict[str, Any]:
    cell = {"cell_type": cell_type, "id": cell_id, "metadata": metadata, "source": source}
    return cell | {"execution_count": None, "outputs": []} if cell_type == "code" else cell
