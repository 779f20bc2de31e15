"""The warm worker. It loads the course once, and ends when the course is edited."""

import os
import signal
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypeVar

from grader.collect.exchange import inbound_of
from grader.course.course import Course
from grader.course.versions import Version
from grader.errors import WorkbookError
from grader.grading.notebook import Grader
from grader.operations.arrivals import MAX_BATCH, answer, collect_arrivals, taken
from grader.run.fork_server import ForkServer
from grader.watch.canvas import CanvasRounds
from grader.watch.edits import edition
from grader.watch.inbox import Inbox
from grader.watch.review import Findings, Reviewer, has_to_wait

# Also the gap between two batches, in which another command can take the course's lock.
POLL_SECONDS = 0.06
RETRY_SECONDS = 30
Item = TypeVar("Item", str, Path)


def run(root: Path, loaded: str, send: Callable[[str | WorkbookError], None]) -> None:
    """Work until stopped, or until the course is no longer the edition `loaded`."""
    supervisor, stops = os.getppid(), []
    # Ctrl+C is for the supervisor, which then lets this process finish its batch.
    os.setsid()
    signal.signal(signal.SIGTERM, lambda *_: stops.append(True))
    with suppress(BrokenPipeError):
        try:
            course = Course.open(root)
            with ForkServer(course) as fork_server, closing(Worker(course, fork_server)) as worker:
                fork_server.wait_until_ready()
                send(f"Watching {inbound_of(course)}.")
                while not stops and os.getppid() == supervisor and not fork_server.has_ended:
                    worker.look()
                    if worker.has_work() and edition(root) != loaded:
                        return
                    for line in worker.step():
                        send(line)
                    time.sleep(POLL_SECONDS)
        except (WorkbookError, OSError) as error:
            send(WorkbookError(str(error)))


class Worker:
    def __init__(self, course: Course, fork_server: ForkServer) -> None:
        self._course, self._fork_server = course, fork_server
        self._units = course.units()
        for unit in self._units:
            # Before any of its code is loaded, so that no later edit is taken for what marked it.
            Version.of(course, unit)
        self._inbox = Inbox(inbound_of(course), taken(course))
        self._reviewer = Reviewer(course, self._units)
        self._canvas = CanvasRounds(course, fork_server)
        # By unit: the folders to collect, and the students to answer after them.
        self._arrivals: dict[str, list[Path]] = defaultdict(list)
        self._backlog: dict[str, list[str]] = defaultdict(list)
        self._strangers: dict[Path, str] = {}
        # For a folder or a student of a unit that failed: when it may be tried again.
        self._retry_at: dict[object, float] = {}
        self._reported: set[str] = set()
        self._notes: list[str] = []
        outbound = inbound_of(course).with_name("outbound")
        released = [outbound / unit for unit in self._units if (outbound / unit).is_dir()]
        self._cold = [each.name for each in sorted(released, key=os.path.getmtime)]

    def look(self) -> None:
        self._queue(self._inbox.arrivals())
        is_idle = not self.has_work()
        if is_idle and (findings := self._reviewer.poll(set(map(_claim, self._strangers)))):
            self.take_on(findings)

    def take_on(self, findings: Findings) -> None:
        self._backlog = defaultdict(list, findings.students)
        self._notes += findings.notes
        enrolled = [each for each in self._strangers if _claim(each) in findings.enrolled]
        for folder in enrolled:
            self._arrivals[self._strangers.pop(folder)].append(folder)

    def has_work(self) -> bool:
        return bool(
            self._next(self._arrivals) or self._next(self._backlog) or self._canvas.is_due()
        )

    def step(self) -> Iterator[str]:
        """One batch: of arrivals if there are any, since those students are waiting."""
        while self._notes:
            yield from self._once(self._notes.pop(0))
        if arrivals := self._next(self._arrivals):
            unit, folders = arrivals
            students: list[str] = []
            yield from self._guarded(unit, folders, lambda f: self._collect(unit, f, students))
            yield from self._answer(unit, students)
            # The other units have their turn first.
            self._arrivals[unit] = self._arrivals.pop(unit)
        elif backlog := self._next(self._backlog):
            unit, students = backlog
            self._backlog[unit] = [each for each in self._backlog[unit] if each not in students]
            yield from self._answer(unit, students)
        elif self._canvas.is_due():
            yield from self._canvas.step()
        elif self._cold:
            unit = self._cold.pop()
            yield from self._guarded(unit, [unit], lambda _: self._warm(unit))

    def close(self) -> None:
        self._reviewer.close()

    def _queue(self, folders: list[Path]) -> None:
        for folder in folders:
            if units := [unit for unit in self._units if f"+{unit}+" in folder.name]:
                self._arrivals[units[0]].append(folder)

    def _next(self, queues: dict[str, list[Item]]) -> tuple[str, list[Item]] | None:
        now = time.monotonic()
        for unit, queue in queues.items():
            ready = (each for each in queue if self._retry_at.get((unit, each), 0) <= now)
            if batch := list(islice(ready, MAX_BATCH)):
                return unit, batch
        return None

    def _collect(self, unit: str, folders: list[Path], students: list[str]) -> Iterator[str]:
        present = list(filter(os.path.lexists, folders))
        filed, strangers = yield from collect_arrivals(self._course, unit, present)
        students += [each for each in filed if each not in students]
        self._strangers |= dict.fromkeys(strangers, unit)
        self._arrivals[unit] = [each for each in self._arrivals[unit] if each not in folders]

    def _answer(self, unit: str, students: list[str]) -> Iterator[str]:
        """Whoever is left unanswered is found again by a review."""
        if students:
            work = partial(answer, self._course, unit, launcher=self._fork_server)
            yield from self._guarded(unit, students, work)

    def _warm(self, unit: str) -> Iterator[str]:
        """So that the first student waits no longer than the rest."""
        grader = Grader.of(self._course, unit, self._fork_server)
        for master in grader.masters:
            grader.try_out(master, master.solutions())
        yield f"{unit} is ready."

    def _guarded(
        self, unit: str, batch: list[Item], work: Callable[[list[Item]], Iterator[str]]
    ) -> Iterator[str]:
        """A fault is reported once and tried again later, and holds up nobody else."""
        try:
            yield from work(batch)
        except Exception as error:
            if len(batch) > 1 and not isinstance(error, WorkbookError):
                for each in batch:
                    yield from self._guarded(unit, [each], work)
                return
            self._retry_at |= {(unit, each): time.monotonic() + RETRY_SECONDS for each in batch}
            yield from self._once(has_to_wait(unit, error, batch[0]))

    def _once(self, line: str) -> Iterator[str]:
        if line not in self._reported:
            self._reported.add(line)
            yield line


def _claim(folder: Path) -> str:
    return folder.name.partition("+")[0]
