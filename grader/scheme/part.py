"""What every part of a question has in common."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Protocol

from grader.results import Outcome, Verdict, see
from grader.scheme.attempts import attempt as attempt
from grader.scheme.reuse import without_earlier_faults
from grader.scheme.sheet import Sheet
from lessonkit.diagnosis import shown_reading
from lessonkit.probe import Reading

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
    # Whether the student's earlier functions can be what makes this part wrong.
    may_reuse: ClassVar[bool] = True

    @property
    def subject(self) -> str:
        return f"`{self.name}`"

    def judge(self, sheet: Sheet) -> Verdict:
        verdict = self.assess(sheet)
        if self.may_reuse and verdict.score < verdict.points and sheet.may_reuse_a_fault(self.name):
            return without_earlier_faults(self, sheet, verdict)
        return verdict

    @abstractmethod
    def assess(self, sheet: Sheet) -> Verdict:
        """The verdict on the work as it stands."""

    @abstractmethod
    def self_check(self, sheet: Sheet, practice: bool) -> dict[str, Any]:
        """What the hand-out may know. Only a practice question gives away its answer."""

    def worked(self, sheet: Sheet) -> str:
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
        marked = shown_reading(reading)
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
