"""A student's process that the warm parent forked, and its own fork for hidden inputs."""

import fcntl
import os
import signal
import socket
import termios
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress

import psutil

from grader.course.limits import Limits
from grader.run import family
from grader.run.channel import Closed, Garbled, Stopped
from grader.run.messages import PROGRESS, SIGNAL, Branch, Start, Started
from grader.run.process import Process, Use
from grader.run.scratch import Listing, Scratch

PASSED_ON = (signal.SIGTERM, signal.SIGKILL, signal.SIGINT)


class ForkedProcess(Process):
    def __init__(
        self, fork: Callable[[Start, Sequence[int]], None], limits: Limits, scratch: Scratch
    ) -> None:
        self._fork = fork
        # The fork that has taken hidden inputs, if there is one.
        self._branch = 0
        self._files_before: Listing | None = None
        super().__init__(limits, scratch)
        self._given = family.open_files(self._pid)

    def branch(self, seconds: float) -> None:
        """If a fork can keep the hidden inputs to itself, it answers from now."""
        super().branch(seconds)
        if not (pid := self.ask(Branch(), Started, seconds).pid):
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
        if not self._branch or self._files_before is None:
            return False
        unread = fcntl.ioctl(self._line, termios.TIOCOUTQ, bytes(4))
        self._clear_progress()
        self._progress.truncate(PROGRESS.size)
        with suppress(Stopped):
            self._end_branch()
            alone = family.members(self._pid).keys() == {self._pid}
            if alone and not any(unread) and self._scratch.state() == self._files_before:
                self.has_seen_hidden = False
        return not self.has_seen_hidden

    def end(self) -> None:
        _send_signal(-self._pid, signal.SIGKILL)
        super().end()

    def _launch(self, held: ExitStack) -> socket.socket:
        line, theirs = socket.socketpair()
        held.enter_context(line)
        self._signals, their_signals = os.pipe()
        held.callback(os.close, self._signals)
        os.set_blocking(self._signals, False)
        with theirs, os.fdopen(their_signals, "wb"):
            self._fork(self._order, [theirs.fileno(), their_signals])
        return line

    def _use(self) -> Use:
        self._pass_on_signals()
        living = family.members(self._pid)
        if (self._branch or self._pid) not in living:
            raise Closed  # The line stays open for as long as any of its forks lives.
        # The fork for hidden inputs is ours, from before its id is known until after it is killed.
        children = len(living) - 1 - self.has_seen_hidden

        def memory(process: psutil.Process) -> int:
            """The system itself limits one process."""
            return process.memory_full_info().uss if children > 0 else 0

        return Use.of(living.values(), children, memory)

    def _end_branch(self) -> None:
        _send_signal(self._branch, signal.SIGKILL)
        _send_signal(self._pid, signal.SIGCONT)
        self._branch = 0
        # It speaks once the fork has gone. Until then, the fork could take the next request.
        self._channel.receive(None, unasked=True)

    def _pass_on_signals(self) -> None:
        with suppress(BlockingIOError):
            asked = os.read(self._signals, 1_000 * SIGNAL.size)
            for pid, number in SIGNAL.iter_unpack(asked[: len(asked) - len(asked) % SIGNAL.size]):
                if number in PASSED_ON and family.is_member(pid, self._pid):
                    _send_signal(pid, number)


def _send_signal(pid: int, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.kill(pid, number)
