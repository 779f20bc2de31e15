"""A value stored under a name: a number, a label, or a list or table of them."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import islice
from typing import Any

from grader.results import Verdict
from grader.scheme.attempts import Budget, attempt, copied
from grader.scheme.calculation import Calculation
from grader.scheme.formulas import miscopied
from grader.scheme.part import explanation
from grader.scheme.sheet import Sheet, Step
from lessonkit import diagnosis
from lessonkit.compare import conformed, is_number, leaves, matches, outline, rounded
from lessonkit.diagnosis import shown
from lessonkit.display import brief
from lessonkit.plain import LABELLED, is_labelled, plain, revived
from lessonkit.probe import Reading
from lessonkit.slips import ROUNDED, Slip, find_slip

NEAR_ON_SHARED_DATA = 0.25
NEAREST_ROUTES = 4
SHARE_IF_ROUNDED = 0.5
# For trying the reference on changed inputs, to find how a wrong value came about.
MAX_TRIAL_LINES = 20_000
# The most values of one input that go into a practice check.
MAX_PUBLISHED = 60


@dataclass(eq=False)
class Answer(Calculation):
    """A number, a label, a list or table of them, or a pandas Series or DataFrame.

    Parameters
    ----------
    name : str
        The name that the student sets.
    reference : callable
        Calculates the right value from the values named in `of`.
    of : str, optional
        Names of given values, personal numbers and earlier answers, with spaces between them.
        Naming an earlier answer gives follow-through.
    places : int, optional
        The decimal places asked for. Without it, the value must be exact.
    any_order : bool, default False
        Whether the answer is a set.
    roughly : list of callable, optional
        Other sound routes, such as one that rounds a value which is not asked for.
    working : str or callable, optional
        The worked solution: a format string over the names in `of`, or a function of them that
        returns Markdown. Without it, the solution lists the inputs and the answer.
    between : (low, high), optional
        Limits that the question implies, such as (0, 1) for a share. The self-check tests them.
    one_of : list, optional
        The only values that an item can have. The self-check tests them.
    mistakes : list, optional
        Known mistakes, which take the same arguments as the reference.
    points : float, default 1
        The marks for this part. A list with at least half its values right earns that share.
    see : str, optional
        The heading of the lesson to read if marks are lost.

    Examples
    --------
    >>> scheme.answer("mean", lambda total, n: total / n, of="total n", places=1)
    """

    _: KW_ONLY
    places: int | None = None
    any_order: bool = False
    working: str | Callable[..., str] = ""
    between: Sequence[float] | None = None
    one_of: Sequence[Any] | None = None

    def fits(self, value: Any, expected: Any) -> bool:
        return matches(value, expected, self.places, self.any_order)

    def assess(self, sheet: Sheet) -> Verdict:
        expected = self.expected(sheet)
        earlier = self.earlier_steps(sheet).values()
        step = Step(
            sheet.question,
            expected,
            self.places,
            personal=any(map(sheet.is_personal, self.inputs)),
            origins=frozenset().union(*(s.origins for s in earlier)) or frozenset([sheet.question]),
            is_start=not earlier,
            size=len(leaves(expected)),
        )
        (reading,) = sheet.handle.read([self.name])
        verdict = self._judge(reading, sheet, step)
        if reading.state == "value":
            verdict.marked = shown(reading.value, max(6, (self.places or 0) + 2))
        sheet.steps[self.name] = step
        return verdict

    def _judge(self, reading: Reading, sheet: Sheet, step: Step) -> Verdict:
        problem = diagnosis.form_problem(self.subject, reading, step.true, self.any_order)
        if reading.state != "value":
            return self.malformed(reading, problem or "")
        found = self.explanations(reading.value, sheet, self.subject)
        known, unrounded = next(found, (None, ...))
        if diagnosis.shape_problem(self.subject, reading.value, step.true, self.any_order):
            return known or self._misshapen(reading, problem or "", sheet, step)
        value = conformed(reading.value, step.true)
        if is_labelled(step.true):
            value = step.true | {LABELLED: value}
        if all(math.isfinite(leaf) for leaf in leaves(value) if is_number(leaf)):
            step.theirs = value
        if known:
            verdict, step.own, step.right = known, step.size, known.outcome == "right"
            step.unrounded = [unrounded]
            if self.places is not None and any(each.slipped for each in sheet.steps.values()):
                # Work from a slip can round to the right value, and part from it a step later.
                routes = islice(self.results(self.reference, sheet, follow=True), NEAREST_ROUTES)
                step.unrounded += [each for each in routes if self.fits(value, each)]
        else:
            verdict = self._unexplained(value, problem, sheet, step)
            step.own = step.size if verdict.slip else self._own_values(value, step)
        verdict.value = value if len(leaves(value)) <= 2 * step.size else None
        return verdict

    def _misshapen(self, reading: Reading, problem: str, sheet: Sheet, step: Step) -> Verdict:
        verdict = self.malformed(reading, problem)
        inputs = {name: sheet.true(name) for name in self.inputs}
        if slip := find_slip(reading.value, step.true, self.places, inputs=inputs):
            verdict.reason, verdict.slip = f"{problem} It {slip.text}", slip.name
        return verdict

    def _unexplained(self, value: Any, problem: str | None, sheet: Sheet, step: Step) -> Verdict:
        """A value that is no known mistake. A list earns its share if half of it is right."""
        follow = sheet.may_follow(step.origins)
        targets = [step.true, *self.accepted(sheet, follow)]
        best = max(targets, key=lambda target: self._values_right(value, target))
        right = self._values_right(value, best)
        # Repeating one value must not pay, as it would in a list of 0s and 1s.
        by_repeating = max(Counter(map(repr, leaves(best))).values(), default=0)
        share = right / step.size if by_repeating < right < step.size <= 2 * right else 0
        if problem:
            return self.verdict("wrong", problem, share, early=problem)
        early = diagnosis.range_problem(self.subject, value, self.between, self.one_of) or ""
        if slip := self._find_slip(value, sheet, step):
            reason = f"{self.subject} {slip.text}"
            if slip.name == ROUNDED and follow:
                share, early = max(share, SHARE_IF_ROUNDED), reason
        else:
            slip = diagnosis.locate(value, best, self.places, self.any_order)
            reason = f"{early or f'{self.subject} {slip.text}'} {self._where(sheet)}".strip()
        return self.verdict("wrong", reason, share, slip=slip.name, early=early)

    def _find_slip(self, value: Any, sheet: Sheet, step: Step) -> Slip | None:
        """Look for a slip in working from the student's own earlier values, then the true ones."""
        true = {name: sheet.true(name) for name in self.inputs}
        steps = self.earlier_steps(sheet).items()
        theirs = {name: each.theirs for name, each in steps if each.theirs not in (..., each.true)}
        others = self.other_answers(sheet)
        beside = [name for name in others if name in sheet.question.names]
        entered = dict(zip(beside, (each.value for each in sheet.handle.read(beside))))
        unused = {name: value for name, value in sheet.in_view().items() if name not in true}
        working = "" if callable(self.working) else self.working
        budget = Budget(MAX_TRIAL_LINES)

        def calculate(*values: Any) -> Any:
            named = dict(zip(true, values))
            return budget.plainly(self.reference, *(named[name] for name in self.inputs))

        def trace(*values: Any) -> Any:
            named = dict(zip(true, values))
            return budget.attempt(self.reference, [named[name] for name in self.inputs])

        for inputs in [true | theirs, true] if theirs else [true]:
            right = step.true if inputs is true else calculate(*inputs.values())
            context: dict[str, Any] = {"inputs": inputs, "others": others, "entered": entered}
            context |= {"unused": unused, "also": miscopied(inputs, trace, working)}
            if right is not ... and (
                slip := find_slip(value, right, self.places, **context, calculate=calculate)
            ):
                return slip
        return None

    def other_answers(self, sheet: Sheet) -> dict[str, Any]:
        """The true values of the question's other answers, and then of earlier questions'."""
        known = {name: step.true for name, step in sheet.steps.items()}
        known[self.name] = self.expected(sheet)
        for part in sheet.question.parts:
            if isinstance(part, Answer) and part.name not in known:
                own = known.keys() - sheet.question.given.keys()
                inputs = [known[name] if name in own else sheet.true(name) for name in part.inputs]
                shared = part._same_for_all.get(part.reference, ...)
                known[part.name] = (
                    attempt(part.reference, copied(inputs)) if shared is ... else shared
                )
        names = [*sheet.question.names, *reversed(known)]
        return {n: known[n] for n in names if n != self.name and known.get(n, ...) is not ...}

    def _where(self, sheet: Sheet) -> str:
        """Whether the working first goes wrong in this step or before it."""
        steps = self.earlier_steps(sheet)
        if not steps:
            return ""
        if wrong := [f"`{name}`" for name, step in steps.items() if not step.right]:
            return f"It does not follow from your {' and '.join(wrong)} either. Fix that first."
        names = ", ".join(f"`{name}`" for name in steps)
        return f"What it starts from ({names}) is right, so the slip is in this step."

    def _own_values(self, value: Any, step: Step) -> int:
        """How many values were plainly worked from the right data, though they earn no mark."""
        items = leaves(value)
        is_filler = len(items) > 1 and len(set(map(repr, items))) == 1
        own = 0
        for item, right in zip(items, leaves(step.true)):
            if self.fits(item, right) or (self.places and matches(item, right, self.places - 1)):
                own += 1
            elif not step.personal and is_number(item) and is_number(right):
                # On data that all share, there is no other table that a value could come from.
                is_token = is_filler or item in range(-10, 11)
                own += not is_token or abs(item - right) <= NEAR_ON_SHARED_DATA * abs(right)
        return own

    def _values_right(self, value: Any, expected: Any) -> int:
        if self.any_order:
            return 0
        return sum(matches(a, b, self.places) for a, b in zip(leaves(value), leaves(expected)))

    def self_check(self, sheet: Sheet, practice: bool) -> dict[str, Any]:
        like = [] if self.any_order else outline(self.expected(sheet))
        known = {"kind": "answer", "like": like, "places": self.places, "any_order": self.any_order}
        limits = {"between": self.between, "one_of": self.one_of}
        known |= {key: list(limit) for key, limit in limits.items() if limit}
        if practice:
            # Rounded, so that the file is the same on every machine.
            known["accepted"] = _distinct(rounded(list(self.accepted(sheet)), 10))
            known["mistakes"] = _distinct(
                [
                    [rounded(wrong, 10), explanation(mistake)]
                    for mistake in self.mistakes
                    for wrong in self.results(mistake.calculate, sheet, follow=False)
                ]
            )
            inputs = {name: attempt(sheet.true, [name]) for name in self.inputs}
            known["inputs"] = {
                name: rounded(value, 10)
                for name, value in inputs.items()
                if value is not ... and len(leaves(value)) <= MAX_PUBLISHED
            }
            known["see"] = self.see
        return known

    def worked(self, sheet: Sheet) -> str:
        inputs = {name: revived(sheet.true(name)) for name in self.inputs}
        if callable(self.working):
            steps = self.working(*inputs.values())
        elif self.working:
            steps = self.working.format(**{name: brief(value) for name, value in inputs.items()})
        else:
            listed = ", ".join(_as_input(name, value) for name, value in inputs.items())
            steps = f"Start from {listed}." if listed else ""
        answer = shown(rounded(self.expected(sheet), self.places), 12, limit=10_000)
        return f"{steps}\n\n`{self.name} = {answer}`".strip()


def _as_input(name: str, value: Any) -> str:
    data = attempt(plain, [value])
    return f"`{name}`" if data is ... else f"`{name} = {shown(data, 4, limit=120)}`"


def _distinct(values: list[Any]) -> list[Any]:
    return [value for i, value in enumerate(values) if value not in values[:i]]
