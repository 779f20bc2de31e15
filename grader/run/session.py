"""A notebook's run. When its process dies, a new one replays the cells so far and carries on."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from msgspec.structs import replace

from grader.course.limits import Limits
from grader.run.channel import Garbled, Stopped
from grader.run.fork_server import ForkServer
from grader.run.messages import Call, Output, Ran, Read, Run
from grader.run.process import Process
from lessonkit.plain import NotPlain, plain
from lessonkit.probe import Reading

MAX_STOPS = 20


class GaveUp(Exception):
    """The whole notebook is past a limit, so a person must look at it."""


@dataclass
class CellRun:
    outputs: list[Output]
    error: str = ""
    stopped: str = ""


class Session:
    """It is also the handle through which hidden tests reach the student's work."""

    def __init__(self, fork_server: ForkServer, limits: Limits, files: Mapping[str, bytes]) -> None:
        self._fork_server, self._limits, self._files = fork_server, limits, files
        self._process: Process | None = None
        self._history: list[tuple[Run, float]] = []
        self._stops, self._cpu_spent, self._statement = 0, 0.0, -1
        self.seconds = limits.cpu_seconds

    def run(self, source: str, draw: bool = False) -> CellRun:
        """Run a cell. If a statement is fatal, the others still define what later cells need."""
        request, stopped = Run(source, draw), ""
        for attempt in range(3):
            try:
                ran: Ran = self._ask(request, Ran)
            except Stopped as stop:
                stopped = stopped or str(stop)
                if self._statement < 0:
                    break
                leave_out = {"end" if attempt else "skip": self._statement}
                request = replace(request, draw=False, **leave_out)
            else:
                self._history.append((replace(request, draw=False), self.seconds))
                return CellRun(ran.outputs, ran.error[:300], stopped)
        return CellRun([], stopped=stopped)

    def read(self, names: Sequence[str]) -> list[Reading]:
        return self._readings(Read(list(names)), len(names))

    def call(self, name: str, calls: Sequence[Any], watched: int = 0) -> list[Reading]:
        return self._readings(Call(name, list(calls), watched), len(calls))

    def _readings(self, request: Read | Call, count: int) -> list[Reading]:
        readings: list[Reading] = self._ask(request, list[Reading])
        with suppress(NotPlain):
            for reading in readings:
                reading.value, reading.detail = plain(reading.value), reading.detail[:200]
            if len(readings) == count:
                return readings
        self._lose_process()
        raise Garbled

    def _ask(self, request: Any, kind: Any) -> Any:
        process = self._process or self._replay()
        if self._cpu_spent + process.cpu_seconds > self._limits.notebook_seconds:
            raise GaveUp(f"it ran past the limit of {self._limits.notebook_seconds:g} seconds")
        try:
            return process.ask(request, kind, self.seconds)
        except Stopped:
            self._statement = process.statement
            self._lose_process()
            raise

    def _replay(self) -> Process:
        while True:
            if self._stops > MAX_STOPS:
                raise GaveUp(f"its code had to be stopped more than {MAX_STOPS} times")
            self._process = Process(self._fork_server, self._limits, self._files)
            for entry in self._history:
                try:
                    self._process.ask(entry[0], Ran, 2 * entry[1])
                except Stopped:
                    self._history.remove(entry)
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
            self._process = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
