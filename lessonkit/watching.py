"""Noting which library functions a student's code calls, for questions to be done from scratch."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import permutations
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

EXPLORERS = "lessonkit.explorers"
# These measure a result. They do a question's work only when they get its inputs as they came.
MEASURES = {
    "accuracy_score",
    "mean_absolute_error",
    "mean_squared_error",
    "mode",
    "norm",
    "r2_score",
    "root_mean_squared_error",
    "vector_norm",
    "zero_one_loss",
}
# The probe is here because an answer may be a library's function under a new name.
_SEEN_THROUGH = (EXPLORERS, "lessonkit.personal", "lessonkit.probe")
_STANDARD_LIBRARY = f"{Path(os.__file__).parent}{os.sep}"


@contextmanager
def noting_calls(used: set[str], arguments: Sequence[Any]) -> Iterator[None]:
    """Add to `used` the dotted name of each library function that is called, under any alias.

    What the student's own modules call counts too, wherever they are. A measure of
    values that the student worked out is noted without its package, so only its own name bars it.
    """

    def note(frame: FrameType, event: str, builtin: Any) -> None:
        if event == "c_call" and _module(frame) == "__main__":
            used.add(builtin.__name__)
        if event != "call" or frame.f_back is None or in_library(frame.f_back):
            return
        name = f"{_module(frame)}.{frame.f_code.co_qualname}"
        if not in_library(frame):
            if name.startswith(EXPLORERS):
                used.add(name)
        elif measure := _measure(frame):
            used.update([measure, name] if _given_as_they_came(frame, arguments) else [measure])
        elif frame.f_code.co_name != "__getattr__":  # How a package imports its parts.
            used.add(name)

    before = sys.getprofile()
    sys.setprofile(note)
    try:
        yield
    finally:
        sys.setprofile(before)


def is_students(frame: FrameType) -> bool:
    return not in_library(frame) and not _module(frame).startswith("lessonkit")


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def in_library(frame: FrameType) -> bool:
    module = _module(frame)
    if module == "__main__" or module.startswith(_SEEN_THROUGH):
        return False
    if module.startswith(("grader.", "lessonkit.")):  # Wherever these are installed.
        return True
    return _is_installed(str(frame.f_globals.get("__file__") or frame.f_code.co_filename))


@cache
def _is_installed(file: str) -> bool:
    folders = Path(file).parts
    # Libraries generate small functions, which have no file.
    return file.startswith((_STANDARD_LIBRARY, "<frozen", "<string>")) or any(
        each in folders for each in ("site-packages", "dist-packages")
    )


def _measure(frame: FrameType) -> str | None:
    """The measure that this frame runs, perhaps as a decorator that holds the real function."""
    code = frame.f_code
    held = (frame.f_locals.get(name) for name in code.co_freevars)
    names = [code.co_name, *(getattr(each, "__name__", "") for each in held if callable(each))]
    return next((name for name in names if name in MEASURES), None)


def _given_as_they_came(frame: FrameType, arguments: Sequence[Any]) -> bool:
    """Whether the data in a call is just the question's arguments, or the difference of two."""
    passed: list[Any] = []
    for name, value in frame.f_locals.items():
        if name not in frame.f_code.co_freevars:
            is_rest = name in ("args", "kwargs", "kwds")
            passed += (value.values() if isinstance(value, dict) else value) if is_rest else [value]
    try:
        inputs = [np.asarray(each, dtype=float) for each in arguments if np.ndim(each)]
        inputs += [a - b for a, b in permutations(inputs, 2) if a.shape == b.shape]
        data = [np.ravel(each) for each in passed if np.ndim(each)]
        return all(any(np.array_equal(each, one.ravel()) for one in inputs) for each in data)
    except (TypeError, ValueError):
        return False
