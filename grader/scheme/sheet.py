"""One student's mark sheet: their numbers, and the steps they have answered so far."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

from lessonkit.compare import rounded
from lessonkit.personal import ID_NAME as ID_NAME
from lessonkit.personal import Personal, normal_id
from lessonkit.probe import Reading

if TYPE_CHECKING:
    from grader.scheme.question import Question


class Handle(Protocol):
    """The only way from a hidden test to a student's work."""

    def read(self, names: Sequence[str]) -> list[Reading]: ...

    def call(self, name: str, calls: Sequence[Any], watched: int = 0) -> list[Reading]: ...


@dataclass
class Step:
    """An answer that later steps may be worked from."""

    question: "Question"
    true: Any
    places: int | None
    personal: bool
    # The questions whose starting values this step rests on.
    origins: frozenset["Question"]
    is_start: bool
    theirs: Any = ...
    # What their value may be a rounding of: a calculator keeps those digits.
    unrounded: list[Any] = field(default_factory=list)
    right: bool = False
    # Of `size` values, how many are the student's own: right, near, or a named mistake.
    own: int = 0
    size: int = 0
    _versions: dict[bool, list[Any]] = field(default_factory=dict, init=False, compare=False)

    @property
    def slipped(self) -> bool:
        return self.theirs is not ... and not self.right

    def versions(self, follow: bool) -> list[Any]:
        """The values that a careful student might carry forward from this step."""
        if follow not in self._versions:
            self._versions[follow] = self._carried_forward(follow)
        return self._versions[follow]

    def _carried_forward(self, follow: bool) -> list[Any]:
        if self.right:
            bases = [self.theirs, self.true, *self.unrounded]
        else:
            bases = [self.theirs, *self.unrounded] if follow and self.slipped else [self.true]
        found = bases = [base for base in bases if base is not ...]
        if self.places is not None:
            found = bases + [rounded(b, self.places + extra) for extra in (0, 1, 2) for b in bases]
        return [value for i, value in enumerate(found) if value not in found[:i]]


@dataclass
class Sheet:
    handle: Handle
    # All of the student's code, where that is known.
    code: str | None = None
    steps: dict[str, Step] = field(default_factory=dict)
    # The references of the student's functions that lost marks, by name.
    faulty: dict[str, Callable[..., Any]] = field(default_factory=dict)
    notes: dict[str, Any] = field(default_factory=dict)
    expected: dict[tuple[object, str], Any] = field(default_factory=dict)
    _numbers: dict[tuple[Personal, str], dict[str, Any]] = field(default_factory=dict)
    question: "Question" = field(init=False)

    def may_reuse_a_fault(self, name: str) -> bool:
        """A function that the code names only where it defines it is not used again."""
        return any(
            self.code is None or len(re.findall(rf"\b{re.escape(each)}\b", self.code)) > 1
            for each in self.faulty.keys() - {name}
        )

    @cached_property
    def student_id(self) -> str:
        """The id typed in the notebook, which decides the numbers that the student saw."""
        (reading,) = self.handle.read([ID_NAME])
        return normal_id(reading.value) if reading.state == "value" else ""

    def true(self, name: str) -> Any:
        """The value of a given, a personal number or an earlier step."""
        if name in self.question.given:
            return self.question.given[name]
        if name in self.steps:
            return self.steps[name].true
        if draw := self.question.numbers:
            key = draw, self.student_id
            if key not in self._numbers:
                self._numbers[key] = vars(draw(self.student_id))
            if name in self._numbers[key]:
                return self._numbers[key][name]
        raise NameError(f"{name} is not a given value, a personal number or an earlier answer")

    def in_view(self) -> dict[str, Any]:
        """The question's given values, and the personal numbers that have been drawn so far."""
        drawn = (each for (_, owner), each in self._numbers.items() if owner == self.student_id)
        return {
            name: value for each in (*drawn, self.question.given) for name, value in each.items()
        }

    def step(self, name: str) -> Step | None:
        return None if name in self.question.given else self.steps.get(name)

    def is_personal(self, name: str) -> bool:
        step = self.step(name)
        return step.personal if step else name not in self.question.given

    def may_follow(self, origins: frozenset["Question"]) -> bool:
        """Follow-through is for slips: at least half the starting values must be the student's."""
        between = (step for step in self.steps.values() if step.personal and not step.is_start)
        if any(step.right and origins <= step.origins for step in between):
            return True  # A right result further on shows whose numbers these are.
        starts = [step for step in self.steps.values() if step.is_start]
        relevant = [step for step in starts if step.question in origins]
        if sum(step.size for step in relevant) == 1 and not any(step.own for step in relevant):
            relevant = starts  # One value alone cannot tell a slip from somebody else's work.
        return 2 * sum(step.own for step in relevant) >= sum(step.size for step in relevant)


class NoWork:
    """A handle on a notebook that holds only an id, for working out what the answers should be."""

    def __init__(self, student_id: str = "") -> None:
        self.student_id = student_id

    def read(self, names: Sequence[str]) -> list[Reading]:
        typed = Reading("value", self.student_id)
        return [typed if name == ID_NAME else Reading("blank") for name in names]

    def call(self, name: str, calls: Sequence[Any], watched: int = 0) -> list[Reading]:
        return [Reading("blank") for _ in calls]
