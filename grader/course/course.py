"""A course folder. This module imports nothing slow, so that commands start at once."""

import json
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from traitlets import TraitError
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from grader.course.limits import Limits
from grader.errors import WorkbookError

if TYPE_CHECKING:
    from grader.course.master import Master
    from grader.run.nursery import Confinement, Nursery

CONFIG_FILE = "nbgrader_config.py"
LOCK_WAIT_SECONDS = 600
SLOW_IMPORT = re.compile(r"(?:from|import) ((?:sklearn|scipy|pandas|lessonkit)[\w.]*)")


class Course:
    def __init__(self, root: Path, config: Config) -> None:
        self.root, self.config = root, config
        self._masters: dict[str, list[Master]] = {}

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
            raise WorkbookError(f"Mend {CONFIG_FILE}, which fails with {error!r}.") from error

    @cached_property
    def limits(self) -> Limits:
        try:
            return Limits(config=self.config)
        except TraitError as error:
            raise WorkbookError(f"Mend the limits in {CONFIG_FILE}: {error}") from error

    @property
    def id(self) -> str:
        return self.config.CourseDirectory.get("course_id", "default_course")

    @property
    def gradebook_file(self) -> Path:
        return self.root / "gradebook.db"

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
        return self.root / "source" / unit

    def master_files(self, unit: str) -> list[Path]:
        return sorted(self.source(unit).glob("*.ipynb"))

    def lesson(self, unit: str) -> Path:
        return self.root / "course" / "lessons" / f"{unit}.ipynb"

    def folder(self, stage: str, student: str, unit: str) -> Path:
        """A student's folder at a stage: "submitted", "autograded" or "feedback"."""
        return self.root / stage / student / unit

    def submitters(self, unit: str) -> list[str]:
        return sorted(p.parent.name for p in self.root.glob(f"submitted/*/{unit}") if p.is_dir())

    def masters(self, unit: str) -> list["Master"]:
        from grader.course.master import Master

        if unit not in self._masters:
            self._masters[unit] = [Master(path, self.config) for path in self.master_files(unit)]
        return self._masters[unit]

    def nursery(self, confinement: "Confinement" = "required") -> "Nursery":
        from grader.run.nursery import Nursery

        return Nursery(self.root, "none" if self.limits.trust_submissions else confinement)

    def libraries(self, unit: str) -> set[str]:
        """The slow modules that a unit's students will import, to be loaded before they fork."""
        sources = []
        for path in self.master_files(unit):
            try:
                sources += [
                    "".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]
                ]
            except (ValueError, LookupError, TypeError):
                continue  # Loading the master reports it properly.
        visible = (source for source in sources if "HIDDEN TESTS" not in source)
        found = {module for source in visible for module in SLOW_IMPORT.findall(source)}
        return {module for module in found if not module.startswith("lessonkit.explorers")}

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Take the one turn at changing this course, waiting for whoever has it."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.root / ".grading.lock", is_singleton=True)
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
