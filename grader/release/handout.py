"""The files that go out with a notebook: its self-checks, its twins, its lesson and lessonkit."""

import gzip
import json
import re
from copy import deepcopy
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from grader.course.content import lessonkit_files
from grader.course.course import Course
from grader.course.layout import LESSON_FILE
from grader.notebooks.outline import Cell, Role
from grader.notebooks.stubs import OUTLINE, Converted, HideTests, drop_unused_attachments
from grader.release.calculations import Calculations
from grader.release.checks import layout, self_checks
from grader.release.pictures import refuse_answer_pictures
from grader.release.twins import twin_pools
from lessonkit.handout import CHECKS_FILE, NOTEBOOK, RELEASE_FILE, TWINS_FILE

DISTRIBUTION = "supervised-learning-workbook"


class AddHandoutFiles(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Any) -> Converted:
        _drop_saved_state(nb)
        cells = resources[OUTLINE]
        released, _ = HideTests(config=self.config).preprocess(deepcopy(nb), resources)
        refuse_answer_pictures(cells, released, Path(resources["metadata"]["path"]))
        if any(cell.question for cell in cells):
            course = Course(Path(self.config.CourseDirectory.root), self.config)
            files = {name: path.read_bytes() for name, path in lessonkit_files(course.root).items()}
            files |= generated_files(cells, released, resources["nbgrader"]["notebook"])
            if (path := course.lesson(resources["nbgrader"]["assignment"])).exists():
                lesson = nbformat.read(path, as_version=4)
                _drop_saved_state(lesson)
                for cell in lesson.cells:
                    drop_unused_attachments(cell)
                files[LESSON_FILE] = nbformat.writes(lesson).encode()
            resources["outputs"] = files
        return nb, resources


def generated_files(cells: list[Cell], released: NotebookNode, name: str) -> dict[str, bytes]:
    """The files that lessonkit reads in a hand-out. The same course always gives the same bytes."""
    calculations = Calculations(cell.question for cell in cells if cell.question)
    checks, pools = self_checks(cells, calculations), twin_pools(cells, calculations)
    for grade_id, number in _question_numbers(cells).items():
        if grade_id in pools:
            checks[grade_id]["twin"] = number
    checks[NOTEBOOK] = layout(cells, released, name)
    entries = (f"{json.dumps(key)}: {json.dumps(each)}" for key, each in checks.items())
    release = {"version": metadata.version(DISTRIBUTION), "modules": _modules()}
    return {
        CHECKS_FILE: ("{\n" + ",\n".join(entries) + "\n}\n").encode(),
        RELEASE_FILE: json.dumps(release).encode(),
        TWINS_FILE: gzip.compress(json.dumps(pools, separators=(",", ":")).encode(), mtime=0),
    }


def _question_numbers(cells: list[Cell]) -> dict[str, int | str]:
    """The number in each graded question's title, or its grade id if it has none of its own."""
    graded = [cell for cell in cells if cell.role is Role.SCHEME]
    found = [re.match(r"[^\d:]*(\d*)", cell.title)[1] for cell in graded]  # type: ignore[index]
    return {
        cell.grade_id: int(number) if number and found.count(number) == 1 else cell.grade_id
        for cell, number in zip(graded, found)
    }


@cache
def _modules() -> list[str]:
    """What a student's code can import when it is graded here, besides the standard library."""
    provided = metadata.packages_distributions()
    names = [name for name, by in provided.items() if DISTRIBUTION not in by]
    return sorted({"lessonkit", *filter(str.isidentifier, names)})


def _drop_saved_state(notebook: NotebookNode) -> None:
    """A notebook that its author has run keeps the results in outputs and in widget state."""
    notebook.metadata = {
        key: each for key, each in notebook.metadata.items() if key == "kernelspec"
    }
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
