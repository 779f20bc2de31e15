"""Parts whose right value is calculated from given values, personal numbers and earlier steps."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import islice, product
from typing import Any

from grader.results import Verdict
from grader.scheme.attempts import attempt, copied
from grader.scheme.part import Part
from grader.scheme.sheet import Sheet, Step
from lessonkit.plain import plain, revived

MAX_ROUNDINGS = 100
NO_FOLLOW_THROUGH = (
    "more than half of the values that it starts from are missing or far from right. Marks follow "
    "through only when at least half are close."
)


@dataclass(eq=False)
class Calculation(Part):
    reference: Callable[..., Any]
    _: KW_ONLY
    of: str = ""
    roughly: Sequence[Callable[..., Any]] = ()
    _same_for_all: dict[Callable[..., Any], Any] = field(default_factory=dict, init=False)

    @abstractmethod
    def fits(self, value: Any, expected: Any) -> bool: ...

    @property
    def inputs(self) -> list[str]:
        return self.of.split()

    def expected(self, sheet: Sheet) -> Any:
        if self.reference in self._same_for_all:
            return self._same_for_all[self.reference]
        if (key := (self, sheet.student_id)) not in sheet.expected:
            inputs = [revived(copied(sheet.true(name))) for name in self.inputs]
            sheet.expected[key] = plain(self.reference(*inputs))
        value = sheet.expected[key]
        if not any(map(sheet.is_personal, self.inputs)):
            self._same_for_all[self.reference] = value
        return value

    def earlier_steps(self, sheet: Sheet) -> dict[str, Step]:
        return {name: step for name in self.inputs if (step := sheet.step(name))}

    def accepted(self, sheet: Sheet, follow: bool = False) -> Iterator[Any]:
        """Every value that sound working reaches, with or without rounding on the way."""
        if not follow:
            yield self.expected(sheet)
        for route in (self.reference, *self.roughly):
            yield from self.results(route, sheet, follow)

    def results(self, calculate: Callable[..., Any], sheet: Sheet, follow: bool) -> Iterator[Any]:
        steps = self.earlier_steps(sheet)
        if not steps and not any(map(sheet.is_personal, self.inputs)):
            if calculate not in self._same_for_all:
                given = [copied(sheet.true(name)) for name in self.inputs]
                self._same_for_all[calculate] = attempt(calculate, given)
            found: Iterator[Any] = iter([self._same_for_all[calculate]])
        else:
            versions = [
                steps[name].versions(follow) if name in steps else [sheet.true(name)]
                for name in self.inputs
            ]
            choices = islice(product(*versions), MAX_ROUNDINGS)
            found = (attempt(calculate, copied(arguments)) for arguments in choices)
        return (value for value in found if value is not ...)

    def recognise(self, value: Any, sheet: Sheet, subject: str) -> Verdict | None:
        """The verdict on a value that is right, follows through, or is a known mistake."""
        return next((verdict for verdict, _ in self.explanations(value, sheet, subject)), None)

    def explanations(self, value: Any, sheet: Sheet, subject: str) -> Iterator[tuple[Verdict, Any]]:
        """Ways to account for a value, kindest first, each with the unrounded value it rests on."""
        for verdict, candidates in self.hypotheses(sheet, subject):
            yield from ((verdict, each) for each in candidates if self.fits(value, each))

    def hypotheses(self, sheet: Sheet, subject: str) -> Iterator[tuple[Verdict, Iterator[Any]]]:
        yield self.verdict("right", f"{subject}: right."), self.accepted(sheet)
        steps = self.earlier_steps(sheet)
        slips = [f"`{name}`" for name, step in steps.items() if step.slipped]
        if slips:
            worked_from = f"{subject}: worked correctly from your {' and '.join(slips)}"
            if sheet.may_follow(frozenset().union(*(step.origins for step in steps.values()))):
                verdict = self.verdict("follows", f"{worked_from}, so it earns its marks.")
            else:
                verdict = self.verdict("wrong", f"{worked_from}, but {NO_FOLLOW_THROUGH}")
            yield verdict, self.accepted(sheet, follow=True)
        for follow in (False, True) if slips else (False,):
            for mistake in self.mistakes:
                named = self.mistaken(f"{subject}:", mistake)
                yield named, self.results(mistake.calculate, sheet, follow)
