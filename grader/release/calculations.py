"""A unit's calculations on personal numbers, worked out for students who do not exist."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

from grader.scheme.answers import Answer
from grader.scheme.question import Question, walk
from lessonkit.personal import Dice, Numbers, Personal

SAMPLE_SIZE = 300

# A value that a calculation rests on: an earlier answer, or the name of a personal number.
Input = Answer | str
Values = dict[Input, Any]


def seed(label: object) -> str:
    """No student's dice start from this, because an id is put into lower case first."""
    return f"/NOBODY {label}".upper()


class Calculations:
    def __init__(self, questions: Iterable[Question]) -> None:
        self.questions: dict[Question, tuple[Answer, ...]] = {}
        # Of each answer's inputs, those that differ between students.
        self.inputs: dict[Answer, list[Input]] = {}
        latest: dict[str, Input] = {}
        for question in questions:
            self.questions[question] = tuple(p for p in question.parts if isinstance(p, Answer))
            for part in self.questions[question]:
                named = [latest.get(n, n) for n in part.inputs if n not in question.given]
                self.inputs[part] = [i for i in named if isinstance(i, str) or self.inputs[i]]
                latest[part.name] = part

    def personal(self, question: Question) -> list[Answer]:
        return [part for part in self.questions[question] if self.inputs[part]]

    def starts(self, part: Answer, within: Collection[Answer]) -> tuple[Input, ...]:
        """What `part` rests on, looking through the answers that are `within`."""
        found: list[Input] = []
        for each in self.inputs[part]:
            if isinstance(each, Answer) and each in within:
                found += self.starts(each, within)
            else:
                found.append(each)
        return tuple(dict.fromkeys(found))

    def on(self, values: Values) -> dict[Question, Question]:
        """Each question's calculations, on these personal numbers and with these answers fixed."""
        numbers = Numbers(**{name: v for name, v in values.items() if isinstance(name, str)})
        fixed = Personal("", lambda _dice: numbers)

        def calculation(part: Answer) -> Answer:
            if part not in values:
                return part
            return replace(part, reference=lambda *_: values[part], roughly=(), mistakes=())

        return {
            question: replace(question, parts=tuple(map(calculation, parts)), numbers=fixed)
            for question, parts in self.questions.items()
        }

    def values(self, dice: Dice) -> Values:
        """The personal numbers that these dice give, and the true value of every answer."""
        found: Values = {}
        for numbers in dict.fromkeys(each.numbers for each in self.questions if each.numbers):
            found.update(vars(_draw(numbers, dice)))
        for question, sheet in walk(self.on(found).values()):
            found.update((p, sheet.true(p.name)) for p in question.parts if isinstance(p, Answer))
        return found

    @cached_property
    def sample(self) -> list[Values]:
        """What a large class would have."""
        size = SAMPLE_SIZE if any(self.inputs.values()) else 1
        return [self.values(Dice(seed(number))) for number in range(size)]


def _draw(numbers: Callable[[str], Numbers], dice: Dice) -> Numbers:
    if isinstance(numbers, Personal):
        return numbers.draw(dice)
    return numbers(seed(dice.integer(0, 2**60)))  # An author's own function of an id.
