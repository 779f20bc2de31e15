"""The portable worker: a new Python for each student's process, with no fork and no sandbox."""

import os
import secrets
import socket
import subprocess
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress

import psutil
from msgspec import msgpack

from grader.course.limits import Limits
from grader.errors import WorkbookError
from grader.run.channel import TICK_SECONDS, Closed
from grader.run.launcher import START, Launcher
from grader.run.messages import LOOPBACK, Spawn
from grader.run.process import Process, Use
from grader.run.scratch import Scratch, remove
from grader.run.workers import PORTABLE_VARIABLE

NO_SANDBOX = {
    "win32": "It needs Linux, and this is Windows. Grade in WSL 2, with Python and the course on "
    "its Linux disk",
    "darwin": "It needs Linux, and this is macOS. Grade in a Linux virtual machine or on a Linux "
    "server",
    "linux": f"The portable worker has none. Unset {PORTABLE_VARIABLE}",
}
MAX_END_SECONDS = 5
MAX_GREETING_SECONDS = 5


class Spawner(Launcher):
    _modules: tuple[str, ...] = ()

    def warm(self, modules: Iterable[str]) -> None:
        self._modules = tuple(sorted(modules))

    def wait_until_ready(self) -> None:
        self._without_sandbox(NO_SANDBOX.get(sys.platform, "It needs Linux. Grade on Linux"))

    def start(self, limits: Limits, scratch: Scratch) -> Process:
        self.wait_until_ready()
        return SpawnedProcess(self._spawn, limits, scratch)

    def close(self) -> None:
        remove(self.scratch_root)

    def _spawn(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            self._command(START.format("portable_child"), *self._modules),
            env=self._environment,
            cwd=self.scratch_root,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )


class SpawnedProcess(Process):
    """Once it has seen hidden inputs, the session replaces it."""

    # On Windows, each look lists every process of the machine.
    _look_seconds = 0.25

    def __init__(
        self, spawn: Callable[[], subprocess.Popen[bytes]], limits: Limits, scratch: Scratch
    ) -> None:
        self._spawn = spawn
        # Remembered, because a process whose parent has ended can no longer be found.
        self._family: set[psutil.Process] = set()
        super().__init__(limits, scratch)
        # Loading the libraries is not the student's doing.
        self._at_start = self._measure()

    def _launch(self, held: ExitStack) -> socket.socket:
        """Every system can wait on a socket with a timeout, and no descriptor has to be passed."""
        with socket.create_server((LOOPBACK, 0)) as server:
            server.settimeout(TICK_SECONDS)
            spawn = Spawn(self._order, os.getpid(), server.getsockname()[1], secrets.token_bytes())
            python = self._spawn()
            self._family.add(psutil.Process(python.pid))
            held.callback(python.wait)
            held.callback(self._kill)
            assert python.stdin
            with python.stdin:
                python.stdin.write(msgpack.encode(spawn))
            while python.poll() is None:
                with suppress(TimeoutError, ConnectionError), ExitStack() as stranger:
                    line = stranger.enter_context(server.accept()[0])
                    line.settimeout(MAX_GREETING_SECONDS)
                    if secrets.compare_digest(line.recv(len(spawn.secret)), spawn.secret):
                        line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                        held.push(stranger.pop_all())
                        return line
        raise WorkbookError("Python could not be started for students' code: see the error above.")

    def _use(self) -> Use:
        use, before = self._measure(), self._at_start
        return Use(
            use.cpu_seconds - before.cpu_seconds,
            use.children - before.children,
            use.threads - before.threads + 1,
            use.memory - before.memory,
        )

    def _measure(self) -> Use:
        living = self._living()
        if self._pid not in {each.pid for each in living}:
            raise Closed
        return Use.of(living, len(living), lambda each: each.memory_info().rss)

    def _living(self) -> set[psutil.Process]:
        """On Windows, a virtual environment's Python starts the real one as its child."""
        for each in self._family:
            with suppress(psutil.Error):
                self._family = self._family.union(each.children(recursive=True))
        self._family = set(filter(_is_alive, self._family))
        return self._family

    def _kill(self) -> None:
        living = self._living()
        for each in living:
            with suppress(psutil.Error):
                each.kill()
        # Windows cannot delete a folder that a process is still in.
        psutil.wait_procs(filter(_is_alive, living), MAX_END_SECONDS)


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
