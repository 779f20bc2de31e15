"""Saying in which cell and on which line an author's error is."""

import re
import traceback
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from grader.errors import CourseFault


def place(notebook: str, index: int, grade_id: str) -> str:
    return f"{notebook}, cell {index + 1}" + (f" ({grade_id})" if grade_id else "")


def fault_in(where: str, error: BaseException, source: str = "", pattern: str = "") -> CourseFault:
    """`where` is a cell, and also the file name under which its `source` was compiled.

    An error that no line of the cell raised is put on the first line that `pattern` fits.
    """
    frames = traceback.extract_tb(error.__traceback__)
    lines: list[Any] = [frame.lineno for frame in frames if frame.filename == where]
    cause = f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename == where:
        lines, cause = [error.lineno], f"{type(error).__name__}: {error.msg}"
    lines = (
        lines
        or [n for n, line in enumerate(source.splitlines(), 1) if re.search(pattern, line)][:1]
    )
    content = [frame for frame in frames if _is_content(Path(frame.filename))]
    if content:
        cause += (
            f", in {'/'.join(Path(content[-1].filename).parts[-2:])}, line {content[-1].lineno}"
        )
    return CourseFault(where + "".join(f", line {line}" for line in lines[-1:]), cause[:500])


def fault_in_step(notebook: str, nb: NotebookNode, error: BaseException) -> CourseFault:
    """nbgrader's errors do not say which cell it was at, but its frames show it."""
    seen = [frame.f_locals.get("cell") for frame, _ in traceback.walk_tb(error.__traceback__)]
    for index, cell in enumerate(nb.cells):
        if any(cell is each for each in seen):
            where = place(notebook, index, cell.metadata.get("nbgrader", {}).get("grade_id", ""))
            text = error.text.strip() if isinstance(error, SyntaxError) and error.text else "BEGIN "
            return fault_in(where, error, cell.source, re.escape(text))
    return fault_in(notebook, error)


def _is_content(path: Path) -> bool:
    is_numbers = path.parent.name == "personal" and path.stem != "__init__"
    return "solutions_lib" in path.parts or is_numbers
