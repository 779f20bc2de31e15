"""Starting the warm parent, and asking it for student processes."""

import socket
import subprocess
from collections.abc import Iterable, Sequence

from msgspec import msgpack

from grader.course.course import Course
from grader.course.limits import Limits
from grader.errors import WorkbookError
from grader.run import launcher
from grader.run.forked import ForkedProcess
from grader.run.messages import Start, Warm
from grader.run.scratch import Scratch

START = launcher.START.format("parent")


class ForkServer(launcher.Launcher):
    """Starts warming at once, so that the caller can do its own importing meanwhile."""

    def __init__(self, course: Course, confinement: launcher.Confinement = "required") -> None:
        super().__init__(course, confinement)
        self._ready = False
        self._control, theirs = socket.socketpair(type=socket.SOCK_DGRAM)
        confine = "confine" * (self._confinement != "none")
        with theirs:
            self._parent = subprocess.Popen(
                self._command(START, theirs.fileno(), course.root, self.scratch_root, confine),
                env=self._environment,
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
        if report.strip():
            self._without_sandbox(report.strip())
        self._ready = True

    def start(self, limits: Limits, scratch: Scratch) -> ForkedProcess:
        self.wait_until_ready()
        return ForkedProcess(self._send, limits, scratch)

    def _send(self, order: Start | Warm, descriptors: Sequence[int] = ()) -> None:
        try:
            socket.send_fds(self._control, [msgpack.encode(order)], descriptors)
        except OSError as error:
            raise WorkbookError(
                "The process that runs students' code has ended; run again."
            ) from error

    def close(self) -> None:
        self._parent.communicate()
        self._control.close()
