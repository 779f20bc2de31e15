"""A course folder. This module imports nothing slow, so that commands start at once."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from traitlets import TraitError
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from grader.course import layout
from grader.course.layout import CONFIG_FILE
from grader.course.limits import Limits
from grader.errors import WorkbookError

LOCK_WAIT_SECONDS = 600


class Course:
    def __init__(self, root: Path, config: Config) -> None:
        self.root, self.config = root, config
        # What has been read from the course, so that one command reads it once.
        self.cache: dict[Any, Any] = {}

    @classmethod
    def open(cls, root: Path) -> "Course":
        root = root.resolve()
        if not (root / CONFIG_FILE).is_file():
            raise WorkbookError(
                f"There is no {CONFIG_FILE} here. Go to your course's folder, "
                "or make one with `workbook init DIR`."
            )
        try:
            return cls(root, PyFileConfigLoader(CONFIG_FILE, path=str(root)).load_config())
        except Exception as error:
            raise WorkbookError(f"Fix {CONFIG_FILE}, which fails with {error!r}.") from error

    @cached_property
    def limits(self) -> Limits:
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
        known = sorted({path.parent.name for path in self.root.glob("source/*/*.ipynb")})
        found = []
        for name in (each.rstrip("/").removeprefix("source/") for each in wanted):
            fits = [name] if name in known else [unit for unit in known if unit.startswith(name)]
            if len(fits) != 1:
                raise WorkbookError(
                    f"Name one of these units, not {name}: {', '.join(fits or known)}."
                )
            found += fits
        return list(dict.fromkeys(found)) or known

    def source(self, unit: str) -> Path:
        return self.root / layout.SOURCE / unit

    def master_files(self, unit: str) -> list[Path]:
        return sorted(self.source(unit).glob("*.ipynb"))

    def lesson(self, unit: str) -> Path:
        return self.root / layout.LESSONS / f"{unit}.ipynb"

    def folder(self, stage: str, student: str, unit: str) -> Path:
        """A student's folder at a stage: "submitted", "autograded" or "feedback"."""
        return self.root / stage / student / unit

    def submitters(self, unit: str) -> list[str]:
        return sorted(p.parent.name for p in self.root.glob(f"submitted/*/{unit}") if p.is_dir())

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
