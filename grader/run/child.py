"""A student's process: it moves into its folder, then answers the judge's requests."""

import multiprocessing
import os
import random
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
from msgspec import msgpack

from grader.run import imports, obstacles, paths
from grader.run.messages import (
    LENGTH,
    MAX_THREADS,
    PROGRESS,
    Branch,
    Call,
    Obstacle,
    Probed,
    Read,
    Run,
    Start,
    Started,
    frame,
)
from grader.run.scratch import TEMPORARY, is_overfull
from grader.run.shell import StudentShell
from lessonkit.plain import unpack
from lessonkit.probe import Probe

REQUESTS = msgpack.Decoder(tuple[int, Run | Read | Call | Branch])
STARTS_PROCESS = {"os.fork", "os.system", "subprocess.Popen"}
MAY_WRITE = {"os.mkdir", "sqlite3.connect", *STARTS_PROCESS}
SIMPLE_TYPES = (float, int, str, bool, np.float64, np.int64, type(None), type(...))
MAX_SIMPLE_ITEMS = 1_000


class Usage:
    """The limits that the process checks for itself, after each statement."""

    def __init__(self, order: Start, give_up: Callable[[str], None]) -> None:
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


def serve(order: Start, judge: socket.socket, confine: Callable[[], None] = lambda: None) -> None:
    try:
        progress = Path(order.progress_file).open("r+b", buffering=0)  # noqa: SIM115
        _move_in(order)
        confine()
    except Exception as error:
        judge.sendall(frame((0, Started(os.getpid(), repr(error)))))
        return
    judge.sendall(frame((0, Started(os.getpid()))))

    def give_up(limit: str) -> None:
        progress.seek(PROGRESS.size - 16)
        progress.write(limit.encode())
        os._exit(1)

    def before_statement(statement: int) -> None:
        if os.getpid() == pid:
            usage.check()
            progress.seek(0)
            progress.write(PROGRESS.pack(statement, b""))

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
    probe = Probe(shell.user_ns)
    if isinstance(request, Run):
        ran = shell.run(request)
        names = [name for name in request.names if _is_simple(shell.user_ns.get(name))]
        ran.readings = dict(zip(names, probe.read(names)))
        return ran
    shell.begin(Run(""))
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


def _is_simple(value: Any) -> bool:
    is_short_list = type(value) in (list, tuple) and len(value) <= MAX_SIMPLE_ITEMS
    return all(type(item) in SIMPLE_TYPES for item in (value if is_short_list else [value]))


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


def _move_in(order: Start) -> None:
    temporary = str(Path(order.home, TEMPORARY))
    os.chdir(order.folder)
    programs = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    variables = {"HOME": order.home, "TMPDIR": temporary, "PATH": programs, "PIP_NO_INDEX": "1"}
    variables |= {"USER": "student", "LOGNAME": "student", "LANG": "C.UTF-8"}
    if os.name == "nt":
        variables |= {"USERPROFILE": order.home, "TEMP": temporary, "TMP": temporary}
    for name, value in variables.items():
        os.environ[name] = value
    tempfile.tempdir = temporary
    paths.private.update({"/tmp": temporary, "/var/tmp": temporary, "/content": order.home})
    # Last, so that a stray random.py or numpy.py shadows nothing.
    sys.path += [order.folder, ""]
    sys.dont_write_bytecode = True
    random.seed(0)  # Python reseeds it from the system in every fork.
    imports.install()
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in range(3):
        os.dup2(nowhere, standard)
