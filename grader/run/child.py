"""A student's process: it confines itself, then answers the judge's requests."""

import os
import random
import resource
import socket
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from msgspec import msgpack

from grader.run.messages import LENGTH, PROGRESS, Call, Fork, Read, Run, Started, frame
from grader.run.sandbox import Sandbox
from grader.run.shell import StudentShell
from lessonkit.probe import Probe

MAX_OPEN_FILES = 128
REQUESTS = msgpack.Decoder(tuple[int, Run | Read | Call])


def serve(order: Fork, channel: int, progress: int, sandbox: Sandbox | None) -> None:
    judge = socket.socket(fileno=channel)
    try:
        _settle(order, sandbox)
    except Exception as error:
        judge.sendall(frame((0, Started(os.getpid(), repr(error)))))
        return
    judge.sendall(frame((0, Started(os.getpid()))))

    def give_up(limit: str) -> None:
        os.pwrite(progress, limit.encode(), PROGRESS.size - 16)
        os._exit(1)

    def note(statement: int) -> None:
        os.pwrite(progress, PROGRESS.pack(statement, b""), 0)

    shell = StudentShell.instance()
    shell.output_limit = order.output_kb * 1000
    shell.on_statement, shell.on_limit = note, give_up
    requests, pid = judge.makefile("rb"), os.getpid()
    while header := requests.read(LENGTH.size):
        serial, request = REQUESTS.decode(requests.read(*LENGTH.unpack(header)))
        try:
            reply = frame((serial, answer(shell, request)))
        except MemoryError:
            give_up("memory")
        if os.getpid() != pid:  # The student's code forked, and this is the copy.
            return
        judge.sendall(reply)


def answer(shell: StudentShell, request: Run | Read | Call) -> Any:
    if isinstance(request, Run):
        return shell.run(request)
    shell.begin(Run(""))
    probe = Probe(shell.user_ns)
    if isinstance(request, Read):
        return probe.read(request.names)
    readings = probe.call(request.name, request.calls, request.watched)
    sys.modules["matplotlib.pyplot"].close("all")
    return readings


def make_repeatable() -> None:
    """Seed what a student may leave unseeded, so that a regrade gives the same marks."""
    random.seed(0)
    np.random.seed(0)
    np.random.bit_generator.randbits = random.Random(0).getrandbits  # type: ignore[attr-defined]


def _settle(order: Fork, sandbox: Sandbox | None) -> None:
    os.setsid()
    os.chdir(order.scratch)
    os.environ.update(HOME=order.scratch, TMPDIR=order.scratch)
    tempfile.tempdir = order.scratch
    # Last, so that a stray random.py or numpy.py shadows nothing.
    sys.path.append(order.scratch)
    random.seed(0)  # Python reseeds it in every fork.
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
        sandbox.confine(Path(order.scratch), may_fork=order.processes > 0)
