"""The files that go out with a notebook: its self-checks, its lesson and lessonkit."""

import json
from copy import deepcopy
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from grader.course.content import lessonkit_files
from grader.course.course import Course
from grader.course.layout import LESSON_FILE
from grader.notebooks.outline import Cell
from grader.notebooks.stubs import OUTLINE, Converted, HideTests, drop_unused_attachments
from grader.release.pictures import refuse_answer_pictures
from grader.scheme.question import walk
from lessonkit.checks import CHECKS_FILE


class AddHandoutFiles(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Any) -> Converted:
        _drop_saved_state(nb)
        released, _ = HideTests(config=self.config).preprocess(deepcopy(nb), resources)
        refuse_answer_pictures(resources[OUTLINE], released, Path(resources["metadata"]["path"]))
        if checks := self_checks(resources[OUTLINE]):
            course = Course(Path(self.config.CourseDirectory.root), self.config)
            files = {name: path.read_bytes() for name, path in lessonkit_files(course.root).items()}
            entries = (f"{json.dumps(key)}: {json.dumps(each)}" for key, each in checks.items())
            files[CHECKS_FILE] = ("{\n" + ",\n".join(entries) + "\n}\n").encode()
            if (path := course.lesson(resources["nbgrader"]["assignment"])).exists():
                lesson = nbformat.read(path, as_version=4)
                _drop_saved_state(lesson)
                for cell in lesson.cells:
                    drop_unused_attachments(cell)
                files[LESSON_FILE] = nbformat.writes(lesson).encode()
            resources["outputs"] = files
        return nb, resources


def self_checks(cells: list[Cell]) -> dict[str, Any]:
    checked = {cell.question: cell for cell in cells if cell.question}
    return {
        checked[question].grade_id: {
            "title": checked[question].title,
            "practice": question.is_practice,
            "parts": [
                {"name": part.name, **part.self_check(sheet, question.is_practice)}
                for part in question.parts
            ],
        }
        for question, sheet in walk(checked)
    }


def _drop_saved_state(notebook: NotebookNode) -> None:
    """A notebook that its author has run keeps the results in outputs and in widget state."""
    notebook.metadata = {
        key: notebook.metadata[key] for key in ["kernelspec"] if key in notebook.metadata
    }
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
