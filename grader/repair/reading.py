"""Reading a submitted notebook, taking only what its cells say."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from grader.course.files import MAX_FILE_BYTES
from lessonkit.plain import clean_text

MAX_JSON_DEPTH = 100
MAX_CELLS = 2_000
MAX_SOURCE_LENGTH = 5_000_000


class Unreadable(Exception):
    """Its text completes a sentence that starts with the file's name."""


@dataclass(eq=False)
class SubmittedCell:
    cell_type: str
    source: str
    id: str = ""
    grade_id: str = ""
    checksum: str = ""
    attachments: dict[str, Any] = field(default_factory=dict)
    # A release stamps the id cell with digests of the personal numbers.
    numbers: dict[str, Any] = field(default_factory=dict)
    # And each cell of text with a digest of that text.
    stamp: str = ""


def read_cells(path: Path) -> list[SubmittedCell]:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise Unreadable(f"is larger than the limit of {MAX_FILE_BYTES // 2**20} MB")
    content = b""
    try:
        content = path.read_bytes()
        notebook = json.loads(content)
        _refuse_depth(notebook)
    except OSError as error:
        raise Unreadable(f"cannot be opened: {error.strerror}") from error
    except RecursionError as error:
        raise Unreadable(f"is nested deeper than the limit of {MAX_JSON_DEPTH} levels") from error
    except ValueError as error:
        raise Unreadable(_what_it_is(content)) from error
    return cells_of(notebook)


def cells_of(notebook: Any) -> list[SubmittedCell]:
    nodes = _field(notebook, "cells", list)
    if not nodes:
        raise Unreadable("is not a notebook, or has no cells")
    if len(nodes) > MAX_CELLS:
        raise Unreadable(f"has more cells than the limit of {MAX_CELLS:,}")
    cells = [_cell(node) for node in nodes]
    if sum(len(cell.source) for cell in cells) > MAX_SOURCE_LENGTH:
        raise Unreadable(
            f"has more text in its cells than the limit of {MAX_SOURCE_LENGTH:,} characters"
        )
    return cells


def _cell(node: Any) -> SubmittedCell:
    metadata = _field(node, "metadata", dict)
    marks = _field(metadata, "nbgrader", dict)
    lines = _field(node, "source", list) or [_field(node, "source", str)]
    source = "".join(line for line in lines if isinstance(line, str))
    return SubmittedCell(
        "code" if _field(node, "cell_type", str) == "code" else "markdown",
        clean_text(source, MAX_SOURCE_LENGTH + 1).replace("\r\n", "\n"),
        _field(node, "id", str) or _field(metadata, "id", str),
        _field(marks, "grade_id", str),
        _field(marks, "checksum", str),
        _field(node, "attachments", dict),
        _field(_field(metadata, "workbook", dict), "numbers", dict),
        _field(_field(metadata, "workbook", dict), "text", str),
    )


def _field(node: Any, key: str, kind: type) -> Any:
    value = node.get(key) if isinstance(node, dict) else None
    return value if isinstance(value, kind) else kind()


def _refuse_depth(notebook: Any) -> None:
    level = [notebook]
    for _ in range(MAX_JSON_DEPTH + 1):
        containers = (each for each in level if isinstance(each, dict | list))
        level = [
            v for each in containers for v in (each.values() if isinstance(each, dict) else each)
        ]
        if not level:
            return
    raise RecursionError


def _what_it_is(content: bytes) -> str:
    start = content[:200].strip()
    if not start:
        return "is empty"
    if start.startswith(b"<<<<<<<") or b"\n<<<<<<< " in content:
        return "holds an unresolved merge conflict"
    kinds = {
        b"<": "is a web page, not a notebook",
        b"%PDF": "is a PDF, not a notebook",
        b"PK": "is a zip archive, not a notebook",
        b"{": "is truncated or damaged",
    }
    return next(
        (kind for sign, kind in kinds.items() if start.startswith(sign)), "is not a notebook"
    )
