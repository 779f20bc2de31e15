"""Preprocessors that swap solutions for stubs, and hidden tests for self-checks."""

import ast
import re
import textwrap
from typing import Any
from urllib.parse import unquote

from nbformat import NotebookNode
from nbgrader.preprocessors import (
    ClearHiddenTests,
    ClearMarkScheme,
    ClearSolutions,
    NbGraderPreprocessor,
)

from grader.notebooks.outline import SOLUTION, Role, outline
from grader.scheme.sheet import ID_NAME

OUTLINE = "workbook_outline"
Converted = tuple[NotebookNode, Any]
# A cell that imports lessonkit itself can say what to do when the cells above it have not run.
IMPORT = "import lessonkit\n\n"
# Python quotes the line in its error, so this is read even where no code of ours can run.
ID_COMMENT = "  # Type your id between the quotes."
ADDITIONS = re.compile(rf"\A\s*import lessonkit\s*\n|{re.escape(ID_COMMENT.strip())}")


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
        for step in (
            ClearHiddenTests(config=self.config),
            # It would refuse a picture in a mark scheme, which is removed below.
            ClearMarkScheme(config=self.config, check_attachment_leakage=False),
        ):
            nb, resources = step.preprocess(nb, resources)
        has_checks = any(planned.question for planned in resources[OUTLINE])
        for cell, planned in zip(nb.cells, resources[OUTLINE], strict=True):
            drop_unused_attachments(cell)
            if has_checks and planned.names == [ID_NAME]:
                blank = f'{ID_NAME} = ""'
                cell.source = IMPORT + cell.source.replace(blank, blank + ID_COMMENT)
            elif planned.role in (Role.SETUP, Role.UNMARKED, Role.SCHEME):
                uses = re.search(r"^lessonkit\.", cell.source, re.M)
                if has_checks and uses and not re.search("^import lessonkit", cell.source, re.M):
                    cell.source = IMPORT + cell.source
        return nb, resources


def without_additions(source: str) -> str:
    """A released cell without the help that a release adds, which older hand-outs lack."""
    return ADDITIONS.sub("", source)


def drop_unused_attachments(cell: NotebookNode) -> None:
    """A picture stays in a cell after the model answer or mark scheme that showed it has gone."""
    text = unquote(cell.source)
    shown = {
        name: picture
        for name, picture in cell.pop("attachments", {}).items()
        if re.search(rf"attachment:{re.escape(unquote(name))}(?![\w.-])", text)
    }
    if shown:
        cell.attachments = shown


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
