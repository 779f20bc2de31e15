"""The cells of a rebuilt notebook."""

from dataclasses import dataclass, field
from typing import Any

from grader.notebooks.outline import Cell
from grader.repair.matching import same_text
from grader.scheme.sheet import ID_NAME


@dataclass(eq=False)
class Slot:
    """A cell of the rebuilt notebook. One that the student added has no `planned` cell."""

    planned: Cell | None
    cell_type: str
    source: str
    attachments: dict[str, Any] = field(default_factory=dict)
    # The locked cell or text that the student typed this in. It is shown, and never run.
    typed_in: Cell | None = None
    # For an answer: why a person should look if it loses marks.
    doubt: str = ""
    # For a blank answer that a person marks: the student's work on it may be in another cell.
    may_be_elsewhere: bool = False

    @property
    def attempted(self) -> bool:
        untouched = self.planned and same_text(self.source, self.planned.stub)
        return bool(self.source.strip()) and not untouched

    @property
    def is_run(self) -> bool:
        return self.cell_type == "code" and not self.typed_in


def where(cell: Cell) -> str:
    """It follows "the cell", and says which one in words that the student has seen."""
    if cell.grade_id == ID_NAME:
        return "for the student id"
    return f"under “{cell.title}”" if cell.title else cell.grade_id or "at the top"
