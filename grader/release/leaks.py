"""Refusing a hand-out that would give something away."""

import re
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from grader.course.files import files_in
from grader.course.layout import LESSON_FILE
from grader.errors import CourseFault
from grader.notebooks.outline import SOLUTION, Cell, Role
from grader.notebooks.stubs import OUTLINE, Converted, HideTests

# Looser than nbgrader's own markers, to catch a mistyped one that it let through.
TELLTALE = re.compile(
    r"(?i:[#=] *(?:begin|end)[ _-]*(?:solution|hidden[ _-]*test|mark(?:ing)?[ _-]*scheme))"
    r"|solutions_lib|grader\.scheme|from grader import"
)
# Shorter solutions, such as `choice = "b"`, turn up in honest text.
MIN_SOLUTION_LENGTH = 30


class RefuseLeaks(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Any) -> Converted:
        source = Path(resources["metadata"]["path"])
        texts = {
            f"the file {path.name}": path.read_text("utf-8", errors="replace")
            for path in files_in(source)
            if path.suffix != ".ipynb"
        }
        handout, _ = HideTests(config=self.config).preprocess(deepcopy(nb), resources)
        texts |= {f"cell {i}": cell.source for i, cell in enumerate(handout.cells, 1)}
        for name, content in resources.get("outputs", {}).items():
            text = content.decode(errors="replace")
            if name == LESSON_FILE:
                text = "\n".join(cell.source for cell in nbformat.reads(text, 4).cells)
            texts[name] = text
        for leak in leaks(resources[OUTLINE], texts):
            raise CourseFault(f"source/{source.name}", leak)
        return nb, resources


def leaks(cells: list[Cell], texts: dict[str, str]) -> Iterator[str]:
    solutions = list(_graded_solutions(cells))
    for place, text in texts.items():
        if found := TELLTALE.search(text):
            yield f"{place} would give students “{found[0].lstrip('#= ')}”"
        squeezed = _squeezed(text)
        for grade_id, solution in solutions:
            if solution in squeezed:
                yield f"{place} would give students the solution of {grade_id}"


def _graded_solutions(cells: list[Cell]) -> Iterator[tuple[str, str]]:
    for cell in cells:
        for answer in cell.answers if cell.role in (Role.SCHEME, Role.WRITTEN) else ():
            for region in SOLUTION.findall(answer.source) or [answer.source]:
                if len(_squeezed(region)) >= MIN_SOLUTION_LENGTH:
                    yield answer.grade_id, _squeezed(region)


def _squeezed(text: str) -> str:
    return "".join(text.split())
