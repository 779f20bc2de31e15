"""What a student waits for in the kernel: each unit's slowest self-check and slowest redraw."""

import json
import statistics
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from importlib import import_module
from io import StringIO
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt

from benchmarks.timing import heading, row
from grader.course.course import Course
from grader.notebooks.master import load_masters
from grader.notebooks.outline import Role
from lessonkit.checks import CHECKS_FILE, assess
from lessonkit.explorers import Explorer
from lessonkit.probe import Probe


def milliseconds(action: Callable[[], Any]) -> float:
    began = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - began)


def slowest_check(course: Course, unit: str) -> float:
    plt.close("all")  # Or this unit would draw on the last one's figure.
    namespace = {"__name__": "__main__"}
    with redirect_stdout(StringIO()):
        for cell in load_masters(course, unit)[0].cells:
            if cell.role in (Role.SETUP, Role.ANSWER):
                exec(cell.source, namespace)
    checks = json.loads((course.root / "release" / unit / CHECKS_FILE).read_text())
    return max(milliseconds(partial(assess, check, Probe(namespace))) for check in checks.values())


def slowest_redraw(unit: str) -> float:
    """Each control is moved between its extremes; the median of its moves is its time."""
    module = import_module(f"lessonkit.explorers.{unit.partition('_')[2]}")
    times = []
    for explorer in (each for each in vars(module).values() if isinstance(each, Explorer)):
        for control, widget in zip(explorer.controls.values(), explorer.widget().children):
            moves = ([*control.extremes] * 3)[control.extremes[0] == control.start :]
            times.append(
                statistics.median(milliseconds(partial(setattr, widget, "value", v)) for v in moves)
            )
            widget.value = control.start
    return max(times)


def main() -> None:
    plt.switch_backend("agg")
    course = Course.open(Path.cwd())
    heading("Unit", "self-check, ms", "redraw, ms")
    for unit in course.units():
        row(unit, slowest_check(course, unit), slowest_redraw(unit))


if __name__ == "__main__":
    main()
