"""A question, and the two calls that end a hidden test."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import redirect_stderr
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from io import StringIO
from typing import Any

from grader.results import Verdict, total
from grader.scheme.part import Part, usual_section
from grader.scheme.sheet import NoWork, Sheet
from lessonkit.display import say
from lessonkit.personal import Personal
from lessonkit.probe import Probe


@dataclass(eq=False)
class Question:
    parts: tuple[Part, ...]
    numbers: Personal | None
    given: Mapping[str, Any]
    is_practice: bool = False
    seconds: float = 0
    see: str = ""

    def __post_init__(self) -> None:
        in_common = usual_section(mistake for part in self.parts for mistake in part.mistakes)
        for part in self.parts:
            part.see = part.see or self.see or usual_section(part.mistakes) or in_common

    @property
    def points(self) -> float:
        return 0 if self.is_practice else round(sum(part.points for part in self.parts), 6)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(part.name for part in self.parts))

    def judge(self, sheet: Sheet) -> list[Verdict]:
        sheet.question = self
        return [part.judge(sheet) for part in self.parts]


def mark(
    *parts: Part,
    numbers: Personal | None = None,
    given: Mapping[str, Any] | None = None,
    seconds: float = 0,
    see: str = "",
) -> float:
    """Mark a graded question. This call ends a hidden test.

    Parameters
    ----------
    *parts
        What is marked. Their points must add up to the cell's.
    numbers : optional
        The unit's `my_numbers`, whose values `of` may name.
    given : dict, optional
        Values that are the same for every student, which `of` may name.
    seconds : float, optional
        CPU time for the answer, where it needs more than the course's limit.
    see : str, optional
        The heading of the lesson to read for any part that loses marks. Without it, that is the
        heading that most of the part's or the question's mistakes point to.

    Examples
    --------
    >>> scheme.mark(
    ...     scheme.answer("total", sum, of="prices"), given={"prices": [2, 3]}, see="Adding up"
    ... )
    """
    return _receiver.get()(Question(parts, numbers, given or {}, seconds=seconds, see=see))


def practice(*parts: Part, given: Mapping[str, Any] | None = None, see: str = "") -> None:
    """Check an ungraded question. Its answers go into the hand-out, for instant diagnosis.

    Parameters
    ----------
    *parts
        What is checked. They cannot use personal numbers.
    given : dict, optional
        The values that `of` may name.
    see : str, optional
        The heading of the lesson to read, as in `mark`.

    Examples
    --------
    >>> scheme.practice(scheme.answer("total", sum, of="prices"), given={"prices": [2, 3]})
    """
    _receiver.get()(Question(parts, None, given or {}, is_practice=True, see=see))


def question_in(source: str, filename: str) -> Question:
    """Run a hidden test for the question that it states, marking nobody."""
    found: list[Question] = []

    def keep(question: Question) -> float:
        found.append(question)
        return 0.0

    token = _receiver.set(keep)
    try:
        exec(compile(source, filename, "exec"), {"__name__": "hidden_test"})
    finally:
        _receiver.reset(token)
    if len(found) != 1:
        raise ValueError("a test cell must call scheme.mark or scheme.practice exactly once")
    return found[0]


def walk(questions: Iterable[Question], student_id: str = "") -> Iterator[tuple[Question, Sheet]]:
    """Each question in turn, with a sheet that holds the true value of every step up to it."""
    sheet = Sheet(NoWork(student_id))
    for question in questions:
        question.judge(sheet)
        yield question, sheet


@cache
def _kernel_sheet() -> Sheet:
    return Sheet(Probe.of_notebook())


def _mark_in_kernel(question: Question) -> float:
    sheet = _kernel_sheet()
    vars(sheet).pop("student_id", None)  # An author may have typed another id since.
    # Stock nbgrader fails a test that writes to stderr, as a student's warning would.
    with redirect_stderr(StringIO()):
        verdicts = question.judge(sheet)
    out_of = sum(verdict.points for verdict in verdicts)
    say(f"{total(verdicts):g} of {out_of:g}", [verdict.message for verdict in verdicts])
    return total(verdicts)


_receiver: ContextVar[Callable[[Question], float]] = ContextVar("receiver", default=_mark_in_kernel)
