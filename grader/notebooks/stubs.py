"""Preprocessors that swap solutions for stubs, and hidden tests for self-checks."""

import ast
import re
import textwrap
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import (
    ClearHiddenTests,
    ClearMarkScheme,
    ClearSolutions,
    NbGraderPreprocessor,
)

from grader.notebooks.outline import SOLUTION, outline
from grader.scheme.sheet import ID_NAME

OUTLINE = "workbook_outline"
Converted = tuple[NotebookNode, Any]


class StubSolutions(ClearSolutions):
    """Leaves `name = ...` and `return ...`, so that a blank hand-out runs without an error."""

    code_stub: dict[str, str]

    def preprocess(self, nb: NotebookNode, resources: Any) -> Converted:
        resources[OUTLINE] = outline(nb, resources["nbgrader"]["notebook"])
        return super().preprocess(nb, resources)

    def preprocess_cell(self, cell: NotebookNode, resources: Any, cell_index: int) -> Converted:
        self._names = resources[OUTLINE][cell_index].names
        return super().preprocess_cell(cell, resources, cell_index)

    def _replace_solution_region(self, cell: NotebookNode, language: str) -> bool:
        if not self._names:
            return super()._replace_solution_region(cell, language)
        usual, replaced = self.code_stub, False
        pieces = re.split(r"(?<=END SOLUTION)\n", cell.source)
        for index, piece in enumerate(pieces):
            region = SOLUTION.search(piece)
            self.code_stub = {language: _stub(region[1] if region else "", self._names)}
            part = NotebookNode(cell_type="code", source=piece)
            replaced |= super()._replace_solution_region(part, language)
            pieces[index] = part.source
        self.code_stub = usual
        cell.source = "\n".join(pieces) if replaced else _stub(cell.source, self._names)
        return True


class HideTests(NbGraderPreprocessor):
    """Leaves a self-check for each mark scheme, then removes what nbgrader would."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> Converted:
        for cell, planned in zip(nb.cells, resources[OUTLINE], strict=True):
            if planned.question:
                cell.source = f'lessonkit.check("{planned.grade_id}")'
        for step in (ClearHiddenTests, ClearMarkScheme):
            nb, resources = step(config=self.config).preprocess(nb, resources)
        return nb, resources


def _stub(solution: str, names: list[str]) -> str:
    if names == [ID_NAME]:
        return f'{ID_NAME} = ""'
    if textwrap.dedent(solution) != solution:
        return "# Your code here\nreturn ..."
    assigned = {
        node.id
        for node in ast.walk(ast.parse(solution))
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
    return "\n".join(f"{name} = ..." for name in names if name in assigned) or "# Your code here"
