"""Each topic's known mistakes, written as the wrong calculation itself."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Mistake:
    name: str
    advice: str
    section: str
    calculate: Callable[..., Any]


def mistake(name: str, *, see: str) -> Callable[[Callable[..., Any]], Mistake]:
    """Name a wrong calculation. Its docstring is the advice; `see` is a heading of the lesson."""

    def named(calculate: Callable[..., Any]) -> Mistake:
        advice = " ".join((inspect.getdoc(calculate) or "").split())
        return Mistake(name, advice, see, calculate)

    return named
