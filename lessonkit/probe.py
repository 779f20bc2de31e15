"""Looking at a student's work: reading a name, or calling a function.

Self-checks and the grader both look through this module, so they see the same thing.
"""

import io
import linecache
import sys
from collections.abc import Sequence
from contextlib import nullcontext, redirect_stdout
from dataclasses import dataclass, field
from traceback import walk_tb
from typing import Any, Literal

from lessonkit.plain import NotPlain, clean_text, plain, unpack
from lessonkit.retrying import RETRY, StandIn, replayed, statements_behind
from lessonkit.watching import is_students, noting_calls

State = Literal["missing", "blank", "value", "figure", "not plain", "error", "printed"]


@dataclass
class Reading:
    state: State
    value: Any = None
    detail: str = ""
    used: list[str] = field(default_factory=list)
    # For an error, the student's line that raised it.
    line: str = ""

    @property
    def attempted(self) -> bool:
        return self.state not in ("missing", "blank")


class Probe:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace

    @classmethod
    def of_notebook(cls) -> "Probe":
        """A probe of the notebook that is running in this kernel."""
        return cls(vars(sys.modules["__main__"]))

    def read(self, names: Sequence[str]) -> list[Reading]:
        return [
            _reading(self.namespace[name]) if name in self.namespace else Reading("missing")
            for name in names
        ]

    def call(self, name: str, calls: Sequence[Any], watched: int = 0) -> list[Reading]:
        """Call a function on each packed argument list, noting what the first `watched` use."""
        if name == RETRY:
            return self._retry(calls[1:], **calls[0])
        function = self.namespace.get(name, ...)
        if function is ...:
            return [Reading("blank" if name in self.namespace else "missing") for _ in calls]
        return [_call(function, unpack(packed), i < watched) for i, packed in enumerate(calls)]

    def _retry(
        self, calls: Sequence[Any], name: str, tables: dict[str, Any], watched: int | None
    ) -> list[Reading]:
        """Call `name`, or read it if `watched` is None, with stand-ins for faulty functions.

        The first reading is a report: the calls that each stand-in which was used could not answer.
        """
        own = {key: self.namespace.get(key) for key in tables}
        stand_ins = {key: StandIn(each, tables[key]) for key, each in own.items() if callable(each)}
        cells = statements_behind(name, set(stand_ins), self.namespace.get("In", []))
        if not cells:
            return [Reading("value", {}), *(Reading("blank") for _ in calls)]
        with redirect_stdout(_Sink()), replayed(self.namespace, stand_ins, cells):
            readings = self.read([name]) if watched is None else self.call(name, calls, watched)
        used = {key: each.missed for key, each in stand_ins.items() if each.was_called}
        return [_reading(used), *readings]


class _Sink(io.TextIOBase):
    written = False

    def write(self, text: str) -> int:
        self.written = True
        return len(text)


def _call(function: Any, arguments: list[Any], watch: bool) -> Reading:
    sink = _Sink()
    used: set[str] = set()
    try:
        with redirect_stdout(sink), noting_calls(used, arguments) if watch else nullcontext():
            result = function(*arguments)
    except NotImplementedError:
        return Reading("blank")
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        return Reading(
            "error", type(error).__name__, clean_text(str(error), 200), line=_line(error)
        )
    if sink.written and (result is None or result is ...):
        return Reading("printed")
    reading = _reading(result)
    reading.used = sorted(used)
    return reading


def _line(error: BaseException) -> str:
    own = [(frame, number) for frame, number in walk_tb(error.__traceback__) if is_students(frame)]
    text = linecache.getline(own[-1][0].f_code.co_filename, own[-1][1]) if own else ""
    return clean_text(text.strip(), 200)


def _reading(value: Any) -> Reading:
    if value is ...:
        return Reading("blank")
    try:
        if type(value).__module__ in ("matplotlib.figure", "matplotlib.axes._axes"):
            from lessonkit.drawing import describe

            return Reading("figure", plain(describe(value.figure)))
        return Reading("value", plain(value))
    except NotPlain as error:
        return Reading("not plain", detail=clean_text(str(error), 200))
    except Exception:
        return Reading("not plain", detail="something that cannot be read")
