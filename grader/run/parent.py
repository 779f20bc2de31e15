"""The warm interpreter that each student's process is forked from.

It imports the slow libraries once. It never sees a test, a solution or a submission.
"""

import gc
import os
import select
import signal
import site
import socket
import sys
import sysconfig
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from msgspec import msgpack

from grader.run import child, pools
from grader.run.messages import Fork, Run, Warm
from grader.run.sandbox import Sandbox
from grader.run.scratch import remove
from grader.run.shell import StudentShell

# Run once before any fork, so that fonts and lazy imports are loaded for every student.
REHEARSAL = """
import matplotlib.pyplot as plt, lessonkit.drawing, lessonkit.figures
plt.scatter([1, 2], [3, 4], label="a"); plt.plot([1, 2], [3, 4], "o-"); plt.bar([1], [2])
plt.xlabel("x"); plt.legend(); lessonkit.drawing.describe(plt.gcf()); 1 / 0
"""
LOAD_DATA = """
import pathlib, lessonkit.data as data
for table in pathlib.Path(data.__path__[0]).glob("*.csv"): data.load(table.stem)
"""


class KeepOut:
    """Refuses the reference library even where there is no sandbox to hide its files."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name.partition(".")[0] in ("solutions_lib", "grader"):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def main(control_fd: str, course: str, scratch_root: str, confine: str) -> None:
    shell = StudentShell.create()
    shell.run(Run(REHEARSAL, draw=True))
    shell.run(Run(LOAD_DATA))
    shell.reset(new_session=False)
    shell.run_line_magic("load_ext", "storemagic")
    pools.prepare()
    _keep_only_libraries()
    sandbox, unavailable = None, ""
    if confine:
        try:
            readable = map(Path, [*sys.path, *sys.modules["lessonkit"].__path__])
            sandbox = _tried(Sandbox(readable, [Path(course)], Path(scratch_root)), scratch_root)
        except Exception as error:
            unavailable = str(error) or type(error).__name__
    with suppress(BrokenPipeError):
        os.write(1, unavailable.replace("\n", " ").encode() + b"\n")
    for name in [name for name in os.environ if not _is_for_students(name)]:
        del os.environ[name]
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


def _is_for_students(variable: str) -> bool:
    return variable.endswith("_NUM_THREADS") or variable.startswith(("JOBLIB_", "NBGRADER_"))


def _keep_only_libraries() -> None:
    """Drop the course folder, and whatever else a .pth file has added, from the import path."""
    standard = Path(sysconfig.get_path("stdlib"))
    packages = {*site.getsitepackages(), site.getusersitepackages()}
    sys.path[:] = [p for p in sys.path if p in packages or Path(p).is_relative_to(standard)]
    sys.meta_path.insert(0, KeepOut)
    for name in [name for name in sys.modules if name.partition(".")[0] == "grader"]:
        if name != "grader.run.inline":
            del sys.modules[name]


def _serve(control: socket.socket, sandbox: Sandbox | None) -> None:
    running: set[int] = set()
    child.make_repeatable()
    gc.freeze()
    gc.set_threshold(50_000)  # Most students' processes end before a collection would pay.
    # Standard input closes when the grader ends, however it ends.
    while 0 not in select.select([0, control.fileno()], [], [])[0]:
        message, descriptors, _, _ = socket.recv_fds(control, 2**16, 3)
        order = msgpack.decode(message, type=Warm | Fork)
        if isinstance(order, Warm):
            _warm(order.modules)
            continue
        running = {pid for pid in running if not os.waitpid(pid, os.WNOHANG)[0]}
        if pid := os.fork():
            running.add(pid)
            for descriptor in descriptors:
                os.close(descriptor)
            continue
        try:
            control.close()
            child.serve(order, descriptors, sandbox)
        finally:
            os._exit(0)
    for pid in running:
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def _warm(modules: list[str]) -> None:
    for module in modules:
        with suppress(Exception):  # The student's own import will report it.
            import_module(module)
    gc.freeze()
