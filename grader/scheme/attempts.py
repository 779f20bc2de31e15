"""Calculations and calls that are allowed to fail."""

import sys
import warnings
from collections.abc import Callable, Sequence
from copy import deepcopy
from types import FrameType
from typing import Any

import numpy as np

from grader.scheme.sheet import Handle
from lessonkit.plain import plain, revived
from lessonkit.probe import Reading
from lessonkit.watching import in_library


def call_to_explain(handle: Handle, name: str, calls: Sequence[Any]) -> list[Reading]:
    """Call a student's function only to explain a mark. If that is stopped, the mark stands."""
    try:
        return handle.call(name, calls)
    except Exception:
        return []


def copied(value: Any) -> Any:
    """A deep copy, so that a reference may change its arguments. Most are numbers and lists."""
    if type(value) in (list, tuple):
        return type(value)(map(copied, value))
    return value if type(value) in (float, int, str) else deepcopy(value)


def attempt(calculate: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    """Calculate with values that may make no sense, such as a student's. `...` if that fails."""
    try:
        with np.errstate(all="ignore"):
            return plain(calculate(*map(revived, arguments)))
    except Exception:
        return ...


class Budget:
    """Calculates with inputs that no author planned for, on which a loop might never end.

    It counts lines run and not seconds, so that the same work always gets the same words.
    """

    class Spent(BaseException):
        pass

    def __init__(self, lines: int) -> None:
        self.lines = lines
        self._libraries: dict[str, bool] = {}

    def attempt(self, calculate: Callable[..., Any], arguments: Sequence[Any]) -> Any:
        """The result, or `...` if the calculation fails or the budget is spent."""
        if self.lines < 0:
            return ...
        before = sys.gettrace()
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            try:
                arguments = [revived(each) for each in arguments]
                sys.settrace(self._enter)
                return calculate(*arguments)
            except (Exception, self.Spent):
                return ...
            finally:
                sys.settrace(before)

    def plainly(self, calculate: Callable[..., Any], *arguments: Any) -> Any:
        """The same on a copy of the arguments, with the result as plain data."""
        return attempt(lambda: self.attempt(calculate, copied(arguments)), [])

    def _enter(self, frame: FrameType, _event: str, _argument: Any) -> Any:
        """A library's own loops end, and its lines vary with its version and its caches."""
        if (is_library := self._libraries.get(file := frame.f_code.co_filename)) is None:
            is_library = self._libraries[file] = in_library(frame)
        if not is_library or (frame.f_back and frame.f_back.f_trace):
            self.lines -= 1
        return None if is_library else self._count

    def _count(self, _frame: FrameType, event: str, _argument: Any) -> Any:
        self.lines -= 1
        if self.lines < 0 and event == "line":
            raise self.Spent
        return self._count
