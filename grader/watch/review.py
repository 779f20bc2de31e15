"""Looking through the class for what has become due, in a process of its own.

A deadline passes, or a marker saves, with no sign in the exchange. Finding those students takes
time that grows with the class, so arrivals never wait for it.
"""

import multiprocessing
import time
from dataclasses import dataclass, field
from multiprocessing.connection import Connection

from grader.course.course import Course
from grader.errors import WorkbookError
from grader.gradebook.database import connect
from grader.gradebook.people import People
from grader.operations.arrivals import unanswered
from grader.wording import some_of

# The pause after a review: if the gradebook has changed, if it has not, and for each second of
# processor time that the review took.
MIN_PAUSE_SECONDS, IDLE_PAUSE_SECONDS, PAUSE_FACTOR = 2, 30, 8


@dataclass
class Findings:
    students: dict[str, list[str]] = field(default_factory=dict)
    # Of the ids that fitted nobody, those that the roster now has.
    enrolled: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    seconds: float = 0


def has_to_wait(unit: str, error: Exception, where: object = "Its review") -> str:
    cause = error if isinstance(error, WorkbookError) else f"{where}: {error!r}."
    return f"{unit} has to wait. {cause}"


def review(course: Course, units: list[str], strangers: set[str]) -> Findings:
    began, findings = time.process_time(), Findings()
    for unit in filter(course.submitters, units):
        try:
            findings.students[unit], held = unanswered(course, unit)
        except Exception as error:
            findings.notes.append(has_to_wait(unit, error))
            continue
        if held:
            findings.notes.append(
                f"{unit} has changed since {some_of(held)} had marks from it. To grade their work "
                f"again, run `workbook grade {unit}`."
            )
    if strangers:
        with connect(course) as database:
            people = People(course, database)
        findings.enrolled = {each for each in strangers if len(people.known_as(each)) == 1}
    findings.seconds = time.process_time() - began
    return findings


class Reviewer:
    def __init__(self, course: Course, units: list[str]) -> None:
        self._course, self._units = course, units
        self._running: tuple[multiprocessing.process.BaseProcess, Connection] | None = None
        self._date, self._ended, self._seconds = 0, -float("inf"), 0.0

    def poll(self, strangers: set[str]) -> Findings | None:
        """Start a review if one is due, or give the findings of one that has ended."""
        if not self._running:
            date = self._course.gradebook_file.stat().st_mtime_ns
            pause = IDLE_PAUSE_SECONDS if date == self._date else MIN_PAUSE_SECONDS
            if time.monotonic() - self._ended > max(pause, PAUSE_FACTOR * self._seconds):
                self._date = date
                self._start(strangers)
            return None
        if not self._running[1].poll():
            return None
        try:
            findings = self._running[1].recv()
        except EOFError:
            findings = Findings(seconds=IDLE_PAUSE_SECONDS / PAUSE_FACTOR)
        self.close()
        self._ended, self._seconds = time.monotonic(), findings.seconds
        return findings

    def _start(self, strangers: set[str]) -> None:
        context = multiprocessing.get_context("fork")
        ours, theirs = context.Pipe(duplex=False)

        def run() -> None:
            ours.close()
            theirs.send(review(self._course, self._units, strangers))

        process = context.Process(target=run)
        with theirs:
            process.start()
        self._running = process, ours

    def close(self) -> None:
        if self._running:
            process, pipe = self._running
            process.kill()
            process.join()
            pipe.close()
            self._running = None
