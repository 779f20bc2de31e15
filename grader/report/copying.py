"""Answers that are wrong for a student's own numbers and right for a classmate's.

Only answers worked straight from personal numbers count. A later step would repeat the evidence
of the step before it, and turn one honest slip into a run of coincidences.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from grader.gradebook.people import People
from grader.gradebook.standing import Standing
from grader.notebooks.master import Master
from grader.notebooks.outline import Cell
from grader.results import Verdict
from grader.scheme.answers import Answer
from grader.scheme.question import walk
from grader.scheme.sheet import NoWork, Sheet
from lessonkit.compare import is_number, leaves, rounded
from lessonkit.personal import normal_id

# So many separate numbers must be the classmate's; a slip changes one.
MIN_NUMBERS = 4
# The chance of a coincidence, taken over every pair of students, must be below this.
MAX_CHANCE = 0.05
# How rare a value is, is counted over at least this many ids.
MIN_SAMPLE = 200
EXACT_PLACES = 8

Key = tuple[Any, ...]


@dataclass
class NumberMatch:
    student: str
    classmate: str
    # Empty where the notebook carries the classmate's id, and so all their numbers.
    answers: list[str]


@dataclass(frozen=True)
class Start:
    """An answer that is worked from personal numbers alone."""

    notebook: str
    cell: Cell
    part: Answer

    def key(self, value: Any) -> Key:
        places = EXACT_PLACES if self.part.places is None else self.part.places
        items = [rounded(v, places) if is_number(v) else repr(v) for v in leaves(value)]
        return tuple(sorted(items, key=repr) if self.part.any_order else items)

    def expected(self, sheet: Sheet) -> Key:
        assert self.cell.question
        sheet.question = self.cell.question
        return self.key(self.part.expected(sheet))

    def verdict(self, standing: Standing) -> Verdict | None:
        assert standing.result
        mark = standing.result.marks.get(self.notebook, {}).get(self.cell.grade_id)
        theirs = (v for v in (mark.verdicts if mark else ()) if v.name == self.part.name)
        return next((verdict for verdict in theirs if verdict.value is not None), None)


def number_matches(
    masters: list[Master], everyone: list[Standing], people: People
) -> list[NumberMatch]:
    starts = list(_starts(masters))
    ids, found = {}, []
    for standing in everyone:
        typed = standing.result.typed_id if standing.result else ""
        owners = people.known_as(typed)
        if standing.author != standing.student:
            ids[standing.student] = normal_id(standing.student)
        elif starts and owners and owners.isdisjoint([standing.student, *standing.partners]):
            found.append(NumberMatch(standing.student, min(owners), []))
        else:
            ids[standing.student] = typed or normal_id(standing.student)
    marked = [each for each in everyone if each.so_far is not None and each.student in ids]
    marked = [each for each in marked if each.author == each.student]
    if starts and marked:
        numbers = ClassNumbers(starts, ids)
        found += filter(None, map(numbers.number_match, marked))
    return sorted(found, key=lambda each: each.student)


def _starts(masters: list[Master]) -> Iterator[Start]:
    for master in masters:
        cells = {cell.question: cell for cell in master.marked if cell.question}
        for question, sheet in walk(master.questions):
            for part in question.parts if question in cells else ():
                step = sheet.steps.get(part.name)
                if isinstance(part, Answer) and step and step.personal and step.is_start:
                    yield Start(master.name, cells[question], part)


class ClassNumbers:
    """Everybody's right answers, indexed by value, so that no two students are ever compared."""

    def __init__(self, starts: list[Start], ids: dict[str, str]) -> None:
        self._starts = starts
        self._expected = {student: self._right_for(typed) for student, typed in ids.items()}
        self._owners: dict[tuple[Start, Key], list[str]] = defaultdict(list)
        for student, keys in self._expected.items():
            for pair in keys.items():
                self._owners[pair].append(student)
        stand_ins = [self._right_for(f"stand-in {n}") for n in range(len(ids), MIN_SAMPLE)]
        sample = [*self._expected.values(), *stand_ins]
        times = Counter(
            (start, place, value)
            for keys in sample
            for start, key in keys.items()
            for place, value in enumerate(key)
        )
        self._frequency = {number: count / len(sample) for number, count in times.items()}

    def _right_for(self, student_id: str) -> dict[Start, Key]:
        sheet = Sheet(NoWork(student_id))
        return {start: start.expected(sheet) for start in self._starts}

    def number_match(self, standing: Standing) -> NumberMatch | None:
        right, unexplained = {}, {}
        for start in self._starts:
            verdict = start.verdict(standing)
            if verdict and verdict.outcome == "right":
                right[start] = start.key(verdict.value)
            elif verdict and not verdict.mistake:
                unexplained[start] = start.key(verdict.value)
        own = self._expected[standing.student]
        differing = {
            start: [(start, i, a) for i, (a, b) in enumerate(zip(key, own[start])) if a != b]
            for start, key in unexplained.items()
        }
        if sum(map(len, differing.values())) < MIN_NUMBERS:
            return None
        fitting = defaultdict(list)
        for start, key in unexplained.items():
            for classmate in self._owners.get((start, key), ()):
                fitting[classmate].append(start)
        for member in (standing.student, *standing.partners):
            fitting.pop(member, None)
        best, least_chance = None, MAX_CHANCE / len(self._expected) ** 2
        for classmate, starts in fitting.items():
            # A question with an answer from the student's own numbers was not copied.
            theirs = self._expected[classmate]
            own_work = {start.cell for start, key in right.items() if key != theirs[start]}
            starts = [start for start in starts if start.cell not in own_work]
            numbers = [number for start in starts for number in differing[start]]
            chance = math.prod(self._frequency[number] for number in numbers)
            if chance < least_chance and len(numbers) >= MIN_NUMBERS:
                names = [start.part.name for start in starts]
                best, least_chance = NumberMatch(standing.student, classmate, names), chance
        return best
