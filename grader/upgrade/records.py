"""Backing up a course, and carrying its stored results over an upgrade."""

import zipfile
from datetime import datetime
from pathlib import Path

from sqlalchemy import Connection

from grader.course import layout
from grader.course.content import CONTENT_FOLDERS
from grader.course.files import files_in
from grader.gradebook.pending import StoredResults
from grader.gradebook.writer import save_result

SETTINGS_AND_MARKS = (
    layout.CONFIG_FILE,
    layout.WIRING_FILE,
    layout.STAMP_FILE,
    layout.GRADEBOOK_FILE,
    ".gitignore",
)


def back_up(root: Path) -> Path:
    """Everything that an upgrade can change. It never touches students' files."""
    path = root / layout.BACKUPS / f"before-upgrade-{datetime.now():%Y-%m-%d-%H%M%S-%f}.zip"
    path.parent.mkdir(exist_ok=True)
    content = (each for folder in CONTENT_FOLDERS for each in files_in(root / folder, True))
    with zipfile.ZipFile(path, "x", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in filter(Path.is_file, (*content, *(root / name for name in SETTINGS_AND_MARKS))):
            archive.write(file, file.relative_to(root))
    return path


def carry_over(database: Connection, stored: StoredResults, old: str | None, new: str) -> None:
    """Keep as they are the marks that were given on content version `old`, or on any if None.

    With no engine on record, the next `grade` checks each mark and shows any difference first.
    """
    for result in stored.by_student.values():
        if old not in (None, result.course):
            continue
        result.course, result.engine = new, ""
        for notebook, marks in result.marks.items():
            for grade_id, mark in marks.items():
                mark.wording = ""  # New wording of a supplied question asks the same thing.
                if mark.points is None:
                    mark.points = stored.points.get((notebook, grade_id))
        save_result(database, result)
