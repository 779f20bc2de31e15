"""A student's process: it confines itself, then answers the judge's requests."""

import itertools
import multiprocessing
import os
import random
import resource
import socket
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import psutil
from msgspec import msgpack

from grader.run import imports, obstacles, paths, pools
from grader.run.messages import (
    LENGTH,
    MAX_THREADS,
    PROGRESS,
    Branch,
    Call,
    Fork,
    Obstacle,
    Probed,
    Read,
    Run,
    Started,
    frame,
)
from grader.run.sandbox import Sandbox
from grader.run.scratch import TEMPORARY, is_overfull
from grader.run.shell import StudentShell
from lessonkit.plain import unpack
from lessonkit.probe import Probe

MAX_OPEN_FILES = 256
REQUESTS = msgpack.Decoder(tuple[int, Run | Read | Call | Branch])
STARTS_PROCESS = {"os.fork", "os.system", "subprocess.Popen"}
MAY_WRITE = {"os.mkdir", "sqlite3.connect", *STARTS_PROCESS}


class Usage:
    """The limits that the process checks for itself, after each statement."""

    def __init__(self, order: Fork, give_up: Callable[[str], None]) -> None:
        self._order, self._give_up = order, give_up
        # Counting the files takes longer than most statements, and few students write any.
        self._has_written = False
        self.is_branching = False

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in MAY_WRITE or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
            if self.is_branching:
                return
            if event in STARTS_PROCESS and not self._order.processes:
                raise PermissionError("this course's limit is 0 child processes")
            self._has_written = True
        elif event == "socket.getaddrinfo":
            obstacles.note(Obstacle("network"))

    def check(self) -> None:
        order = self._order
        threads, children = threading.active_count() - 1, len(multiprocessing.active_children())
        if threads > MAX_THREADS or children > order.processes:
            self._give_up("processes")
        if self._has_written and is_overfull(Path(order.home), order.max_bytes, order.max_files):
            self._give_up("files")


def serve(order: Fork, descriptors: list[int], sandbox: Sandbox | None) -> None:
    channel, progress, signals = descriptors
    judge = socket.socket(fileno=channel)
    try:
        _settle(order, sandbox, signals)
    except Exception as error:
        judge.sendall(frame((0, Started(os.getpid(), repr(error)))))
        return
    judge.sendall(frame((0, Started(os.getpid()))))

    def give_up(limit: str) -> None:
        os.pwrite(progress, limit.encode(), PROGRESS.size - 16)
        os._exit(1)

    def before_statement(statement: int) -> None:
        if os.getpid() == pid:
            usage.check()
            os.pwrite(progress, PROGRESS.pack(statement, b""), 0)

    usage = Usage(order, give_up)
    sys.addaudithook(usage.audit)
    shell = StudentShell.instance()
    shell.output_limit = order.output_kb * 1000
    shell.runs_commands = order.processes > 0
    shell.on_statement, shell.on_limit = before_statement, give_up
    requests, pid = judge.makefile("rb"), os.getpid()
    while header := requests.read(LENGTH.size):
        serial, request = REQUESTS.decode(requests.read(*LENGTH.unpack(header)))
        if isinstance(request, Branch):
            if started := _branch(usage):
                pid = os.getpid()
            judge.sendall(frame((serial, started) if started else (0, None)))
            continue
        try:
            reply = frame((serial, answer(shell, request)))
        except MemoryError:
            give_up("memory")
        if os.getpid() != pid:  # The student's code forked, and this is the copy.
            return
        usage.check()
        judge.sendall(reply)


def answer(shell: StudentShell, request: Run | Read | Call) -> Any:
    if isinstance(request, Run):
        return shell.run(request)
    shell.begin(Run(""))
    probe = Probe(shell.user_ns)
    if isinstance(request, Read):
        return Probed(probe.read(request.names), obstacles.met)
    with warnings.catch_warnings():  # A warning is shown once, so Python remembers each.
        readings = probe.call(request.name, request.calls, request.watched)
    # A reading names its error but does not keep it, so one call of each kind is made again.
    failed = {str(r.value): call for r, call in zip(readings, request.calls) if r.state == "error"}
    for call in failed.values():
        try:
            with redirect_stdout(StringIO()), warnings.catch_warnings():
                shell.user_ns[request.name](*unpack(call))
        except (Exception, SystemExit) as error:
            shell.explain(error)
    plt.close("all")
    return Probed(readings, obstacles.met)


def make_repeatable() -> None:
    """Seed what a student may leave unseeded, so that a regrade gives the same marks."""
    random.seed(0)
    np.random.seed(0)
    np.random.bit_generator.randbits = random.Random(0).getrandbits  # type: ignore[attr-defined]


def _branch(usage: Usage) -> Started | None:
    """Fork. The copy returns at once with its reply; the original waits until the copy ends."""
    state = random.getstate()
    usage.is_branching = True
    try:
        pid = os.fork()
    except OSError:
        return Started(0)
    finally:
        usage.is_branching = False
    if not pid:
        random.setstate(state)
        return Started(os.getpid())
    os.waitpid(pid, 0)
    return None


def _settle(order: Fork, sandbox: Sandbox | None, signals: int) -> None:
    os.setsid()
    _move_in(order)
    # Python reseeds it from the system in every fork.
    random.seed(0)
    forks = itertools.count(1)
    os.register_at_fork(
        after_in_parent=forks.__next__, after_in_child=lambda: random.seed(next(forks))
    )
    imports.install()
    limits = {
        resource.RLIMIT_FSIZE: order.files_mb * 2**20,
        resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }
    if sys.platform == "linux":  # macOS refuses this limit.
        limits[resource.RLIMIT_AS] = psutil.Process().memory_info().vms + order.memory_mb * 2**20
    for name, value in limits.items():
        resource.setrlimit(name, (value, value))
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in range(3):
        os.dup2(nowhere, standard)
    if sandbox:
        pools.adapt_to_sandbox(signals)
        sandbox.confine(Path(order.home), may_execute=order.processes > 0)


def _move_in(order: Fork) -> None:
    temporary = f"{order.home}/{TEMPORARY}"
    os.chdir(order.folder)
    programs = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
    os.environ.update(HOME=order.home, TMPDIR=temporary, PATH=programs, PIP_NO_INDEX="1")
    os.environ.update(USER="student", LOGNAME="student", LANG="C.UTF-8")
    tempfile.tempdir = temporary
    paths.private.update({"/tmp": temporary, "/var/tmp": temporary, "/content": order.home})
    # Last, so that a stray random.py or numpy.py shadows nothing.
    sys.path += [order.folder, ""]
    sys.dont_write_bytecode = True
