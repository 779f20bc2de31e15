"""What every part of a question has in common."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from grader.results import Outcome, Verdict
from lessonkit.plain import plain

if TYPE_CHECKING:
    from grader.scheme.sheet import Sheet

MARK_STEP = 0.25


class KnownMistake(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def advice(self) -> str: ...
    @property
    def section(self) -> str: ...
    @property
    def calculate(self) -> Callable[..., Any]: ...


@dataclass(eq=False)
class Part(ABC):
    name: str
    _: KW_ONLY
    points: float = 1
    mistakes: Sequence[KnownMistake] = ()

    @property
    def subject(self) -> str:
        return f"`{self.name}`"

    @abstractmethod
    def judge(self, sheet: "Sheet") -> Verdict: ...

    @abstractmethod
    def self_check(self, sheet: "Sheet", practice: bool) -> dict[str, Any]:
        """What the hand-out may know. Only a practice question gives away its answer."""

    def worked(self, sheet: "Sheet") -> str:
        """The worked solution on this student's numbers, as Markdown."""
        return ""

    def verdict(
        self, outcome: Outcome, reason: str, share: float = 0, mistake: str = ""
    ) -> Verdict:
        if outcome in ("right", "follows"):
            score = float(self.points)
        else:
            score = math.floor(share * self.points / MARK_STEP + 1e-9) * MARK_STEP
            outcome = "partly" if score else outcome
        return Verdict(self.name, outcome, score, self.points, reason, mistake)


def explanation(mistake: KnownMistake) -> str:
    return (
        f"Likely mistake: {mistake.name}. {mistake.advice} See “{mistake.section}” in the lesson."
    )


def attempt(calculate: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    """Calculate with values that may make no sense, such as a student's. `...` if that fails."""
    try:
        with np.errstate(all="ignore"):
            return plain(calculate(*arguments))
    except Exception:
        return ...
