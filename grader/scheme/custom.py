"""A part with its own rule, for work that has no single right answer."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from grader.results import Outcome, Verdict
from grader.scheme.attempts import call_to_explain
from grader.scheme.part import Part
from grader.scheme.sheet import Sheet
from lessonkit import diagnosis
from lessonkit.compare import aligned, bare, outline
from lessonkit.plain import LABELLED, is_labelled, pack, plain, revived
from lessonkit.probe import Reading


class Unmarkable(Exception):
    def __init__(self, reading: Reading, reason: str) -> None:
        self.reading, self.reason = reading, reason


class Work:
    """A student's work as plain data, which a custom rule is given.

    Attributes
    ----------
    notes : dict
        For what one rule leaves to a later one, such as a score that took time to find.

    Examples
    --------
    >>> def rule(work):
    ...     doubled = work.call("double", work.read("size", like=0), like=0)
    ...     return (1, "Right.") if doubled % 2 == 0 else (0, "The result is odd.")
    """

    def __init__(self, sheet: Sheet, part: "Custom") -> None:
        self._handle, self._part = sheet.handle, part
        self.notes = sheet.notes
        self.marked = ""

    def read(self, name: str, *, like: Any) -> Any:
        """The value of one of the student's names.

        Parameters
        ----------
        name : str
            The name to read.
        like
            A value of the right shape. Any other shape ends the part with a reason.
        """
        (reading,) = self._handle.read([name])
        like = plain(like)
        if not _has_shape(reading, like):
            raise Unmarkable(reading, diagnosis.form_problem(f"`{name}`", reading, like) or "")
        if name == self._part.name:
            self.marked = diagnosis.shown(reading.value)
        return _laid_out(reading.value, like)

    def call(self, name: str, *arguments: Any, like: Any) -> Any:
        """The result of one of the student's functions.

        Parameters
        ----------
        name : str
            The function to call.
        *arguments
            What to call it with. They stay hidden from the student.
        like
            A value of the right shape. Any other shape ends the part with a reason.
        """
        (reading,) = self._handle.call(name, [pack(arguments)])
        like = plain(like)
        if not _has_shape(reading, like):
            raise self._failure(name, reading)
        self.marked = self.marked or f"the results of {name} on hidden data"
        return _laid_out(reading.value, like)

    def _failure(self, name: str, hidden: Reading) -> Unmarkable:
        """Only the public example is described: a hidden result could carry its input home."""
        subject, part = f"The result of `{name}`", self._part
        if not hidden.attempted:
            return Unmarkable(hidden, diagnosis.form_problem(subject, hidden, None) or "")
        if name == part.name and part.example is not None:
            for reading in call_to_explain(self._handle, name, [pack(part.example)]):
                opening = f"{subject} on the self-check's example"
                if problem := diagnosis.form_problem(opening, reading, plain(part.like)):
                    return Unmarkable(reading, problem)
        unseen = Reading("not plain", detail="its result on hidden data")
        return Unmarkable(unseen, diagnosis.hidden_problem(f"{subject} on the hidden data", hidden))


def _has_shape(reading: Reading, like: Any) -> bool:
    return reading.state == "value" and not diagnosis.shape_problem("It", reading.value, like)


def _laid_out(value: Any, like: Any) -> Any:
    """A Series or a DataFrame keeps its labels only for a rule that asks for one."""
    if is_labelled(like):
        return revived(like | {LABELLED: aligned(value, like)})
    return bare(aligned(value, like) if isinstance(like, list) else value)


@dataclass(eq=False)
class Custom(Part):
    """A part with its own rule, for work that has no single right answer.

    Parameters
    ----------
    name : str
        The name or function that the student sets.
    rule : callable
        Takes a `Work` and returns (share of the points, reason). It may add a mistake's name.
    like
        A value of the right shape, for the self-check.
    example : sequence, optional
        Public arguments for the self-check's call, if the part is a function.
    points : float, default 1
        The marks for this part.
    see : str, optional
        The heading of the lesson to read if marks are lost.
    mistakes : list, optional
        Not tried: the rule names its own.

    Examples
    --------
    >>> def is_even(work):
    ...     return (1, "Right.") if work.read("size", like=0) % 2 == 0 else (0, "It is odd.")
    >>> scheme.custom("size", is_even, like=0)
    """

    rule: Callable[[Work], tuple[Any, ...]]
    _: KW_ONLY
    like: Any
    example: Sequence[Any] | None = None
    may_reuse = False

    def assess(self, sheet: Sheet) -> Verdict:
        work = Work(sheet, self)
        try:
            share, reason, *mistake = self.rule(work)
        except Unmarkable as problem:
            return self.malformed(problem.reading, problem.reason)
        if not 0 <= share <= 1:
            raise ValueError(f"the rule for {self.name} gave a share of {share}")
        outcome: Outcome = "right" if share == 1 else "wrong"
        return self.verdict(outcome, reason, share, *mistake, marked=work.marked)

    def self_check(self, sheet: Sheet, practice: bool) -> dict[str, Any]:
        form = {"like": outline(plain(self.like)), "any_order": False}
        if self.example is None:
            return {"kind": "answer", **form}
        return {"kind": "function", "example": pack(self.example), "bars": [], **form}
