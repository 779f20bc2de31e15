"""The warm interpreter that each student's process is forked from.

It imports the slow libraries once. It never sees a test, a solution or a submission.
"""

import itertools
import multiprocessing
import os
import random
import resource
import select
import signal
import socket
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil
from msgspec import msgpack

from grader.run import child, pools, spare_figures, warming
from grader.run.messages import Start, Warm
from grader.run.sandbox import Sandbox
from grader.run.scratch import remove

MAX_OPEN_FILES = 256


def main(control_fd: str, course: str, scratch_root: str, confine: str) -> None:
    warming.prepare_shell()
    spare_figures.prepare()
    multiprocessing.set_start_method("fork", force=True)
    sandbox, unavailable = None, ""
    if confine:
        try:
            readable = map(Path, [*sys.path, *sys.modules["lessonkit"].__path__])
            sandbox = _tried(Sandbox(readable, [Path(course)], Path(scratch_root)), scratch_root)
        except Exception as error:
            unavailable = str(error) or type(error).__name__
    with suppress(BrokenPipeError):
        os.write(1, unavailable.replace("\n", " ").encode() + b"\n")
    warming.finish()
    try:
        _serve(socket.socket(fileno=int(control_fd)), sandbox)
    finally:
        remove(Path(scratch_root))
        os._exit(0)


def _tried(sandbox: Sandbox, scratch_root: str) -> Sandbox:
    """Landlock's rules do not take on some shared folders, and then no library could be loaded."""
    packages = [sys.modules[name] for name in ("json", "numpy", "matplotlib", "lessonkit")]
    folders = [Path(folder) for package in packages for folder in package.__path__]
    files = {folder: next(folder.rglob("*.py"), None) for folder in folders}
    report, reporter = os.pipe()
    if not (pid := os.fork()):
        place = Path(scratch_root)
        try:
            sandbox.confine(place, may_execute=True)
            (place / "trial").write_bytes(b"")
            for place, file in files.items():
                list(place.iterdir())
                if file:
                    file.read_bytes()
        except Exception as error:
            os.write(reporter, f"{place} ({error})".encode())
        finally:
            os._exit(0)
    os.close(reporter)
    os.waitpid(pid, 0)
    with os.fdopen(report) as pipe:
        if failure := pipe.read():
            raise OSError(
                f"The sandbox cannot use {failure}, so students' code could not load libraries. "
                "This happens on a Windows drive under WSL and in Docker Desktop's shared folders. "
                "Keep Python, the course and the temporary folder on a Linux disk"
            )
    return sandbox


def _serve(control: socket.socket, sandbox: Sandbox | None) -> None:
    running: set[int] = set()
    orders, own_bytes = msgpack.Decoder(Warm | Start), _address_space()
    # Standard input closes when the grader ends, however it ends.
    while 0 not in select.select([0, control.fileno()], [], [])[0]:
        message, descriptors, _, _ = socket.recv_fds(control, 2**16, 2)
        order = orders.decode(message)
        if isinstance(order, Warm):
            warming.preload(order.modules)
            own_bytes = _address_space()
            continue
        running = {pid for pid in running if not os.waitpid(pid, os.WNOHANG)[0]}
        if pid := os.fork():
            running.add(pid)
            for descriptor in descriptors:
                os.close(descriptor)
            continue
        try:
            control.close()
            os.setsid()
            line, signals = descriptors
            confine = partial(_confine, order, sandbox, signals, own_bytes)
            child.serve(order, socket.socket(fileno=line), confine)
        finally:
            os._exit(0)
    for pid in running:
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def _address_space() -> int:
    return psutil.Process().memory_info().vms


def _confine(order: Start, sandbox: Sandbox | None, signals: int, own_bytes: int) -> None:
    forks = itertools.count(1)
    os.register_at_fork(
        after_in_parent=forks.__next__, after_in_child=lambda: random.seed(next(forks))
    )
    limits = {
        resource.RLIMIT_FSIZE: order.files_mb * 2**20,
        resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_AS: own_bytes + order.memory_mb * 2**20,
    }
    for name, value in limits.items():
        resource.setrlimit(name, (value, value))
    if sandbox:
        pools.adapt_to_sandbox(signals)
        sandbox.confine(Path(order.home), may_execute=order.processes > 0)
