"""Recognising a hand-out's own text, also after the master has been reworded."""

from functools import cache
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.preprocessors import NbGraderPreprocessor

from grader.course.files import digest


def text_digest(source: str) -> str:
    return digest(source.split())[:12]


def is_released_text(source: str, stamp: str) -> bool:
    found = text_digest(source)
    return found == stamp if stamp else found in _unstamped()


@cache
def _unstamped() -> set[str]:
    """The first release's hand-outs have no stamps, so the digests of their text are listed."""
    return set(Path(__file__).with_name("format1_text.txt").read_text().split())


class StampText(NbGraderPreprocessor):
    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Any:
        if cell.cell_type != "code" and not utils.is_solution(cell):
            cell.metadata["workbook"] = {"text": text_digest(cell.source)}
        return cell, resources
