"""Timing whole commands in scratch courses."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

PROGRAMS = Path(sys.executable).parent
Command = Sequence[object]


def start(folder: Path, command: Command, **environment: str) -> subprocess.Popen[bytes]:
    program, *arguments = map(str, command)
    with (folder / "commands.log").open("ab") as log:
        return subprocess.Popen(
            [PROGRAMS / program, *arguments],
            cwd=folder,
            env={
                **os.environ,
                "PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}",
                **environment,
            },
            stdout=log,
            stderr=log,
        )


def seconds(folder: Path, *command: object) -> float:
    return seconds_together([(folder, command)])


def seconds_together(jobs: Sequence[tuple[Path, Command]]) -> float:
    """Clock time until the last of the commands ends, start-up included."""
    began = time.perf_counter()
    running = [start(folder, command, PYTHONPATH=str(folder)) for folder, command in jobs]
    for process, (folder, _) in zip(running, jobs):
        _finish(process, folder)
    return time.perf_counter() - began


def seconds_and_megabytes(folder: Path, *command: object) -> tuple[float, float]:
    """Also the peak memory of all its processes together, with shared pages counted once."""
    began, peak = time.perf_counter(), 0
    process = start(folder, command)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(True)]
            peak = max(peak, sum(each.memory_full_info().pss for each in family))
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.5)
    _finish(process, folder)
    return time.perf_counter() - began, peak / 2**20


def simulated_course(root: Path, unit: str, students: int, seed: int) -> Path:
    """A new course that has only this unit, released, and a class that has handed it in."""
    seconds(root.parent, "workbook", "init", root)
    for other in (root / "source").iterdir():
        if other.name != unit:
            shutil.rmtree(other)
    seconds(root, "workbook", "release")
    seconds(root, "workbook", "simulate", unit, "--students", students, "--seed", seed)
    return root


def row(*cells: object) -> None:
    texts = (
        f"{cell:.{2 if cell < 10 else 1}f}" if isinstance(cell, float) else str(cell)
        for cell in cells
    )
    print(f"| {' | '.join(texts)} |", flush=True)


def heading(*titles: str) -> None:
    print()
    row(*titles)
    row(*["---"] * len(titles))


def _finish(process: subprocess.Popen[bytes], folder: Path) -> None:
    if process.wait():
        sys.exit(f"{process.args!r} failed:\n{(folder / 'commands.log').read_text()[-2000:]}")
