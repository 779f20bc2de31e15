"""Starting the warm parent, and asking it for student processes."""

import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, Self

from msgspec import msgpack

from grader.course.course import Course
from grader.course.layout import INSTALLED
from grader.errors import WorkbookError
from grader.run.messages import Fork, Warm

Confinement = Literal["required", "if available", "none"]
# What Python and its libraries need in order to start. The parent drops them before it forks.
STARTING_VARIABLES = "HOME PATH LD_LIBRARY_PATH XDG_CACHE_HOME MPLCONFIGDIR OPENBLAS_CORETYPE"
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
START = (
    "import sys; sys.path[:0] = sys.argv[1:3]; "
    "from grader.run import paths; paths.install(); "
    "from grader.run.parent import main; main(*sys.argv[3:])"
)


class ForkServer:
    """Starts warming at once, so that the caller can do its own importing meanwhile."""

    def __init__(self, course: Course, confinement: Confinement = "required") -> None:
        self._confinement = confinement = "none" if course.limits.trust_submissions else confinement
        self._ready = False
        try:
            self.scratch_root = Path(tempfile.mkdtemp(prefix="workbook-")).resolve()
        except OSError as error:
            raise WorkbookError(
                f"The temporary folder fails ({error.strerror}). Free some space, or set TMPDIR."
            ) from error
        self._control, theirs = socket.socketpair(type=socket.SOCK_DGRAM)
        environment = {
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
        paths = [course.root, INSTALLED]
        arguments = [
            theirs.fileno(),
            course.root,
            self.scratch_root,
            "confine" * (confinement != "none"),
        ]
        with theirs:
            self._parent = subprocess.Popen(
                [sys.executable, "-P", "-X", "utf8", "-c", START, *map(str, paths + arguments)],
                env=environment,
                cwd=self.scratch_root,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    @property
    def has_ended(self) -> bool:
        return self._parent.poll() is not None

    def warm(self, modules: Iterable[str]) -> None:
        self._send(Warm(sorted(modules)))

    def wait_until_ready(self) -> None:
        if self._ready:
            return
        assert self._parent.stdout
        report = self._parent.stdout.readline().decode()
        if not report:
            raise WorkbookError(
                "Python could not be started for students' code: see the error above."
            )
        if report.strip() and self._confinement == "required":
            raise WorkbookError(
                f"Nobody was graded, because the sandbox does not work here. {report.strip()}. "
                "Or, if you trust every submission, set c.Limits.trust_submissions = True in "
                "nbgrader_config.py."
            )
        self._ready = True

    def fork(self, order: Fork, descriptors: Sequence[int]) -> None:
        self.wait_until_ready()
        self._send(order, descriptors)

    def _send(self, order: Fork | Warm, descriptors: Sequence[int] = ()) -> None:
        try:
            socket.send_fds(self._control, [msgpack.encode(order)], descriptors)
        except OSError as error:
            raise WorkbookError(
                "The process that runs students' code has ended; run again."
            ) from error

    def close(self) -> None:
        self._parent.communicate()
        self._control.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
