"""Telling whether two versions of a unit give students the same personal numbers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from grader.course.files import digest
from grader.notebooks.outline import Cell
from grader.notebooks.stubs import OUTLINE, Converted
from grader.scheme.sheet import ID_NAME
from lessonkit.compare import rounded
from lessonkit.plain import plain

SAMPLE_IDS = ("", *(f"sample-{number}" for number in range(5)))
# The last digits of a float may differ between machines.
PLACES = 6


def number_digests(cells: Iterable[Cell], ids: Sequence[str] = SAMPLE_IDS) -> dict[str, str]:
    """For each personal number, a digest of the values that these ids get."""
    draws = dict.fromkeys(c.question.numbers for c in cells if c.question and c.question.numbers)
    values: dict[str, list[Any]] = {}
    for numbers in (draw(student_id) for draw in draws for student_id in ids):
        for name, value in vars(numbers).items():
            values.setdefault(name, []).append(rounded(plain(value), PLACES))
    return {name: digest(each)[:8] for name, each in values.items()}


def changed_numbers(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    """A number may be added or dropped, but one that both versions have must be the same."""
    return [name for name in new if name in old and old[name] != new[name]]


class StampNumbers(NbGraderPreprocessor):
    """Notes in the id cell which numbers a hand-out gives, so that another term's is recognised."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> Converted:
        for cell, planned in zip(nb.cells, resources[OUTLINE], strict=True):
            if planned.names == [ID_NAME]:
                cell.metadata["workbook"] = {"numbers": number_digests(resources[OUTLINE])}
        return nb, resources
