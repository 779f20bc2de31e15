"""Joining the installed lessonkit to a course's own data, personal numbers and explorers.

A course's `lessonkit` folder has no `__init__.py`, so Python imports the installed package, and
this module points it at the course's files. A hand-out has both in one folder.
"""

import sys
from pathlib import Path

INSTALLED = Path(__file__).parent
SUBPACKAGES = ("data", "explorers", "personal")


def content_folder() -> Path:
    """That of the first course on the import path, unless this package comes before it."""
    for entry in sys.path:
        folder = Path(entry, "lessonkit").absolute()
        if folder == INSTALLED or (folder.is_dir() and Path(entry, "workbook.json").exists()):
            return folder
    return INSTALLED


def find_content() -> None:
    """Each of the packages calls this as it is imported. Call it again if `sys.path` changes."""
    folder = content_folder()
    sys.modules["lessonkit"].__path__ = list(map(str, dict.fromkeys([folder, INSTALLED])))
    for name in SUBPACKAGES:
        if package := sys.modules.get(f"lessonkit.{name}"):
            package.__path__ = [str(folder / name)]
