"""The class across its units."""

from collections import Counter, defaultdict
from functools import cached_property

from grader.report.progress import Attainment, Concern, falling_behind
from grader.report.unit import UnitReport


class TermReport:
    def __init__(self, units: list[UnitReport]) -> None:
        self.units = units

    @cached_property
    def records(self) -> dict[str, list[Attainment]]:
        students = sorted({student for unit in self.units for student in unit.standings})
        return {student: [unit.attainment(student) for unit in self.units] for student in students}

    @cached_property
    def times_late(self) -> Counter[str]:
        return Counter(student for unit in self.units for student in unit.lists["Late"])

    @cached_property
    def behind(self) -> list[Concern]:
        return falling_behind(self.records, self.times_late)

    @property
    def pairs(self) -> list[tuple[tuple[str, ...], list[str]]]:
        """Each two students of whom one had the other's numbers, with the units; the most first."""
        units = defaultdict(list)
        for unit in self.units:
            for pair in {tuple(sorted((m.student, m.classmate))) for m in unit.number_matches}:
                units[pair].append(unit.name)
        return sorted(units.items(), key=lambda each: (-len(each[1]), each[0]))
