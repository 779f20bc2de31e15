"""What every part of a question has in common."""

import math
import sys
import warnings
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from grader.results import Outcome, Verdict, see
from lessonkit.diagnosis import shown
from lessonkit.plain import plain, revived
from lessonkit.probe import Reading
from lessonkit.watching import in_library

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
    see: str = ""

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
        self, outcome: Outcome, reason: str, share: float = 0, mistake: str = "", **more: Any
    ) -> Verdict:
        """`more` sets other fields of the verdict."""
        if outcome in ("right", "follows"):
            score = float(self.points)
        else:
            score = math.floor(share * self.points / MARK_STEP + 1e-9) * MARK_STEP
            outcome = "partly" if score else outcome
            more.setdefault("section", self.see)
        return Verdict(self.name, outcome, score, self.points, reason, mistake, **more)

    def malformed(self, reading: Reading, problem: str) -> Verdict:
        """The verdict on work that is blank or cannot be compared."""
        marked = shown(reading.value) if reading.state == "value" else ""
        outcome: Outcome = "wrong" if reading.attempted else "blank"
        return self.verdict(outcome, problem, marked=marked, early=problem)

    def mistaken(self, opening: str, mistake: KnownMistake, share: float = 0) -> Verdict:
        reason = f"{opening} {_advice(mistake)}"
        return self.verdict(
            "wrong", reason, share, mistake.name, section=mistake.section, early=reason
        )


def usual_section(mistakes: Iterable[KnownMistake]) -> str:
    """The section of the lesson that most of these mistakes point to."""
    sections = Counter(mistake.section for mistake in mistakes)
    return max(sections, key=sections.__getitem__, default="")


def explanation(mistake: KnownMistake) -> str:
    """A mistake as a self-check tells of it."""
    return f"{_advice(mistake)} {see(mistake.section)}"


def _advice(mistake: KnownMistake) -> str:
    return f"Likely mistake: {mistake.name}. {mistake.advice}"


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

    def attempt(self, calculate: Callable[..., Any], arguments: Sequence[Any]) -> Any:
        """The result, or `...` if the calculation fails or the budget is spent."""
        if self.lines < 0:
            return ...
        before = sys.gettrace()
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            try:
                arguments = [revived(each) for each in arguments]
                sys.settrace(self._count)
                return calculate(*arguments)
            except (Exception, self.Spent):
                return ...
            finally:
                sys.settrace(before)

    def _count(self, frame: Any, event: str, _argument: Any) -> Any:
        # A library's own loops end, and its lines vary with its version and its caches.
        if event == "call" and in_library(frame):
            self.lines -= frame.f_back is not None and not in_library(frame.f_back)
            return None
        self.lines -= 1
        if self.lines < 0 and event == "line":
            raise self.Spent
        return self._count
