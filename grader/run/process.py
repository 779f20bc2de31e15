"""One student process, watched so that it stays within the course's limits."""

import os
import signal
import socket
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import psutil

from grader.course.limits import Limits
from grader.errors import WorkbookError
from grader.run import scratch
from grader.run.channel import TICK_SECONDS, Channel, Closed, Stopped
from grader.run.fork_server import ForkServer
from grader.run.messages import PROGRESS, Fork, Started

MAX_THREADS = 64


class Process:
    def __init__(self, fork_server: ForkServer, limits: Limits, files: Mapping[str, bytes]) -> None:
        self._limits = limits
        self._folder = scratch.create(fork_server.scratch_root, files)
        self._max_bytes = limits.files_mb * 2**20 + sum(map(len, files.values()))
        self._progress = tempfile.TemporaryFile(dir=fork_server.scratch_root)  # noqa: SIM115
        self._next_look = float("inf")
        ours, theirs = socket.socketpair()
        self._channel = Channel(ours, self._watch)
        order = Fork(
            str(self._folder), limits.memory_mb, limits.files_mb, limits.output_kb, limits.processes
        )
        with theirs:
            fork_server.fork(order, [theirs.fileno(), self._progress.fileno()])
        try:
            started = self._channel.receive(Started)
        except Stopped:
            started = Started(0, "it ended at once")
        if started.failure:
            raise WorkbookError(f"A process for students' code would not start: {started.failure}.")
        self._pid = started.pid
        self._next_look = time.monotonic() + TICK_SECONDS
        self.cpu_seconds = 0.0

    def ask(self, request: Any, kind: Any, seconds: float) -> Any:
        """Send a request and return its reply, or raise Stopped."""
        self._seconds = seconds
        # The last look was at most a tick of running time ago, which is precise enough.
        self._cpu_before, self._asked_at = self.cpu_seconds, time.monotonic()
        os.pwrite(self._progress.fileno(), PROGRESS.pack(-1, b""), 0)
        try:
            self._channel.send(request)
            return self._channel.receive(kind)
        except Closed as closed:
            raise self._over(self._last_words()[1]) or closed from None

    @property
    def statement(self) -> int:
        """The number of the statement that was running, or -1."""
        return self._last_words()[0]

    def end(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._pid, signal.SIGKILL)
        self._channel.close()
        self._progress.close()
        scratch.remove(self._folder)

    def _last_words(self) -> tuple[int, str]:
        written = os.pread(self._progress.fileno(), PROGRESS.size, 0)
        statement, limit = PROGRESS.unpack(written.ljust(PROGRESS.size, b"\0"))
        return statement, limit.rstrip(b"\0").decode("latin-1")

    def _watch(self) -> None:
        now = time.monotonic()
        if now < self._next_look:
            return
        self._next_look = now + TICK_SECONDS
        family, threads = [], 0
        with suppress(psutil.Error):
            process = psutil.Process(self._pid)
            may_fork = self._limits.processes or self._limits.trust_submissions
            family = process.children(recursive=True) if may_fork else []
            threads = process.num_threads()
            self.cpu_seconds = sum(sum(each.cpu_times()[:4]) for each in (process, *family))
        wall_limit = self._limits.wall_seconds * self._seconds / self._limits.cpu_seconds
        exceeded = {
            "cpu": self.cpu_seconds - self._cpu_before > self._seconds,
            "wall": now - self._asked_at > wall_limit,
            "processes": len(family) > self._limits.processes or threads > MAX_THREADS,
            "files": scratch.is_overfull(self._folder, self._max_bytes),
        }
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
            "files": f"went past the limit of {limits.files_mb} MB in {scratch.MAX_FILES} files",
        }.get(limit)
        return Stopped(reason) if reason else None
