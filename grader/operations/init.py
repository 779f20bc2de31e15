"""Copying the course for an instructor to own."""

import shutil
from pathlib import Path

from grader.course.content import content_files
from grader.course.layout import CONFIG_FILE, supplied_course
from grader.errors import WorkbookError

OTHER_FILES = (CONFIG_FILE, ".gitignore", "autograded/README.md")


def copy_course(destination: Path) -> None:
    if destination.exists() and (destination.is_file() or any(destination.iterdir())):
        raise WorkbookError(f"{destination} is not empty. Name a new folder.")
    for name in (*content_files(supplied_course()), *OTHER_FILES):
        (destination / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(supplied_course() / name, destination / name)
