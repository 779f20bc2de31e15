"""A value stored under a name: a number, a label, or a list or table of them."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from itertools import islice
from typing import Any

from grader.results import Verdict
from grader.scheme.calculation import Calculation
from grader.scheme.part import explanation
from grader.scheme.sheet import Sheet, Step
from lessonkit import diagnosis
from lessonkit.compare import is_number, leaves, matches, outline, rounded, unwrapped
from lessonkit.display import brief

NEAR_ON_SHARED_DATA = 0.25
NEAREST_ROUTES = 4


@dataclass(eq=False)
class Answer(Calculation):
    _: KW_ONLY
    places: int | None = None
    any_order: bool = False
    working: str | Callable[..., str] = ""

    def fits(self, value: Any, expected: Any) -> bool:
        return matches(value, expected, self.places, self.any_order)

    def judge(self, sheet: Sheet) -> Verdict:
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
        verdict = self._judge(sheet, step)
        sheet.steps[self.name] = step
        return verdict

    def _judge(self, sheet: Sheet, step: Step) -> Verdict:
        (reading,) = sheet.handle.read([self.name])
        problem = diagnosis.form_problem(self.subject, reading, step.true, self.any_order)
        found = self.explanations(reading.value, sheet, self.subject)
        known, unrounded = next(found if reading.state == "value" else iter(()), (None, ...))
        if problem:
            return known or self.verdict("wrong" if reading.attempted else "blank", problem)
        value = _in_the_form_of(reading.value, step.true)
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
            pairs = zip(leaves(value), leaves(step.true))
            step.own = sum(self._is_near(*pair, step.personal) for pair in pairs)
            verdict = self._part_right(value, sheet, step)
        verdict.value = value if len(leaves(value)) <= 2 * step.size else None
        return verdict

    def _part_right(self, value: Any, sheet: Sheet, step: Step) -> Verdict:
        """Marks for a list whose values are at least half right, or follow from a slip."""
        follow = sheet.may_follow(step.origins)
        targets = [step.true, *self.accepted(sheet, follow)]
        best = max(targets, key=lambda target: self._values_right(value, target))
        right = self._values_right(value, best)
        # Repeating one value must not pay, as it would in a list of 0s and 1s.
        by_repeating = max(Counter(map(repr, leaves(best))).values(), default=0)
        earns = by_repeating < right < step.size <= 2 * right
        reason = diagnosis.value_problem(self.subject, value, best, self.places)
        return self.verdict("wrong", reason, right / step.size if earns else 0)

    def _is_near(self, value: Any, right: Any, personal: bool) -> bool:
        """Whether a value was plainly worked from the right data, though it may earn no mark."""
        if self.fits(value, right) or (self.places and matches(value, right, self.places - 1)):
            return True
        # Nobody can copy the wrong table where the data is the same for all.
        shared = not personal and is_number(value) and is_number(right)
        return shared and abs(value - right) <= NEAR_ON_SHARED_DATA * abs(right)

    def _values_right(self, value: Any, expected: Any) -> int:
        if self.any_order:
            return 0
        return sum(matches(a, b, self.places) for a, b in zip(leaves(value), leaves(expected)))

    def self_check(self, sheet: Sheet, practice: bool) -> dict[str, Any]:
        like = [] if self.any_order else outline(self.expected(sheet))
        known = {"kind": "answer", "like": like, "places": self.places, "any_order": self.any_order}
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
        return known

    def worked(self, sheet: Sheet) -> str:
        inputs = {name: sheet.true(name) for name in self.inputs}
        if callable(self.working):
            steps = self.working(*inputs.values())
        else:
            steps = self.working.format(**{name: brief(value) for name, value in inputs.items()})
        answer = brief(rounded(self.expected(sheet), self.places), 12)
        return f"{steps}\n\n`{self.name} = {answer}`".strip()


def _in_the_form_of(value: Any, model: Any) -> Any:
    """The student's value as a reference function expects it: 3, say, for [3.0]."""
    if isinstance(model, list):
        same_length = isinstance(value, list) and len(value) == len(model)
        return [_in_the_form_of(*pair) for pair in zip(value, model)] if same_length else value
    value = unwrapped(value)
    if isinstance(value, str) and matches(value, model):
        return model
    whole = isinstance(model, int) and isinstance(value, float) and value.is_integer()
    return int(value) if whole and abs(value) < 2**53 else value


def _distinct(values: list[Any]) -> list[Any]:
    return [value for i, value in enumerate(values) if value not in values[:i]]
