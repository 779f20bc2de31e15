"""What each collection changed, so that it can be undone.

collections/UNIT/0001/ holds `changes.jsonl`, and in `before/` a copy of each folder as it was.
Both are written ahead of the change, so a collection that was cut short can be undone too.
"""

import os
import shutil
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import msgspec
from sqlalchemy import Connection, select

from grader.course.course import Course
from grader.course.deadlines import Deadlines, now
from grader.course.layout import AUTOGRADED, COLLECTIONS, FEEDBACK, SUBMITTED
from grader.errors import WorkbookError
from grader.gradebook.tables import ALIASES, STUDENTS, SUBMISSIONS
from grader.wording import counted

CHANGES_FILE = "changes.jsonl"


class Change(msgspec.Struct, omit_defaults=True):
    """One of these is set. The first change of a collection has its description."""

    description: str = ""
    folder: str = ""
    alias: tuple[str, str, str] | None = None
    enrolled: str = ""


class Journal:
    def __init__(self, course: Course, unit: str, source: str) -> None:
        self._course, self._unit, self._source = course, unit, source
        self._saved: set[Path] = set()
        self._students: set[str] = set()

    def has_changed(self, student: str) -> bool:
        return student in self._students

    def save(self, folder: Path) -> None:
        """Call it before a folder is made, changed, moved or removed."""
        if folder not in self._saved:
            self._saved.add(folder)
            name = folder.relative_to(self._course.root).as_posix()
            self._students.add(name.split("/")[1])
            if folder.exists():
                shutil.copytree(folder, self._folder / "before" / name, symlinks=True)
            self.note(Change(folder=name))

    def note(self, change: Change) -> None:
        _append(self._folder, change)

    @cached_property
    def _folder(self) -> Path:
        """Made at the first change, so that --undo passes over a collection that made none."""
        top = self._course.root / COLLECTIONS
        (top / self._unit).mkdir(parents=True, exist_ok=True)
        numbers = [int(name) for name in os.listdir(top / self._unit) if name.isdecimal()]  # noqa: PTH208
        folder = top / self._unit / f"{max(numbers, default=0) + 1:04}"
        folder.mkdir()
        # It holds students' work, whatever the course's own .gitignore lists.
        (top / ".gitignore").write_text("*\n")
        when = Deadlines.of(self._course).show(now())
        _append(folder, Change(f"{self._source}, of {when}"))
        return folder


def undo(course: Course, database: Connection, unit: str) -> Iterator[str]:
    """Take back the last collection. What it brought in is moved to `undone/`, never deleted."""
    found = (course.root / COLLECTIONS / unit).glob(f"*/{CHANGES_FILE}")
    logs = sorted(found, key=lambda path: (len(path.parent.name), path))
    if not logs:
        raise WorkbookError(f"{unit} has no collection to undo.")
    record = logs[-1].parent
    changes = msgspec.json.Decoder(Change).decode_lines(logs[-1].read_bytes())
    students = []
    for change in changes:
        if change.folder:
            _restore(course.root, record, change.folder)
            stage, student, *_ = change.folder.split("/")
            students += [student] if stage == SUBMITTED else []
        elif change.alias:
            alias = dict(zip(("kind", "value", "student"), change.alias))
            database.execute(ALIASES.delete().filter_by(**alias))
    for student in students:
        if not course.folder(SUBMITTED, student, unit).exists():
            for stage in (AUTOGRADED, FEEDBACK):
                shutil.rmtree(course.folder(stage, student, unit), ignore_errors=True)
    newcomers = [c.enrolled for c in changes if c.enrolled]
    database.execute(
        STUDENTS.delete().where(
            STUDENTS.c.id.in_([s for s in newcomers if not (course.root / SUBMITTED / s).exists()]),
            STUDENTS.c.id.not_in(select(SUBMISSIONS.c.student_id)),
            STUDENTS.c.id.not_in(select(ALIASES.c.student)),
        )
    )
    database.commit()
    logs[-1].rename(record / "undone.jsonl")
    yield f"{unit}: undid the collection from {changes[0].description}."
    yield f"  That changes the work of {counted(len(students), 'student')}. Run `workbook grade`."
    yield f"  What it brought in is in {(record / 'undone').relative_to(course.root)}/."


def _restore(root: Path, record: Path, name: str) -> None:
    """It can be repeated after an interruption."""
    folder, before, undone = root / name, record / "before" / name, record / "undone" / name
    if folder.exists() and not undone.exists():
        undone.parent.mkdir(parents=True, exist_ok=True)
        folder.rename(undone)
    if before.exists():
        shutil.copytree(before, folder, symlinks=True, dirs_exist_ok=True)
        return
    # An empty folder in submitted/ would still give an id its spelling.
    for parent in Path(name).parents[:-2]:
        if (root / parent).is_dir() and not any((root / parent).iterdir()):
            (root / parent).rmdir()


def _append(folder: Path, change: Change) -> None:
    with (folder / CHANGES_FILE).open("ab") as file:
        file.write(msgspec.json.encode(change) + b"\n")
