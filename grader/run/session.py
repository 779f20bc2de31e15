"""A notebook's run. When its process dies, a new one replays the cells so far and carries on."""

import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from msgspec.structs import replace

from grader.course.limits import Limits
from grader.run.channel import Garbled, Stopped
from grader.run.launcher import Launcher
from grader.run.messages import Call, Obstacle, Output, Probed, Ran, Read, Run
from grader.run.process import Process
from grader.run.scratch import Handout, Scratch
from grader.run.stateless import StatelessCheck
from lessonkit.plain import NotPlain, plain
from lessonkit.probe import Reading

LEFTOVER_STUB = re.compile(r"^(\w+) = \.\.\.$", re.M)
MAX_STOPS = 20
MAX_OBSTACLES = 20
MIN_FREE_BYTES = 2**20


class GaveUp(Exception):
    """The whole notebook is past a limit, so a person must look at it."""


class MachineFault(GaveUp):
    """This machine cannot run the notebook now, though it may later."""


@dataclass
class CellRun:
    outputs: list[Output]
    error: str = ""
    stopped: str = ""


class Session:
    """It is also the handle through which hidden tests reach the student's work."""

    def __init__(
        self,
        launcher: Launcher,
        limits: Limits,
        files: Mapping[str, bytes],
        handout: Handout | None = None,
    ) -> None:
        self._launcher, self._limits, self._files = launcher, limits, files
        self._handout = handout or Handout()
        # Met since the caller last emptied the list.
        self.obstacles: list[Obstacle] = []
        self._process: Process | None = None
        self._history: list[tuple[Run, float]] = []
        self._stops, self._cpu_spent, self._statement = 0, 0.0, -1
        self.seconds = limits.cpu_seconds
        # A student's module can take the place of one that the course's own cells import.
        self._stateless = StatelessCheck(not any(name.endswith(".py") for name in files))
        self._called_without_fork = False
        # What has been read since the student's code last ran.
        self._known: dict[str, Reading] = {}

    def run(
        self, source: str, draw: bool = False, is_courses: bool = False, names: Sequence[str] = ()
    ) -> CellRun:
        """Run a cell. If a statement is fatal, the others still define what later cells need.

        Giving the `names` that will be read next saves asking the process for each.
        """
        self._stateless.add(source, is_courses)
        if self._called_without_fork and not self._stateless.is_plain:
            self.close()  # This cell could find the hidden inputs in freed memory.
        # A stub left in place must not wipe out an answer that was typed in a cell above it.
        source = LEFTOVER_STUB.sub(r'\1 = globals().get("\1", ...)', source)
        request, stopped = Run(source, draw, names=list(names)), ""
        for attempt in range(3):
            try:
                ran: Ran[Reading] = self._ask(request, Ran[Reading])
            except Stopped as stop:
                stopped = stopped or str(stop)
                if self._statement < 0:
                    break
                leave_out = {"end" if attempt else "skip": self._statement}
                request = replace(request, draw=False, **leave_out)
            else:
                self._history.append((replace(request, draw=False, names=[]), self.seconds))
                self._note(ran.obstacles)
                self._known = ran.readings if _made_plain(ran.readings.values()) else {}
                return CellRun(ran.outputs, ran.error[:300], stopped)
        return CellRun([], stopped=stopped)

    def read(self, names: Sequence[str]) -> list[Reading]:
        if new := [name for name in names if name not in self._known]:
            self._known |= dict(zip(new, self._readings(Read(new), len(new))))
        return [self._known[name] for name in names]

    def call(self, name: str, calls: Sequence[Any], watched: int = 0) -> list[Reading]:
        """Call a function on hidden inputs. Nothing that it stores reaches a later request."""
        return self._readings(Call(name, list(calls), watched), len(calls))

    def _readings(self, request: Read | Call, count: int) -> list[Reading]:
        probed: Probed[Reading] = self._ask(request, Probed[Reading])
        self._note(probed.obstacles)
        if len(probed.readings) == count and _made_plain(probed.readings):
            return probed.readings
        self._lose_process()
        raise Garbled

    def _note(self, obstacles: list[Obstacle]) -> None:
        self.obstacles += obstacles[:MAX_OBSTACLES]
        # Libraries report a full disk in many ways.
        if obstacles and shutil.disk_usage(self._launcher.scratch_root).free < MIN_FREE_BYTES:
            self.obstacles.append(Obstacle("disk"))

    def _ask(self, request: Any, kind: Any) -> Any:
        if not isinstance(request, Read):
            self._known = {}
        try:
            return self._exchange(request, kind)
        except OSError as error:
            raise MachineFault(f"the temporary folder failed: {error.strerror}") from error

    def _exchange(self, request: Any, kind: Any) -> Any:
        process = self._process
        if process and process.has_seen_hidden and not process.forget_hidden():
            self.close()
        process = self._process or self._replay()
        if self._cpu_spent + process.cpu_seconds > self._limits.notebook_seconds:
            raise GaveUp(f"it ran past the limit of {self._limits.notebook_seconds:g} seconds")
        try:
            if isinstance(request, Call) and self._stateless.holds_for(request.name):
                self._called_without_fork = True
            elif isinstance(request, Call):
                process.branch(self.seconds)
            return process.ask(request, kind, self.seconds)
        except Stopped:
            self._statement = process.statement
            self._lose_process()
            raise

    def _replay(self) -> Process:
        while True:
            if self._stops > MAX_STOPS:
                raise GaveUp(f"its code had to be stopped more than {MAX_STOPS} times")
            scratch = Scratch.take(self._launcher.scratch_root, self._handout, self._files)
            self._process = self._launcher.start(self._limits, scratch)
            for entry in self._history:
                try:
                    self._process.ask(entry[0], Ran, 2 * entry[1])
                except Stopped:
                    self._history.remove(entry)
                    self.obstacles.append(Obstacle("sandbox"))  # Later cells lack what it defined.
                    self._lose_process()
                    break
            else:
                return self._process

    def _lose_process(self) -> None:
        self._stops += 1
        self.close()

    def close(self) -> None:
        if self._process:
            self._cpu_spent += self._process.cpu_seconds
            self._process.end()
            self._process, self._called_without_fork = None, False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _made_plain(readings: Iterable[Reading]) -> bool:
    """Hold readings from the student's process to the limits. False if one cannot be."""
    try:
        for reading in readings:
            reading.value, reading.detail = plain(reading.value), reading.detail[:200]
    except NotPlain:
        return False
    return True
