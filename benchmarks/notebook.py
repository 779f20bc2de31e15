"""What a student waits for in the kernel: each unit's slowest checks and slowest redraw."""

import statistics
import time
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

import lessonkit
from benchmarks.timing import heading, row
from grader.course.course import Course
from grader.notebooks.master import load_masters
from grader.notebooks.outline import Role
from lessonkit import handout, kernel
from lessonkit.explorers import Explorer


def milliseconds(action: Callable[[], Any]) -> float:
    began = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - began)


def slowest_waits(course: Course, unit: str) -> tuple[float, float, float]:
    """The slowest check, the closing list, and the slowest check of a twin, in solved work."""
    plt.close("all")  # Or this unit would draw on the last one's figure.
    shell = InteractiveShell.instance()
    shell.reset()
    shell.events.callbacks["post_run_cell"].clear()
    with chdir(course.root / "release" / unit), capture_output():
        kernel.watch(shell)
        for cell in load_masters(course, unit)[0].cells:
            if cell.role in (Role.SETUP, Role.ANSWER):
                shell.run_cell(cell.source, cell_id=cell.id).raise_error()
        questions = handout.questions()
        checks = [milliseconds(partial(lessonkit.check, key)) for key in questions]
        twins = [0.0]
        for key in (key for key, each in questions.items() if "twin" in each):
            twin = lessonkit.try_another(key)
            # A value that fits nothing has every kind of slip tried on it.
            twins.append(milliseconds(partial(twin.check, **dict.fromkeys(twin.names, 123.456))))
        return max(checks), milliseconds(lessonkit.progress), max(twins)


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
    heading("Unit", "self-check, ms", "closing list, ms", "twin, ms", "redraw, ms")
    for unit in course.units():
        row(unit, *slowest_waits(course, unit), slowest_redraw(unit))


if __name__ == "__main__":
    main()
