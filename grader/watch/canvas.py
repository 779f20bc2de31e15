"""Asking Canvas for new work, in small steps between which the exchange has its turn."""

from collections.abc import Callable, Iterator
from functools import partial
from time import monotonic

from grader.course.canvas import Canvas
from grader.course.course import Course
from grader.errors import WorkbookError
from grader.operations.arrivals import MAX_BATCH, answer, ungraded
from grader.run.launcher import Launcher

# The pause after a round, which grows with the time that the round took.
MIN_PAUSE_SECONDS, MAX_PAUSE_SECONDS, PAUSE_FACTOR = 60, 300, 4
Step = Callable[[], Iterator[str]]


class CanvasRounds:
    def __init__(self, course: Course, launcher: Launcher) -> None:
        self._course, self._launcher = course, launcher
        self._next_round = 0.0 if course.settings(Canvas).url else float("inf")
        self._steps: list[Step] = []
        self._began = 0.0
        # Those of this round and of the last, so that a failure is reported once while it lasts.
        self._failures: set[str] = set()
        self._reported: set[str] = set()

    def is_due(self) -> bool:
        return bool(self._steps) or monotonic() >= self._next_round

    def step(self) -> Iterator[str]:
        if not self._steps:
            self._steps, self._began = [self._list_units], monotonic()
            self._reported, self._failures = self._failures, set()
        try:
            yield from self._steps.pop(0)()
        except (WorkbookError, OSError) as error:
            if str(error) not in self._reported | self._failures:
                yield from f"Canvas will be tried again. {error}".splitlines()
            self._failures.add(str(error))
        now = monotonic()
        self._next_round = now + min(
            max(MIN_PAUSE_SECONDS, PAUSE_FACTOR * (now - self._began)), MAX_PAUSE_SECONDS
        )

    def _list_units(self) -> Iterator[str]:
        # Canvas's client is slow to import, and most courses do not need it.
        from grader.operations.canvas import canvas_units, collect_from_canvas, send_feedback

        for unit in canvas_units(self._course):
            self._steps += [
                partial(collect_from_canvas, self._course, unit, quiet=True),
                partial(self._plan_grading, unit),
                partial(send_feedback, self._course, unit, quiet=True),
            ]
        yield from ()

    def _plan_grading(self, unit: str) -> Iterator[str]:
        students = ungraded(self._course, unit)
        self._steps[:0] = [
            partial(answer, self._course, unit, students[i : i + MAX_BATCH], self._launcher)
            for i in range(0, len(students), MAX_BATCH)
        ]
        yield from ()
