"""What starts students' processes, whichever way this machine does it."""

import os
import sys
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from grader.course.course import Course
from grader.course.layout import INSTALLED
from grader.course.limits import Limits
from grader.errors import WorkbookError
from grader.run.scratch import Scratch

if TYPE_CHECKING:
    from grader.run.process import Process

Confinement = Literal["required", "if available", "none"]
# What Python and its libraries need in order to start. They are dropped before students' code runs.
STARTING_VARIABLES = (
    "HOME PATH LD_LIBRARY_PATH XDG_CACHE_HOME MPLCONFIGDIR OPENBLAS_CORETYPE "
    "SYSTEMROOT WINDIR COMSPEC PATHEXT USERPROFILE APPDATA LOCALAPPDATA TEMP"
)
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
START = (
    "import sys; sys.path[:0] = sys.argv[1:3]; "
    "from grader.run import paths; paths.install(); "
    "from grader.run.{} import main; main(*sys.argv[3:])"
)


class Launcher(ABC):
    def __init__(self, course: Course, confinement: Confinement = "required") -> None:
        self._confinement = "none" if course.limits.trust_submissions else confinement
        self._course_root = course.root
        try:
            self.scratch_root = Path(tempfile.mkdtemp(prefix="workbook-")).resolve()
        except OSError as error:
            raise WorkbookError(
                f"The temporary folder fails ({error.strerror}). Free some space, or set TMPDIR."
            ) from error
        self._environment = {
            **{name: os.environ[name] for name in STARTING_VARIABLES.split() if name in os.environ},
            **ONE_THREAD,
            "IPYTHONDIR": str(self.scratch_root / "ipython"),
            "JOBLIB_MULTIPROCESSING": "0",
            # Otherwise each thread reserves 64 MB, which counts towards the memory limit.
            "MALLOC_ARENA_MAX": "1",
            "MPLBACKEND": "module://grader.run.inline",
            "NBGRADER_EXECUTION": "autograde",
            "PYTHONHASHSEED": "0",
        }

    @abstractmethod
    def warm(self, modules: Iterable[str]) -> None:
        """Have these imported before students' code runs."""

    @abstractmethod
    def wait_until_ready(self) -> None:
        """Raise a WorkbookError if students' code cannot be run here, or must not be."""

    @abstractmethod
    def start(self, limits: Limits, scratch: Scratch) -> "Process": ...

    @abstractmethod
    def close(self) -> None: ...

    def _command(self, start: str, *arguments: object) -> list[str]:
        words = (self._course_root, INSTALLED, *arguments)
        return [sys.executable, "-P", "-X", "utf8", "-c", start, *map(str, words)]

    def _without_sandbox(self, why: str) -> None:
        if self._confinement == "required":
            raise WorkbookError(
                f"Nobody was graded, because the sandbox does not work here. {why}. "
                "Or, if you trust every submission, set c.Limits.trust_submissions = True in "
                "nbgrader_config.py (for `workbook mark`, add --trust-submissions)."
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
