"""Inputs for a function that students may see: its cases, drawn from seeds that mark nobody."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, Protocol

import numpy as np

from grader.scheme.attempts import Budget, attempt
from lessonkit.compare import matches, rounded
from lessonkit.diagnosis import as_code
from lessonkit.examples import MAX_CALL_LENGTH
from lessonkit.plain import pack, unpack

MARKING_SEED = 0
PUBLIC_SEEDS = range(101, 109)
SEEDS_FOR_FEEDBACK = 3
MAX_EXAMPLE_LENGTH = 3_000
MAX_TRIAL_LINES = 100_000
# So that a released file is the same on every machine.
PUBLISHED_PLACES = 10


class Case(Protocol):
    label: str
    arguments: tuple[Any, ...]


Cases = Callable[[np.random.Generator], Sequence[Case]]


@dataclass(eq=False)
class Example:
    label: str
    arguments: Any
    expected: Any
    # The case that this is a smaller copy of. It is shown only if that goes wrong too.
    original: "Example | None" = None

    @cached_property
    def length(self) -> int:
        return len(as_code(unpack(self.arguments)))

    def as_data(self) -> dict[str, Any]:
        expected = rounded(self.expected, PUBLISHED_PLACES)
        return {"label": self.label, "arguments": self.arguments, "expected": expected}


class PublicCases:
    """A kind of case is its place in the list, which is the same for every seed."""

    def __init__(self, cases: Cases, reference: Callable[..., Any], hidden: list[Any]) -> None:
        self._cases, self._reference, self._hidden = cases, reference, hidden
        self._drawn: dict[int, Sequence[Case]] = {}
        self._for_feedback: dict[int, list[Example]] = {}

    def of_kind(self, kind: int, seeds: Sequence[int] = PUBLIC_SEEDS) -> Iterator[Example]:
        """The shortest first. A case that is the same for every seed is hidden, so is left out."""
        for seed in set(seeds) - self._drawn.keys():
            self._drawn[seed] = self._cases(np.random.default_rng(seed))
        cases = [case for seed in seeds for case in self._drawn[seed][kind : kind + 1]]
        for case in sorted(cases, key=lambda each: len(as_code(each.arguments))):
            exact = pack(case.arguments)
            arguments = rounded(exact, PUBLISHED_PLACES)
            if exact not in self._hidden and arguments not in self._hidden:
                expected = attempt(self._reference, unpack(exact))
                if expected is not ... and (arguments == exact or self._gives(arguments, expected)):
                    yield Example(case.label, arguments, expected)

    def _gives(self, arguments: Any, expected: Any) -> bool:
        return matches(attempt(self._reference, unpack(arguments)), expected, 8)

    def for_feedback(self, kind: int) -> list[Example]:
        """A few cases of one kind, with copies that are small enough to work by hand."""
        if kind not in self._for_feedback:
            found = list(self.of_kind(kind, PUBLIC_SEEDS[:SEEDS_FOR_FEEDBACK]))
            self._for_feedback[kind] = found + [c for each in found for c in self._smaller(each)]
        return self._for_feedback[kind]

    def for_self_check(self, faults: Sequence[Callable[[Example], bool]]) -> list[Example]:
        """One case of each kind, so that a self-check sees what marking does, smallest first.

        More are added for any of the `faults` that those do not show.
        """
        kinds = range(len(self._hidden))
        shortest = [each for kind in kinds for each in islice(self.of_kind(kind), 1)]
        chosen = [each for each in shortest if each.length <= MAX_EXAMPLE_LENGTH]
        for shows in faults:
            if not any(map(shows, chosen)):
                found = (each for kind in kinds for each in filter(shows, self.of_kind(kind)))
                chosen += islice(found, 1)
        return sorted(chosen or shortest[:1], key=lambda each: each.length)

    def _smaller(self, example: Example) -> Iterator[Example]:
        if example.length <= MAX_CALL_LENGTH // 3:
            return
        arguments = unpack(rounded(example.arguments, 2))
        for rows in (4, 6):
            packed = pack(_first_rows(arguments, rows))
            expected = self._on_changed(unpack(packed))
            # Cutting and rounding can make a tie, or equations with no single solution.
            nudged = (self._on_changed(_nudged(unpack(packed), sign)) for sign in (1, -1))
            if expected is not ... and all(matches(each, expected, 5) for each in nudged):
                yield Example("", packed, expected, example)

    def _on_changed(self, arguments: list[Any]) -> Any:
        return Budget(MAX_TRIAL_LINES).plainly(self._reference, *arguments)


def _first_rows(arguments: list[Any], rows: int) -> list[Any]:
    """The longest arrays cut to `rows`, and other long ones to fewer. A square stays square."""
    longest = max((len(each) for each in arguments if getattr(each, "ndim", 0)), default=0)

    def cut(array: Any) -> Any:
        if not getattr(array, "ndim", 0) or len(array) <= rows:
            return array
        if array.shape == (longest, longest):
            return array[:rows, :rows]
        return array[: rows if len(array) == longest else rows // 2]

    return [cut(each) for each in arguments]


def _nudged(arguments: list[Any], sign: int) -> list[Any]:
    noise = np.random.default_rng(0)
    return [
        each + sign * noise.normal(0, 1e-10, each.shape)
        if isinstance(each, np.ndarray) and each.dtype.kind == "f"
        else each
        for each in arguments
    ]
