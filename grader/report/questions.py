"""How each question went, and which mistakes were made."""

import statistics
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from grader.gradebook.reopening import WORDING
from grader.gradebook.standing import Standing
from grader.notebooks.summary import Advice, QuestionSummary
from grader.report.evidence import fault_in
from grader.report.parts import PartReport, part_reports

# With fewer students than this, a correlation is mostly chance.
MIN_STUDENTS = 10
MAX_MISTAKES = 6


@dataclass
class QuestionReport:
    summary: QuestionSummary
    # Those who have a mark, or the start of one, for the unit.
    marked: list[Standing]
    is_checked: bool = False

    @cached_property
    def scores(self) -> dict[str, float]:
        found = ((each.student, each.scores.get(self.summary.key)) for each in self.marked)
        return {student: score for student, score in found if score is not None}

    @property
    def waiting(self) -> list[str]:
        counting = (each for each in self.marked if self.summary.key not in each.rulings)
        return [each.student for each in counting if each.student not in self.scores]

    @property
    def reopened(self) -> dict[str, list[str]]:
        """The students whose marks have gone back to the marker, by the reason."""
        students = defaultdict(list)
        for each in self.marked:
            if reason := each.reopened.get(self.summary.key):
                students[reason].append(each.student)
        return students

    @property
    def is_reworded(self) -> bool:
        return any(reason.startswith(WORDING) for reason in self.reopened)

    @property
    def by_score(self) -> list[tuple[float, list[str]]]:
        students = defaultdict(list)
        for student, score in self.scores.items():
            students[score].append(student)
        return sorted(students.items(), reverse=True)

    @property
    def facility(self) -> float | None:
        """The mean share of its points that students earned."""
        points = self.summary.points
        return statistics.fmean(self.scores.values()) / points if self.scores and points else None

    @property
    def discrimination(self) -> float | None:
        """The correlation of its mark with the rest of the unit."""
        totals = {each.student: each.earned for each in self.marked}
        own = list(self.scores.values())
        rest = [round(totals[student] - score, 6) for student, score in self.scores.items()]
        varies = len(own) >= MIN_STUDENTS and min(len(set(own)), len(set(rest))) > 1
        return statistics.correlation(own, rest) if varies else None

    @cached_property
    def parts(self) -> list[PartReport]:
        notebook, cell = self.summary.key
        verdicts, strength = {}, {}
        for each in self.marked:
            assert each.result
            if mark := each.result.marks.get(notebook, {}).get(cell):
                verdicts[each.student] = mark.verdicts
                # A mark that a person has set is no longer a reason to look.
                if self.summary.key not in each.overridden:
                    results = (m for marks in each.result.marks.values() for m in marks.values())
                    strength[each.student] = sum(m.score or 0 for m in results if m is not mark)
        parts = part_reports(self.summary.parts, verdicts)
        for part in () if self.is_checked else parts:
            part.warning = fault_in(part, strength)
        return parts

    @property
    def faulty(self) -> list[PartReport]:
        return [part for part in self.parts if part.warning]


@dataclass
class CommonMistake:
    name: str
    advice: Advice
    students: set[str] = field(default_factory=set)
    questions: list[QuestionSummary] = field(default_factory=list)


def common_mistakes(questions: list[QuestionReport]) -> list[CommonMistake]:
    """Mistakes of one name are one mistake only where their advice is the same."""
    found: dict[tuple[str, str, str], CommonMistake] = {}
    for question in questions:
        # What a faulty part calls a mistake may be the right answer.
        groups = (group for part in question.parts if not part.warning for group in part.groups)
        for group in (each for each in groups if each.is_named):
            key = group.label, group.advice.text, group.advice.section
            mistake = found.setdefault(key, CommonMistake(group.label, group.advice))
            mistake.students.update(group.verdicts)
            if question.summary not in mistake.questions:
                mistake.questions.append(question.summary)
    return sorted(found.values(), key=lambda each: (-len(each.students), each.name))[:MAX_MISTAKES]
