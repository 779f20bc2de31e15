"""A course folder. This module imports nothing slow, so that commands start at once."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from traitlets import TraitError
from traitlets.config import Config

from grader.course import layout
from grader.course.layout import CONFIG_FILE
from grader.course.limits import Limits
from grader.course.settings import load_config
from grader.course.stamp import FORMAT, read_stamp
from grader.errors import WorkbookError

LOCK_WAIT_SECONDS = 600


class Course:
    def __init__(self, root: Path, config: Config) -> None:
        self.root, self.config = root, config
        # What has been read from the course, so that one command reads it once.
        self.cache: dict[Any, Any] = {}

    @classmethod
    def open(cls, root: Path, any_format: bool = False) -> "Course":
        root = root.resolve()
        if not (root / CONFIG_FILE).is_file():
            raise WorkbookError(
                f"There is no {CONFIG_FILE} here. Go to your course's folder, "
                "or make one with `workbook init DIR`."
            )
        if read_stamp(root).format < FORMAT and not any_format:
            raise WorkbookError("This course is in an older format: run `workbook upgrade`.")
        return cls(root, load_config(root))

    @cached_property
    def limits(self) -> Limits:
        settings = Limits.class_trait_names(config=True)
        if unknown := self.config.Limits.keys() - settings:
            raise WorkbookError(
                f"Fix {CONFIG_FILE}: c.Limits has {', '.join(settings)}, not {min(unknown)}."
            )
        try:
            return Limits(config=self.config)
        except TraitError as error:
            raise WorkbookError(f"Fix the limits in {CONFIG_FILE}: {error}") from error

    @property
    def id(self) -> str:
        return self.config.CourseDirectory.get("course_id", "default_course")

    @property
    def gradebook_file(self) -> Path:
        return self.root / layout.GRADEBOOK_FILE

    def units(self, wanted: Sequence[str] = ()) -> list[str]:
        """The units named, each in full or by a start such as "04"; all of them if none is."""
        known = sorted(
            f.name for f in _folders_in(self.root / layout.SOURCE) if self.master_files(f.name)
        )
        self._refuse_hidden_marks(known)
        found = []
        for name in (each.rstrip("/").removeprefix("source/") for each in wanted):
            fits = [name] if name in known else [unit for unit in known if unit.startswith(name)]
            if len(fits) != 1:
                raise WorkbookError(
                    f"Name one of these units, not {name}: {', '.join(fits or known)}."
                )
            found += fits
        return list(dict.fromkeys(found)) or known

    def _refuse_hidden_marks(self, known: list[str]) -> None:
        students = _folders_in(self.root / layout.AUTOGRADED)
        graded = {unit.name for student in students for unit in _folders_in(student)}
        for unit in sorted(graded.difference(known)):
            raise WorkbookError(
                f"{unit} has been graded, but source/{unit} is not there. A graded unit keeps its "
                "name, so put the folder back under that name."
            )

    def source(self, unit: str) -> Path:
        return self.root / layout.SOURCE / unit

    def master_files(self, unit: str) -> list[Path]:
        return sorted(self.source(unit).glob("[!.]*.ipynb"))

    def lesson(self, unit: str) -> Path:
        """It has the unit's name or, if the unit's folder has been renamed, its master's."""
        names = [f"{unit}.ipynb", *(path.name for path in self.master_files(unit))]
        paths = [self.root / layout.LESSONS / name for name in names]
        return next(filter(Path.exists, paths), paths[0])

    def folder(self, stage: str, student: str, unit: str) -> Path:
        """A student's folder at a stage: "submitted", "autograded" or "feedback"."""
        return self.root / stage / student / unit

    def submitters(self, unit: str) -> list[str]:
        return sorted(
            f.name for f in _folders_in(self.root / layout.SUBMITTED) if Path(f, unit).is_dir()
        )

    def collected(self, units: list[str]) -> list[str]:
        """Those of the units that have submissions. There must be one."""
        if found := list(filter(self.submitters, units)):
            return found
        raise WorkbookError("There is no work in submitted/. Run `workbook collect` first.")

    def unmatched(self, unit: str) -> Path:
        return self.root / layout.UNMATCHED / unit

    def activate(self) -> None:
        """Make this course's solutions_lib and lessonkit content the ones that are imported."""
        from lessonkit.content import find_content

        if str(self.root) not in sys.path[:1]:
            sys.path.insert(0, str(self.root))
        find_content()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Take the one turn at changing this course, waiting for whoever has it."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.root / layout.LOCK_FILE, is_singleton=True)
        try:
            try:
                lock.acquire(timeout=0)
            except Timeout:
                print("Waiting for another grader to finish with this course…", file=sys.stderr)
                lock.acquire(timeout=LOCK_WAIT_SECONDS)
        except Timeout as error:
            raise WorkbookError("Another grader is still at work here; try again later.") from error
        try:
            yield
        finally:
            lock.release()


def _folders_in(folder: Path | os.DirEntry[str]) -> list[os.DirEntry[str]]:
    entries = os.scandir(folder) if folder.is_dir() else ()
    return [each for each in entries if each.is_dir() and not each.name.startswith(".")]
