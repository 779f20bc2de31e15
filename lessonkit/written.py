"""Whether the answers that a person marks are written. Only the saved notebook can show that."""

import json
import os
from pathlib import Path
from typing import Any

from lessonkit import handout
from lessonkit.personal import normal_id


def saved_cells(student_id: object) -> list[dict[str, Any]]:
    """The cells of this student's notebook as it was last saved, or none if it is not here."""
    for name in (os.environ.get("JPY_SESSION_NAME", ""), handout.notebook().get("file", "")):
        try:
            cells = json.loads((handout.folder() / Path(name).name).read_bytes())["cells"]
            # Colab, for one, keeps the notebook elsewhere, and the copy here stays blank.
            if any(normal_id(student_id) in normal_id(_text(cell)) for cell in cells):
                return cells
        except (OSError, ValueError, LookupError, TypeError):
            continue
    return []


def is_written(answer: dict[str, Any], cells: list[dict[str, Any]]) -> bool | None:
    """None if its cell is not among these."""
    texts = [
        _text(cell).split()
        for cell in cells
        if cell.get("id") == answer["cell"]
        or cell.get("metadata", {}).get("nbgrader", {}).get("grade_id") == answer["id"]
    ]
    return any(text and text != answer["stub"].split() for text in texts) if texts else None


def _text(cell: dict[str, Any]) -> str:
    return "".join(cell["source"])
