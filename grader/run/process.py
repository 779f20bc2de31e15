"""One student process, watched so that it stays within the course's limits."""

import os
import socket
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from grader.course.limits import Limits
from grader.errors import WorkbookError
from grader.run.channel import TICK_SECONDS, Channel, Closed, Stopped
from grader.run.messages import MAX_THREADS, PROGRESS, Start, Started
from grader.run.scratch import MAX_FILES, Scratch, is_overfull

# The process checks its files after each statement, which gives the same result on every run.
# The judge's look depends on timing, so it stops only what is this many times the limit.
FILES_BACKSTOP = 3


@dataclass
class Use:
    """What a student's process and those that it started have taken."""

    cpu_seconds: float
    children: int
    threads: int
    memory: int

    @classmethod
    def of(
        cls,
        living: Iterable[psutil.Process],
        children: int,
        memory: Callable[[psutil.Process], int],
    ) -> "Use":
        use = cls(0, children, 0, 0)
        for each in living:
            with suppress(psutil.Error):
                use.cpu_seconds += sum(each.cpu_times()[:4])
                use.threads = max(use.threads, each.num_threads())
                use.memory += memory(each)
        return use


class Process(ABC):
    _look_seconds = TICK_SECONDS

    def __init__(self, limits: Limits, scratch: Scratch) -> None:
        self._limits, self._scratch = limits, scratch
        self._next_look = float("inf")
        self.cpu_seconds = 0.0
        self.has_seen_hidden = False
        with ExitStack() as held:
            held.callback(scratch.give_back)
            descriptor, progress_file = tempfile.mkstemp(dir=scratch.home.parent)
            held.callback(_discard, progress_file)
            self._progress = held.enter_context(os.fdopen(descriptor, "r+b", buffering=0))
            self._clear_progress()
            self._order = Start(
                progress_file,
                str(scratch.home),
                str(scratch.folder),
                limits.memory_mb,
                limits.files_mb,
                scratch.bytes_given + limits.files_mb * 2**20,
                scratch.files_given + MAX_FILES,
                limits.output_kb,
                limits.processes,
            )
            self._line = self._launch(held)
            self._channel = Channel(self._line, self._watch)
            self._pid = self._wait_for_start()
            self._held = held.pop_all()
        self._next_look = time.monotonic() + self._look_seconds

    @abstractmethod
    def _launch(self, held: ExitStack) -> socket.socket:
        """Start the process and return the line to it. `held` is closed at its end."""

    @abstractmethod
    def _use(self) -> Use:
        """Raises Closed if the process has ended."""

    def ask(self, request: Any, kind: Any, seconds: float) -> Any:
        """Send a request and return its reply, or raise Stopped."""
        self._seconds = seconds
        # The last look was a fraction of a second of running time ago, which is precise enough.
        self._cpu_before, self._asked_at = self.cpu_seconds, time.monotonic()
        self._clear_progress()
        try:
            self._channel.send(request)
            return self._channel.receive(kind)
        except Closed as closed:
            raise self._over(self._last_words()[1]) or closed from None

    def branch(self, seconds: float) -> None:
        """Get ready for hidden inputs."""
        self.has_seen_hidden = True

    def forget_hidden(self) -> bool:
        """False if a trace of the hidden inputs may be left: use a new process."""
        return False

    @property
    def statement(self) -> int:
        """The number of the statement that was running, or -1."""
        return self._last_words()[0]

    def end(self) -> None:
        self._held.close()

    def _wait_for_start(self) -> int:
        try:
            started = self._channel.receive(Started)
        except Stopped:
            started = Started(0, "it ended at once")
        if started.failure:
            raise WorkbookError(f"A process for students' code would not start: {started.failure}.")
        return started.pid

    def _clear_progress(self) -> None:
        self._progress.seek(0)
        self._progress.write(PROGRESS.pack(-1, b""))

    def _last_words(self) -> tuple[int, str]:
        self._progress.seek(0)
        written = self._progress.read(PROGRESS.size)
        statement, limit = PROGRESS.unpack(written.ljust(PROGRESS.size, b"\0"))
        return statement, limit.rstrip(b"\0").decode("latin-1")

    def _watch(self) -> None:
        now = time.monotonic()
        if now < self._next_look:
            return
        use = self._use()
        self.cpu_seconds = max(self.cpu_seconds, use.cpu_seconds)
        limits, order = self._limits, self._order
        room = FILES_BACKSTOP * order.max_bytes, FILES_BACKSTOP * order.max_files
        exceeded = {
            "cpu": self.cpu_seconds - self._cpu_before > self._seconds,
            "wall": now - self._asked_at > limits.wall_seconds * self._seconds / limits.cpu_seconds,
            "processes": use.children > limits.processes or use.threads > MAX_THREADS + 1,
            "memory": use.memory > limits.memory_mb * 2**20,
            "files": is_overfull(self._scratch.home, *room),
        }
        # Counted from now, so that slow looks cannot take all the time.
        self._next_look = time.monotonic() + self._look_seconds
        if stopped := next((self._over(limit) for limit in exceeded if exceeded[limit]), None):
            raise stopped

    def _over(self, limit: str) -> Stopped | None:
        limits = self._limits
        reason = {
            "cpu": f"timed out: it ran past the limit of {self._seconds:g} seconds of CPU time",
            "wall": f"timed out: it waited past the limit of {limits.wall_seconds:g} seconds",
            "memory": f"used more than the limit of {limits.memory_mb} MB of memory",
            "processes": f"went past the limit of {limits.processes} child processes "
            f"or {MAX_THREADS} threads",
            "files": f"went past the limit of {limits.files_mb} MB in {MAX_FILES} files",
        }.get(limit)
        return Stopped(reason) if reason else None


def _discard(file: str) -> None:
    with suppress(PermissionError):  # Windows may not have let go of it yet.
        Path(file).unlink(missing_ok=True)
