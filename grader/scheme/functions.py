"""A function, marked on seeded cases with partial credit."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from grader.results import Verdict
from grader.scheme.part import KnownMistake, Part, attempt, explanation
from grader.scheme.sheet import Sheet
from lessonkit import diagnosis
from lessonkit.compare import matches, outline, rounded
from lessonkit.plain import pack, plain, unpack
from lessonkit.probe import Reading

MARKING_SEED = 0
# Watching for shortcuts slows a function severalfold, so only the first calls are watched.
WATCHED_CALLS = 3


class Case(Protocol):
    label: str
    arguments: tuple[Any, ...]


@dataclass(eq=False)
class Function(Part):
    reference: Callable[..., Any]
    _: KW_ONLY
    cases: Callable[[np.random.Generator], Sequence[Case]]
    example: Sequence[Any]
    places: int = 6
    any_order: bool = False
    bars: Sequence[str] = ()
    _results: dict[Callable[..., Any], list[Any]] = field(default_factory=dict, init=False)

    @cached_property
    def labels(self) -> list[str]:
        return [case.label for case in self.cases(np.random.default_rng(MARKING_SEED))]

    @cached_property
    def calls(self) -> list[Any]:
        return [pack(case.arguments) for case in self.cases(np.random.default_rng(MARKING_SEED))]

    @cached_property
    def expected(self) -> list[Any]:
        return [plain(self.reference(*unpack(call))) for call in self.calls]

    @cached_property
    def free_passes(self) -> int:
        """How many cases a function passes by always returning the same thing."""
        most = max(sum(self.fits(a, b) for b in self.expected) for a in self.expected)
        if most == len(self.expected):
            raise ValueError(f"every case for {self.name} has the same answer")
        return most

    def fits(self, value: Any, expected: Any) -> bool:
        return matches(value, expected, self.places, self.any_order)

    def judge(self, sheet: Sheet) -> Verdict:
        free = self.free_passes
        readings = sheet.handle.call(self.name, self.calls, WATCHED_CALLS if self.bars else 0)
        if not any(reading.attempted for reading in readings):
            why = "is not defined" if readings[0].state == "missing" else "still returns `...`"
            return self.verdict("blank", f"{self.subject} {why}.")
        used = [name for reading in readings for name in reading.used]
        if problem := diagnosis.shortcut_problem(self.name, used, self.bars):
            return self.verdict("wrong", problem, mistake="a barred shortcut")
        passed = [self._gives(*pair) for pair in zip(readings, self.expected)]
        if all(passed):
            return self.verdict("right", f"{self.subject}: right on all {len(passed)} cases.")
        share = max(0, sum(passed) - free) / (len(passed) - free)
        tally = f"{self.subject}: right on {sum(passed)} of {len(passed)} cases."
        if mistake := self._find_mistake(readings):
            return self.mistaken(tally, mistake, share)
        first = passed.index(False)
        named = "print for return" if readings[first].state == "printed" else ""
        return self.verdict("wrong", f"{tally} {self._describe(first, readings)}", share, named)

    def _gives(self, reading: Reading, expected: Any) -> bool:
        if expected is ...:
            return reading.state == "error"
        return reading.state == "value" and self.fits(reading.value, expected)

    def _find_mistake(self, readings: list[Reading]) -> KnownMistake | None:
        """The mistake that explains most of the results, if one explains most of the wrong ones."""
        failed = [i for i, right in enumerate(self.expected) if not self._gives(readings[i], right)]

        def explained(mistake: KnownMistake) -> tuple[int, int]:
            if mistake.calculate not in self._results:
                found = [attempt(mistake.calculate, unpack(call)) for call in self.calls]
                self._results[mistake.calculate] = found
            same = [self._gives(*pair) for pair in zip(readings, self._results[mistake.calculate])]
            return sum(same), sum(same[i] for i in failed)

        best = max(self.mistakes, key=explained, default=None)
        if best is None:
            return None
        overall, among_failed = explained(best)
        return best if 2 * among_failed > len(failed) and 4 * overall >= 3 * len(readings) else None

    def _describe(self, case: int, readings: list[Reading]) -> str:
        # An exception's text is left out: a function could use it to carry the case's inputs home.
        reading = readings[case]
        if reading.state == "error":
            reading = replace(reading, value=str(reading.value)[:40], detail="", line="")
        subject = f"Its result for {self.labels[case]}"
        problem = diagnosis.form_problem(subject, reading, self.expected[case], self.any_order)
        return problem or f"{subject} is not right."

    def self_check(self, sheet: Sheet, practice: bool) -> dict[str, Any]:
        example = pack(self.example)
        right = plain(self.reference(*unpack(example)))
        wrong = [(attempt(each.calculate, unpack(example)), each) for each in self.mistakes]
        return {
            "kind": "function",
            "example": example,
            "like": outline(right),
            "places": self.places,
            "any_order": self.any_order,
            "bars": list(self.bars),
            "accepted": [rounded(right, 10)],
            "mistakes": [
                [rounded(value, 10), explanation(mistake)]
                for value, mistake in wrong
                if value is not ... and value is not None
            ],
        }
