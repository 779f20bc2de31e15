"""Looking at a student's work: reading a name, or calling a function.

Self-checks and the grader both look through this module, so they see the same thing.
"""

import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any, Literal

from lessonkit.plain import NotPlain, clean_text, plain, unpack

State = Literal["missing", "blank", "value", "figure", "not plain", "error", "printed"]


@dataclass
class Reading:
    state: State
    value: Any = None
    detail: str = ""
    used: list[str] = field(default_factory=list)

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
        function = self.namespace.get(name, ...)
        if function is ...:
            return [Reading("blank" if name in self.namespace else "missing") for _ in calls]
        return [_call(function, unpack(packed), i < watched) for i, packed in enumerate(calls)]


class _Sink(io.TextIOBase):
    written = False

    def write(self, text: str) -> int:
        self.written = True
        return len(text)


def _call(function: Any, arguments: list[Any], watch: bool) -> Reading:
    sink = _Sink()
    used: set[str] = set()
    try:
        with redirect_stdout(sink), _noting_calls(used) if watch else nullcontext():
            result = function(*arguments)
    except NotImplementedError:
        return Reading("blank")
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        return Reading("error", type(error).__name__, clean_text(str(error), 200))
    if sink.written and (result is None or result is ...):
        return Reading("printed")
    reading = _reading(result)
    reading.used = sorted(used)
    return reading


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


@contextmanager
def _noting_calls(used: set[str]) -> Iterator[None]:
    """Note each library function that the student's own code calls, under whatever alias."""
    folder = Path.cwd()

    @cache
    def is_students(module: object, file: str) -> bool:
        # This module counts as theirs: an answer may be a library's function under a new name.
        beside_the_notebook = file.endswith(".py") and Path(file).parent == folder
        return module in ("__main__", __name__) or beside_the_notebook

    def in_students_code(frame: FrameType | None) -> bool:
        return frame is not None and is_students(
            frame.f_globals.get("__name__"), frame.f_code.co_filename
        )

    def note(frame: FrameType, event: str, builtin: Any) -> None:
        if event == "call" and in_students_code(frame.f_back) and not in_students_code(frame):
            used.add(f"{frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}")
        elif event == "c_call" and frame.f_globals.get("__name__") == "__main__":
            used.add(builtin.__name__)

    before = sys.getprofile()
    sys.setprofile(note)
    try:
        yield
    finally:
        sys.setprofile(before)
