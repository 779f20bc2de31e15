"""Copying the course for an instructor to own."""

import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path

from grader.course import layout
from grader.course.content import Files, content_files
from grader.course.course import Course
from grader.course.files import digest
from grader.course.privacy import protect_installed_answers
from grader.course.stamp import read_stamp, write_stamp
from grader.errors import WorkbookError

OTHER_FILES = (layout.CONFIG_FILE, layout.WIRING_FILE, ".gitignore", "autograded/README.md")


def init(destination: Path, last_term: Path | None = None) -> Iterator[str]:
    yield from protect_installed_answers()
    if last_term:
        yield from _start_term(destination, Course.open(last_term))
    else:
        copy_course(destination)
    yield f"The course is in {destination}. Go there and run `workbook release`."


def copy_course(destination: Path) -> None:
    supplied = layout.supplied_course()
    content = content_files(supplied)
    _copy(content | {name: supplied / name for name in OTHER_FILES}, destination)
    write_stamp(destination, {name: digest(path.read_bytes()) for name, path in content.items()})


def _start_term(destination: Path, last: Course) -> Iterator[str]:
    """Only content is copied: any other file in a course's folder may be about its students."""
    if destination.resolve().is_relative_to(last.root):
        raise WorkbookError(f"{destination} is inside the old course. Name a folder beside it.")
    files = content_files(last.root) | {path.name: path for path in last.root.glob("*.py")}
    files |= {name: last.root / name for name in OTHER_FILES if (last.root / name).exists()}
    _copy(files, destination)
    (destination / layout.TERM_FILE).write_text(f"{secrets.token_hex(8)}\n")
    write_stamp(destination, read_stamp(last.root).origin)
    yield "It has your edits and settings, no students or due dates, and new numbers for every id."
    if not Path(last.config.Exchange.root).is_relative_to(last.root):
        yield (
            f"  Give it a new c.CourseDirectory.course_id in {layout.CONFIG_FILE}, or it will "
            "share last term's folder in the exchange."
        )


def _copy(files: Files, destination: Path) -> None:
    if destination.exists() and (destination.is_file() or any(destination.iterdir())):
        raise WorkbookError(f"{destination} is not empty. Name a new folder.")
    destination.mkdir(parents=True, exist_ok=True)
    destination.chmod(0o700)
    for name, path in files.items():
        (destination / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, destination / name)
