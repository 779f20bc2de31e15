"""A simulated class, with a common mistake, a wrong key and a copy planted in each unit."""

import random
import re
from dataclasses import dataclass

from grader.notebooks.markscheme import mark_scheme_in
from grader.notebooks.master import Master
from grader.notebooks.outline import Cell, Role
from grader.scheme.answers import Answer
from grader.scheme.choices import Choice
from grader.scheme.part import KnownMistake, Part
from grader.scheme.sheet import ID_NAME
from grader.simulate.cohort import simulated_id
from grader.simulate.student import Behaviour, answers

WEAKEST, STRONGEST = 0.3, 0.98
MISTAKEN_SHARE = 0.45
# The weakest do not work the part with the wrong key properly, and hit on that key.
LUCKY_SHARE = 0.2


@dataclass(frozen=True)
class Simulated:
    number: int
    # The chance of getting a part right, and the place in the class from 0 up to 1.
    ability: float
    rank: float

    @property
    def id(self) -> str:
        return simulated_id(self.number)


def simulated_class(size: int) -> list[Simulated]:
    ranks = [place / (size - 1) for place in random.Random(size).sample(range(size), size)]
    return [
        Simulated(number, STRONGEST - (STRONGEST - WEAKEST) * (1 - rank) ** 2.5, rank)
        for number, rank in enumerate(ranks, start=1)
    ]


class PlantedFaults:
    """What the report should find in one notebook. They are chosen from any master alike."""

    def __init__(self, master: Master, students: list[Simulated]) -> None:
        self._master = master
        parts = {cell: cell.question.parts for cell in master.marked if cell.question}
        # A simulated slip spoils a typed answer, but not a function.
        typed = [c for c in parts if all(isinstance(part, Answer | Choice) for part in parts[c])]
        self.bad_question: Cell | None = typed[-1] if typed else None
        tested = [part for cell in parts if cell is not self.bad_question for part in parts[cell]]
        self._tempting = next((part for part in tested if part.mistakes), None)
        self.mistake: KnownMistake | None = self._tempting.mistakes[0] if self._tempting else None
        by_rank = sorted(students, key=lambda student: student.rank)
        self.copier, self.copied = by_rank[len(students) // 4], by_rank[-1]

    def answers_of(self, student: Simulated) -> dict[str, str]:
        author = self.copied if student is self.copier else student
        chance = random.Random(f"{author.id}/{self._master.name}")
        sources = answers(
            self._master, author.id, lambda part: self._behaviour(part, author, chance)
        )
        for cell in self._master.cells:
            if cell.role is Role.WRITTEN:
                sources[cell.grade_id] = _written(cell, author, chance)
            elif cell.role is Role.ANSWER and not cell.names and chance.random() < author.ability:
                sources[cell.grade_id] = f"# Simulated\n{cell.solution}"
        return sources | {ID_NAME: f"{ID_NAME} = {student.id!r}"}

    def _behaviour(self, part: Part, student: Simulated, chance: random.Random) -> Behaviour:
        bad = self.bad_question and self.bad_question.question
        if bad and part is bad.parts[-1]:
            # As under a wrong key, whoever can do it is marked wrong.
            return "slip" if student.rank > LUCKY_SHARE else "right"
        if student is self.copied:
            return "right"
        if self.mistake and part is self._tempting and chance.random() < MISTAKEN_SHARE:
            return self.mistake
        if chance.random() < student.ability:
            return "right"
        return chance.choice(["slip", "blank", *part.mistakes])


def _written(cell: Cell, student: Simulated, chance: random.Random) -> str:
    """Some of the model answer's sentences."""
    sentences = re.split(r"(?<=\.) (?=[A-Z`])", mark_scheme_in(cell.solution).model_answer)
    kept = [each for each in sentences if chance.random() < 0.7 * student.ability]
    return f"(Simulated.) {' '.join(kept) or 'I am not sure.'}"
