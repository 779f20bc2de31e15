"""A course folder. This module imports nothing slow, so that commands start at once."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from traitlets import TraitError
from traitlets.config import Config, Configurable

from grader.course import layout
from grader.course.layout import CONFIG_FILE
from grader.course.limits import Limits
from grader.course.settings import load_config
from grader.course.stamp import FORMAT, read_stamp
from grader.course.syllabus import Syllabus
from grader.errors import WorkbookError

LOCK_WAIT_SECONDS = 600
Settings = TypeVar("Settings", bound=Configurable)


class Course:
    def __init__(self, root: Path, config: Config) -> None:
        self.root, self.config = root, config
        # What has been read from the course, so that one command reads it once.
        self.cache: dict[Any, Any] = {}

    @classmethod
    def open(cls, root: Path, any_format: bool = False) -> "Course":
        root = root.resolve()
        check_is_course(root)
        if read_stamp(root).format < FORMAT and not any_format:
            raise WorkbookError("This course is in an older format: run `workbook upgrade`.")
        return cls(root, load_config(root))

    def __reduce__(self) -> tuple[Callable[[Path], "Course"], tuple[Path]]:
        """Another process opens the folder for itself."""
        return Course.open, (self.root,)

    def settings(self, kind: type[Settings]) -> Settings:
        """One of our own sections of the settings, checked."""
        section, names = kind.__name__, kind.class_trait_names(config=True)
        if unknown := self.config[section].keys() - names:
            raise WorkbookError(
                f"Fix {CONFIG_FILE}: c.{section} has {', '.join(names)}, not {min(unknown)}."
            )
        try:
            return kind(config=self.config)
        except TraitError as error:
            raise WorkbookError(f"Fix c.{section} in {CONFIG_FILE}: {error}") from error

    @cached_property
    def limits(self) -> Limits:
        return self.settings(Limits)

    @property
    def title(self) -> str:
        return self.settings(Syllabus).title

    @property
    def id(self) -> str:
        return self.config.CourseDirectory.get("course_id", "default_course")

    @property
    def gradebook_file(self) -> Path:
        return self.root / layout.GRADEBOOK_FILE

    def all_units(self) -> list[str]:
        """Every unit in source/, whether or not the course uses it."""
        folders = _folders_in(self.root / layout.SOURCE)
        return sorted(each.name for each in folders if self.master_files(each.name))

    def units(self, wanted: Sequence[str] = ()) -> list[str]:
        """The units named, each in full or by a start such as "04"; or all, in order."""
        present = self.all_units()
        try:
            used = _find(self.settings(Syllabus).units, present) or present
        except _NoSuchUnit as error:
            raise WorkbookError(f"Fix c.Syllabus.units in {CONFIG_FILE}. {error}") from error
        self._refuse_hidden_marks(present, used)
        try:
            return _find(wanted, used) or used
        except _NoSuchUnit:
            if left_out := [unit for unit in _find(wanted, present) if unit not in used]:
                raise WorkbookError(
                    f"The course does not use {left_out[0]}. Add it to c.Syllabus.units in "
                    f"{CONFIG_FILE}."
                ) from None
            raise

    def _refuse_hidden_marks(self, present: list[str], used: list[str]) -> None:
        students = _folders_in(self.root / layout.AUTOGRADED)
        graded = {unit.name for student in students for unit in _folders_in(student)}
        for unit in sorted(graded.difference(used)):
            raise WorkbookError(
                f"{unit} has been graded, so put it back in c.Syllabus.units in {CONFIG_FILE}."
                if unit in present
                else f"{unit} has been graded, but source/{unit} is not there. A graded unit keeps "
                "its name, so put the folder back under that name."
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

    def has_work(self, unit: str) -> bool:
        return any(Path(f, unit).is_dir() for f in _folders_in(self.root / layout.SUBMITTED))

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

        sys.path[:] = dict.fromkeys([str(self.root), *sys.path])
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


def check_is_course(root: Path) -> None:
    if not (root / CONFIG_FILE).is_file():
        raise WorkbookError(
            f"There is no {CONFIG_FILE} here. Go to your course's folder, "
            "or make one with `workbook init DIR`."
        )


def _folders_in(folder: Path | os.DirEntry[str]) -> list[os.DirEntry[str]]:
    entries = os.scandir(folder) if folder.is_dir() else ()
    return [each for each in entries if each.is_dir() and not each.name.startswith(".")]


class _NoSuchUnit(WorkbookError):
    pass


def _find(wanted: Sequence[str], known: list[str]) -> list[str]:
    found = []
    for name in (each.rstrip("/").removeprefix("source/") for each in wanted):
        fits = [name] if name in known else [unit for unit in known if unit.startswith(name)]
        if len(fits) != 1:
            raise _NoSuchUnit(f"Name one of these units, not {name}: {', '.join(fits or known)}.")
        found += fits
    return list(dict.fromkeys(found))
