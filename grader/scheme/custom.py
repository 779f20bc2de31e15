"""A part with its own rule, for work that has no single right answer."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from grader.results import Outcome, Verdict
from grader.scheme.part import Part
from grader.scheme.sheet import Sheet
from lessonkit import diagnosis
from lessonkit.compare import aligned, bare, outline
from lessonkit.plain import pack, plain
from lessonkit.probe import Reading


class Unmarkable(Exception):
    def __init__(self, outcome: Outcome, reason: str) -> None:
        self.outcome, self.reason = outcome, reason


class Work:
    """A student's work as plain data. Whatever is not shaped `like` ends the part with a reason."""

    def __init__(self, sheet: Sheet) -> None:
        self._handle = sheet.handle
        # For what one rule leaves to a later one, such as a score that took time to find.
        self.notes = sheet.notes

    def read(self, name: str, *, like: Any) -> Any:
        return _checked(f"`{name}`", self._handle.read([name])[0], like)

    def call(self, name: str, *arguments: Any, like: Any) -> Any:
        (reading,) = self._handle.call(name, [pack(arguments)])
        if reading.state == "error":
            reading.detail = reading.line = ""
        return _checked(f"The result of `{name}`", reading, like)


def _checked(subject: str, reading: Reading, like: Any) -> Any:
    if problem := diagnosis.form_problem(subject, reading, plain(like)):
        raise Unmarkable("wrong" if reading.attempted else "blank", problem)
    return bare(aligned(reading.value, plain(like)) if isinstance(like, list) else reading.value)


@dataclass(eq=False)
class Custom(Part):
    """`rule(work)` gives (share of the points, reason), and may add a mistake's name."""

    rule: Callable[[Work], tuple[Any, ...]]
    _: KW_ONLY
    like: Any
    example: Sequence[Any] | None = None

    def judge(self, sheet: Sheet) -> Verdict:
        try:
            share, reason, *mistake = self.rule(Work(sheet))
        except Unmarkable as problem:
            return self.verdict(problem.outcome, problem.reason)
        if not 0 <= share <= 1:
            raise ValueError(f"the rule for {self.name} gave a share of {share}")
        return self.verdict("right" if share == 1 else "wrong", reason, share, *mistake)

    def self_check(self, sheet: Sheet, practice: bool) -> dict[str, Any]:
        form = {"like": outline(plain(self.like)), "any_order": False}
        if self.example is None:
            return {"kind": "answer", **form}
        return {"kind": "function", "example": pack(self.example), "bars": [], **form}
