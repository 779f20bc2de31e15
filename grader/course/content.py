"""Which files are the installed engine's, and which are a course's own content."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from grader.course.files import files_in
from grader.course.layout import GENERATED, INSTALLED

# These draw the lessons' figures. Every other module at the top of lessonkit is the engine's.
LESSON_HELPERS = ("class_regions.py", "library_splits.py", "trails.py", "tree_drawing.py")
CONTENT_FOLDERS = ("course", "source", "lessonkit", "solutions_lib")

# By path from a course's folder, with forward slashes.
Files = dict[str, Path]


def engine_files() -> Files:
    """The students' part of the engine, which a release copies into each hand-out."""
    kit = INSTALLED / "lessonkit"
    paths = sorted([*kit.glob("*.py"), *kit.glob("*/__init__.py")])
    return _by_name(INSTALLED, [path for path in paths if path.name not in LESSON_HELPERS])


def content_files(root: Path, *folders: str) -> Files:
    """A checkout keeps the engine in the same folders, and that is left out."""
    found: Files = {}
    for folder in folders or CONTENT_FOLDERS:
        # The course in a wheel has no lessonkit of its own.
        home = INSTALLED if folder == "lessonkit" and not (root / folder).is_dir() else root
        found |= _by_name(home, files_in(home / folder, follow_links=True))
    engine = engine_files()
    return {name: path for name, path in found.items() if name not in engine}


def lessonkit_files(root: Path) -> Files:
    """The `lessonkit` folder as students have it."""
    return content_files(root, "lessonkit") | engine_files()


def _by_name(root: Path, paths: Iterable[Path]) -> Files:
    return {path.relative_to(root).as_posix(): path for path in paths}


def copy_editable(root: Path, destination: Path) -> None:
    """Copy all that an instructor can edit, and nothing that the workbook writes."""

    def left_out(folder: str, names: list[str]) -> list[str]:
        generated = GENERATED if Path(folder) == root else ()
        return [
            name for name in names if name.startswith((".", "__pycache__")) or name in generated
        ]

    shutil.copytree(root, destination, ignore=left_out, ignore_dangling_symlinks=True)
