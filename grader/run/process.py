"""One student process, watched so that it stays within the course's limits."""

import fcntl
import os
import signal
import socket
import sys
import tempfile
import termios
import time
from contextlib import ExitStack, suppress
from typing import Any

import psutil

from grader.course.limits import Limits
from grader.errors import WorkbookError
from grader.run import family
from grader.run.channel import TICK_SECONDS, Channel, Closed, Garbled, Stopped
from grader.run.fork_server import ForkServer
from grader.run.messages import MAX_THREADS, PROGRESS, SIGNAL, Branch, Fork, Started
from grader.run.scratch import MAX_FILES, Listing, Scratch, is_overfull

# The process checks its files after each statement, which gives the same result on every run.
# The judge's look depends on timing, so it stops only what is this many times the limit.
FILES_BACKSTOP = 3
PASSED_ON = (signal.SIGTERM, signal.SIGKILL, signal.SIGINT)


class Process:
    def __init__(self, fork_server: ForkServer, limits: Limits, scratch: Scratch) -> None:
        self._limits, self._scratch = limits, scratch
        self._next_look = float("inf")
        self.cpu_seconds = 0.0
        # Whether hidden inputs have been sent, and the fork that took them if there is one.
        self.has_seen_hidden, self._branch = False, 0
        self._files_before: Listing | None = None
        self._order = Fork(
            str(scratch.home),
            str(scratch.folder),
            limits.memory_mb,
            limits.files_mb,
            scratch.bytes_given + limits.files_mb * 2**20,
            scratch.files_given + MAX_FILES,
            limits.output_kb,
            limits.processes,
        )
        with ExitStack() as held:
            held.callback(scratch.give_back)
            self._progress = held.enter_context(
                tempfile.TemporaryFile(dir=fork_server.scratch_root)
            )
            self._clear_progress()
            self._line, theirs = socket.socketpair()
            self._channel = Channel(held.enter_context(self._line), self._watch)
            self._signals, their_signals = os.pipe()
            held.callback(os.close, self._signals)
            os.set_blocking(self._signals, False)
            with theirs, os.fdopen(their_signals, "wb"):
                descriptors = [theirs.fileno(), self._progress.fileno(), their_signals]
                fork_server.fork(self._order, descriptors)
            self._pid = self._wait_for_start()
            self._held = held.pop_all()
        self._may_branch = sys.platform == "linux"
        self._given = family.open_files(self._pid) if self._may_branch else set()
        self._next_look = time.monotonic() + TICK_SECONDS

    def ask(self, request: Any, kind: Any, seconds: float) -> Any:
        """Send a request and return its reply, or raise Stopped."""
        self._seconds = seconds
        # The last look was at most a tick of running time ago, which is precise enough.
        self._cpu_before, self._asked_at = self.cpu_seconds, time.monotonic()
        self._clear_progress()
        try:
            self._channel.send(request)
            return self._channel.receive(kind)
        except Closed as closed:
            raise self._over(self._last_words()[1]) or closed from None

    def branch(self, seconds: float) -> None:
        """Get ready for hidden inputs. If a fork can keep them to itself, it answers from now."""
        self.has_seen_hidden = True
        if not self._may_branch or not (pid := self.ask(Branch(), Started, seconds).pid):
            return
        if pid == self._pid or not family.is_member(pid, self._pid):
            raise Garbled
        self._branch = pid
        _send_signal(self._pid, signal.SIGSTOP)
        self._files_before = self._scratch.state()
        alone = family.members(self._pid).keys() == {self._pid, pid}
        if not alone or not family.is_self_contained(self._pid, self._given, self._scratch.home):
            self._end_branch()

    def forget_hidden(self) -> bool:
        """End the fork. False if a trace of the hidden inputs may be left: use a new process."""
        if not self._branch or self._files_before is None:
            return False
        unread = fcntl.ioctl(self._line, termios.TIOCOUTQ, bytes(4))
        self._clear_progress()
        with suppress(Stopped):
            self._end_branch()
            alone = family.members(self._pid).keys() == {self._pid}
            if alone and not any(unread) and self._scratch.state() == self._files_before:
                self.has_seen_hidden = False
        return not self.has_seen_hidden

    @property
    def statement(self) -> int:
        """The number of the statement that was running, or -1."""
        return self._last_words()[0]

    def end(self) -> None:
        _send_signal(-self._pid, signal.SIGKILL)
        self._held.close()

    def _wait_for_start(self) -> int:
        try:
            started = self._channel.receive(Started)
        except Stopped:
            started = Started(0, "it ended at once")
        if started.failure:
            raise WorkbookError(f"A process for students' code would not start: {started.failure}.")
        return started.pid

    def _end_branch(self) -> None:
        _send_signal(self._branch, signal.SIGKILL)
        _send_signal(self._pid, signal.SIGCONT)
        self._branch = 0
        # It speaks once the fork has gone. Until then, the fork could take the next request.
        self._channel.receive(None, unasked=True)

    def _clear_progress(self) -> None:
        os.pwrite(self._progress.fileno(), PROGRESS.pack(-1, b""), 0)
        if self.has_seen_hidden:
            self._progress.truncate(PROGRESS.size)

    def _last_words(self) -> tuple[int, str]:
        written = os.pread(self._progress.fileno(), PROGRESS.size, 0)
        statement, limit = PROGRESS.unpack(written.ljust(PROGRESS.size, b"\0"))
        return statement, limit.rstrip(b"\0").decode("latin-1")

    def _watch(self) -> None:
        now = time.monotonic()
        if now < self._next_look:
            return
        self._next_look = now + TICK_SECONDS
        self._pass_on_signals()
        living = family.members(self._pid)
        if (self._branch or self._pid) not in living:
            raise Closed  # The line stays open for as long as any of its forks lives.
        # The fork for hidden inputs is ours, from before its id is known until after it is killed.
        children = len(living) - 1 - self.has_seen_hidden
        cpu = threads = memory = 0.0
        for each in living.values():
            with suppress(psutil.Error):
                cpu += sum(each.cpu_times()[:4])
                threads = max(threads, each.num_threads())
                memory += each.memory_full_info().uss if children > 0 else 0
        self.cpu_seconds = max(self.cpu_seconds, cpu)
        limits, order = self._limits, self._order
        room = FILES_BACKSTOP * order.max_bytes, FILES_BACKSTOP * order.max_files
        exceeded = {
            "cpu": self.cpu_seconds - self._cpu_before > self._seconds,
            "wall": now - self._asked_at > limits.wall_seconds * self._seconds / limits.cpu_seconds,
            "processes": children > limits.processes or threads > MAX_THREADS + 1,
            "memory": memory > limits.memory_mb * 2**20,
            "files": is_overfull(self._scratch.home, *room),
        }
        if stopped := next((self._over(limit) for limit in exceeded if exceeded[limit]), None):
            raise stopped

    def _pass_on_signals(self) -> None:
        with suppress(BlockingIOError):
            asked = os.read(self._signals, 1_000 * SIGNAL.size)
            for pid, number in SIGNAL.iter_unpack(asked[: len(asked) - len(asked) % SIGNAL.size]):
                if number in PASSED_ON and family.is_member(pid, self._pid):
                    _send_signal(pid, number)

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


def _send_signal(pid: int, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.kill(pid, number)
