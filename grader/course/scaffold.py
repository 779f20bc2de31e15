"""Copying the course for an instructor to own."""

import shutil
from pathlib import Path

from grader.errors import WorkbookError

PACKAGE = Path(__file__).parents[1]
CONTENT = ("course", "source", "autograded/README.md", "nbgrader_config.py", ".gitignore")
LIBRARIES = ("lessonkit", "solutions_lib")


def content_folder() -> Path:
    """A wheel carries the course inside this package; a checkout has it alongside."""
    bundled = PACKAGE / "bundled"
    return bundled if bundled.is_dir() else PACKAGE.parent


def copy_course(destination: Path) -> None:
    if destination.exists() and (destination.is_file() or any(destination.iterdir())):
        raise WorkbookError(f"{destination} is not empty. Name a new folder.")
    clutter = shutil.ignore_patterns("__pycache__", ".ipynb_checkpoints")
    for home, names in ((content_folder(), CONTENT), (PACKAGE.parent, LIBRARIES)):
        for name in names:
            (destination / name).parent.mkdir(parents=True, exist_ok=True)
            if (home / name).is_dir():
                shutil.copytree(home / name, destination / name, ignore=clutter)
            else:
                shutil.copy(home / name, destination / name)
