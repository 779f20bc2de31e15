"""The demo's own copy of the course."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from traitlets.config import Config

from grader.course.course import Course
from grader.course.layout import supplied_course
from grader.errors import WorkbookError
from grader.operations.init import copy_course

MARKER = ".made-by-workbook-demo"


def scratch_course(directory: Path | None, wanted: Sequence[str]) -> Path:
    """It replaces a folder only if an earlier demo made it."""
    units = Course(supplied_course(), Config()).units(wanted)
    root = (directory or Path(tempfile.mkdtemp(prefix="workbook-demo-"))).resolve()
    if (root / MARKER).is_file():
        if Path.cwd().is_relative_to(root):
            raise WorkbookError(f"The demo would replace {root}, where you are. Leave it first.")
        shutil.rmtree(root)
    copy_course(root)
    (root / MARKER).write_text("`workbook demo` made this folder, and may replace it.\n")
    for folder in (root / "source").glob("*/"):
        if folder.name not in units:
            shutil.rmtree(folder)
    return root
