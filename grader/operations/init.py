"""Copying the course for an instructor to own."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from grader.course import layout
from grader.course.content import content_files
from grader.course.files import digest
from grader.course.privacy import protect_installed_answers
from grader.course.stamp import write_stamp
from grader.errors import WorkbookError

OTHER_FILES = (layout.CONFIG_FILE, layout.WIRING_FILE, ".gitignore", "autograded/README.md")


def init(destination: Path) -> Iterator[str]:
    yield from protect_installed_answers()
    copy_course(destination)
    yield f"The course is in {destination}. Go there and run `workbook release`."


def copy_course(destination: Path) -> None:
    if destination.exists() and (destination.is_file() or any(destination.iterdir())):
        raise WorkbookError(f"{destination} is not empty. Name a new folder.")
    destination.mkdir(parents=True, exist_ok=True)
    destination.chmod(0o700)
    supplied = layout.supplied_course()
    content = content_files(supplied)
    for name, path in (content | {name: supplied / name for name in OTHER_FILES}).items():
        (destination / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, destination / name)
    write_stamp(destination, {name: digest(path.read_bytes()) for name, path in content.items()})
