"""A function, marked on seeded cases with partial credit."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from grader.results import Verdict
from grader.scheme.attempts import Budget, attempt, call_to_explain
from grader.scheme.part import MARK_STEP, KnownMistake, Part, explanation
from grader.scheme.public import (
    MARKING_SEED,
    MAX_TRIAL_LINES,
    PUBLISHED_PLACES,
    Cases,
    Example,
    PublicCases,
)
from grader.scheme.sheet import Sheet
from lessonkit import diagnosis, examples
from lessonkit.compare import leaves, matches, rounded
from lessonkit.plain import pack, plain, unpack
from lessonkit.probe import Probe, Reading
from lessonkit.slips import ROUNDED, WHOLE, Slip, find_slip

# Watching for shortcuts slows a function severalfold, so only the first calls are watched.
WATCHED_CALLS = 3
# Few cases hold integers, so their count understates a bug that gives wrong values silently.
MAX_SHARE_IF_TRUNCATED = 2 / 3
MAX_KINDS_RETRIED = 2
Failure = tuple[Example, Reading]


@dataclass(eq=False)
class Function(Part):
    """A function, called on hidden cases. It earns the share of them that it gets right.

    Parameters
    ----------
    name : str
        The function that the student writes.
    reference : callable
        A right version of it.
    cases : callable
        Takes a NumPy generator and returns `Case(label, *arguments)` items. One seed gives the
        hidden cases. Other seeds give the examples for the self-check and for feedback.
    example : sequence
        The arguments of the example in the prompt.
    places : int, default 6
        The decimal places to which results are compared.
    any_order : bool, default False
        Whether the result is a set.
    bars : list of str, optional
        Words that may not be in the dotted name of anything that the function calls.
    mistakes : list, optional
        Known mistakes, each a wrong version of the function.
    points : float, default 1
        The marks for this part.
    see : str, optional
        The heading of the lesson to read if marks are lost.

    Examples
    --------
    >>> def cases(rng):
    ...     return [Case(f"{n} values", rng.normal(size=n)) for n in (1, 4, 30)]
    >>> scheme.function("total", sum, cases=cases, example=([1, 2],), bars=["sum"])
    """

    reference: Callable[..., Any]
    _: KW_ONLY
    cases: Cases
    example: Sequence[Any]
    places: int = 6
    any_order: bool = False
    bars: Sequence[str] = ()
    _results: dict[Callable[..., Any], list[Reading]] = field(default_factory=dict, init=False)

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

    @cached_property
    def _public(self) -> PublicCases:
        return PublicCases(self.cases, self.reference, self.calls)

    @cached_property
    def _in_the_prompt(self) -> Example:
        arguments = pack(self.example)
        return Example("", arguments, plain(self.reference(*unpack(arguments))))

    def fits(self, value: Any, expected: Any) -> bool:
        return matches(value, expected, self.places, self.any_order)

    def assess(self, sheet: Sheet) -> Verdict:
        free, count = self.free_passes, len(self.calls)
        sheet.faulty.pop(self.name, None)
        readings = sheet.handle.call(self.name, self.calls, WATCHED_CALLS if self.bars else 0)
        if not any(reading.attempted for reading in readings):
            why = "is not defined" if readings[0].state == "missing" else "still returns `...`"
            return self.malformed(readings[0], f"{self.subject} {why}.")
        used = [name for reading in readings for name in reading.used]
        barred = diagnosis.shortcut_problem(self.name, used, self.bars)
        failed = [i for i in range(count) if not self._gives(readings[i], self.expected[i])]
        if not barred and not failed:
            return self.verdict("right", f"{self.subject}: right on all {count} cases.")
        sheet.faulty[self.name] = self.reference
        if barred:
            return self.verdict("wrong", barred, mistake="a barred shortcut", early=barred)
        return self._explain(sheet, readings, failed, max(0, 1 - len(failed) / (count - free)))

    def _gives(self, reading: Reading, expected: Any) -> bool:
        return reading.state == "value" and self.fits(reading.value, expected)

    def _explain(
        self, sheet: Sheet, readings: list[Reading], failed: list[int], share: float
    ) -> Verdict:
        """Only public calls are described: a hidden result or error could carry its case home."""
        tally = f"{self.subject}: right on {len(readings) - len(failed)} of {len(readings)} cases."
        failures = self._public_failures(sheet, failed)
        slip = self._lost_decimals(sheet, readings, failed)
        if slip and slip.name == ROUNDED:
            share = max(share, 1 - MARK_STEP / max(self.points, MARK_STEP))
        elif slip:
            share = min(share, MAX_SHARE_IF_TRUNCATED)
        if mistake := self._find_mistake(readings, failed, failures):
            verdict = self.mistaken(tally, mistake, share)
        elif slip:
            reason = f"{tally} {slip.text}"
            verdict = self.verdict("wrong", reason, share, slip=slip.name, early=reason)
        else:
            named = "print for return" if readings[failed[0]].state == "printed" else ""
            verdict = self.verdict("wrong", tally, share, named)
        if not failures:
            verdict.reason += f" {self._hidden_problem(readings, failed[0])}"
            verdict.marked = f"its results on {len(readings)} hidden cases"
            return verdict
        example, reading = failures[0]
        seen = examples.describe(self.name, example.as_data(), reading, self.places, self.any_order)
        verdict.reason += f" {seen}"
        verdict.marked = diagnosis.shown_reading(reading, self.places + 1)
        problem = diagnosis.form_problem("Its result", reading, example.expected, self.any_order)
        verdict.early = verdict.early or problem or ""
        if not (mistake or slip or problem) and (slip := self._common_slip(failures)):
            verdict.reason += f" Your result {slip.text}"
            verdict.slip = slip.name
        return verdict

    def _public_failures(self, sheet: Sheet, failed: list[int]) -> list[Failure]:
        """Public calls that go wrong: the prompt's example, and then the smallest."""
        kinds = sorted(failed, key=lambda kind: len(repr(self.calls[kind])))
        fresh = filter(None, map(self._public.for_feedback, kinds))
        tried = [self._in_the_prompt]
        for _, some in zip(range(MAX_KINDS_RETRIED), fresh):
            tried += some
        readings = call_to_explain(sheet.handle, self.name, [each.arguments for each in tried])
        wrong = {e: r for e, r in zip(tried, readings) if not self._gives(r, e.expected)}
        shown = [
            (each, reading)
            for each, reading in wrong.items()
            if each.original is None or _fail_alike(reading, wrong.get(each.original))
        ]
        return sorted(shown, key=lambda pair: (pair[0] is not tried[0], pair[0].length))

    def _lost_decimals(
        self, sheet: Sheet, readings: list[Reading], failed: list[int]
    ) -> Slip | None:
        if any(readings[i].state != "value" for i in failed):
            return None
        pairs = [(readings[i], self.expected[i]) for i in failed]
        if slip := examples.lost_decimals(pairs, self.places):
            return slip
        as_floats = [pack([_as_floats(each) for each in unpack(self.calls[i])]) for i in failed]
        if any(repr(call) == repr(self.calls[i]) for call, i in zip(as_floats, failed)):
            return None
        again = call_to_explain(sheet.handle, self.name, as_floats)
        if again and all(self._gives(r, self.expected[i]) for r, i in zip(again, failed)):
            text = "It goes wrong on arrays of integers, and is right on the same values as floats."
            return Slip(WHOLE, f"{text} {examples.INTEGER_ADVICE}")
        return None

    def _find_mistake(
        self, readings: list[Reading], failed: list[int], failures: list[Failure]
    ) -> KnownMistake | None:
        """The mistake that gives the same results: all, or most if chance cannot account for it."""

        def agreeing(mistake: KnownMistake) -> list[int]:
            if mistake.calculate not in self._results:
                self._results[mistake.calculate] = _results(mistake, self.calls)
            pairs = enumerate(zip(readings, self._results[mistake.calculate]))
            return [i for i, pair in pairs if self._agree(*pair)]

        best = max(self.mistakes, key=lambda each: len(agreeing(each)), default=None)
        if best is None:
            return None
        same = agreeing(best)
        explained = [readings[i] for i in same if i in failed]
        if any(_has_decimals(reading.value) for reading in explained):
            is_most = 2 * len(explained) > len(failed) and 4 * len(same) >= 3 * len(readings)
            return best if is_most else None
        if len(same) < len(readings):
            return None
        # Counts, labels and errors agree easily, so fresh cases must agree too.
        fresh = [pair for pair in failures if pair[0].original is None]
        its = _results(best, [example.arguments for example, _ in fresh])
        return best if all(map(self._agree, (reading for _, reading in fresh), its)) else None

    def _agree(self, reading: Reading, other: Reading) -> bool:
        if other.state == "value":
            return self._gives(reading, other.value)
        return _fail_alike(reading, other) and reading.detail == other.detail

    def _common_slip(self, failures: list[Failure]) -> Slip | None:
        """A general slip that shows in the first failure, and again in another."""
        names = list(inspect.signature(self.reference).parameters)
        budget = Budget(MAX_TRIAL_LINES // 5)

        def slip_in(example: Example, reading: Reading) -> Slip | None:
            inputs = dict(zip(names, unpack(example.arguments)))
            calculate = partial(budget.plainly, self.reference)
            return find_slip(
                reading.value, example.expected, self.places, inputs=inputs, calculate=calculate
            )

        first = slip_in(*failures[0])
        others = (slip_in(*each) for each in failures[:0:-1][:3]) if first else ()
        return first if any(first and each and each.name == first.name for each in others) else None

    def _hidden_problem(self, readings: list[Reading], case: int) -> str:
        reading, subject = readings[case], f"Its result for {self.labels[case]}"
        if diagnosis.form_problem(subject, reading, self.expected[case], self.any_order):
            return diagnosis.hidden_problem(subject, reading)
        return f"{subject} is not right. Make up a small case of that kind, and work it by hand."

    @cached_property
    def _published(self) -> list[dict[str, Any]]:
        """The self-check's examples, each with the mistakes that show on it."""

        @cache
        def result(calculate: Callable[..., Any], example: Example) -> Any:
            value = attempt(calculate, unpack(example.arguments))
            return None if value is ... else value

        def shows(mistake: KnownMistake, example: Example) -> bool:
            return not self.fits(result(mistake.calculate, example), example.expected)

        def published(example: Example) -> dict[str, Any]:
            wrong = [
                [rounded(result(each.calculate, example), PUBLISHED_PLACES), explanation(each)]
                for each in self.mistakes
                if shows(each, example)
            ]
            return example.as_data() | {"mistakes": wrong}

        more = self._public.for_self_check([partial(shows, each) for each in self.mistakes])
        return [published(each) for each in (self._in_the_prompt, *more)]

    def self_check(self, sheet: Sheet, practice: bool) -> dict[str, Any]:
        return {
            "kind": "function",
            "places": self.places,
            "any_order": self.any_order,
            "bars": list(self.bars),
            "examples": self._published,
            "see": self.see,
        }


def _results(mistake: KnownMistake, calls: list[Any]) -> list[Reading]:
    with np.errstate(all="ignore"):
        return Probe({"mistake": mistake.calculate}).call("mistake", calls)


def _fail_alike(reading: Reading, other: Reading | None) -> bool:
    if other is None or reading.state != other.state:
        return False
    return reading.state != "error" or reading.value == other.value


def _has_decimals(value: Any) -> bool:
    """Whether a result has too many digits to be met by chance."""
    return any(
        isinstance(each, float) and abs(each - round(each, 2)) > 1e-6 for each in leaves(value)
    )


def _as_floats(argument: Any) -> Any:
    is_integers = isinstance(argument, np.ndarray) and argument.dtype.kind in "iu"
    return argument.astype(float) if is_integers else argument
