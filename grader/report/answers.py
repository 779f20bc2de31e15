"""The answers to one question, beside their marks."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import Connection

from grader.course.course import Course
from grader.gradebook.hand_marks import GradeRow, grade_rows, short_digest
from grader.gradebook.rubric import RubricItem, rubric_of
from grader.gradebook.tables import QuestionKey
from grader.report.parts import WrongAnswers
from grader.report.questions import QuestionReport
from grader.report.unit import UnitReport
from grader.report.work import Work


@dataclass
class SameAnswers:
    text: str
    has_picture: bool
    rows: list[GradeRow]


class QuestionAnswers:
    def __init__(
        self, course: Course, database: Connection, unit: UnitReport, report: QuestionReport
    ) -> None:
        self._course, self.unit, self.report, self.question = course, unit, report, report.summary
        self.key = QuestionKey(unit.name, *self.question.key)
        self.rubric = rubric_of(database, self.key)
        rows = {r.student: r for r in grade_rows(database, self.key, self.question.comment_cell)}
        self.rows = {
            each.student: rows[each.student] for each in unit.works if each.student in rows
        }

    @cached_property
    def distinct(self) -> list[SameAnswers]:
        """Those with the same text and mark are listed once: waiting first, then the best."""
        found = defaultdict(list)
        for student, row in self.rows.items():
            cells = self._work(student).answer(self.question)
            text = "\n\n".join(cell.source for cell in cells if cell.source)
            found[text, any(cell.pictures for cell in cells), row.version].append(row)
        answers = [SameAnswers(text, picture, rows) for (text, picture, _), rows in found.items()]
        return sorted(answers, key=lambda a: (not a.rows[0].mark.waits, -(a.rows[0].score or 0)))

    @cached_property
    def by_marker(self) -> dict[str, dict[str, float]]:
        """Each marker's scores, by student."""
        found: dict[str, dict[str, float]] = defaultdict(dict)
        for student, row in self.rows.items():
            if row.mark.score is not None and not row.mark.waits:
                found[row.marker][student] = row.mark.score
        return dict(sorted(found.items()))

    def earning(self, item: RubricItem) -> list[str]:
        return self._students(lambda row: not row.mark.waits and item.id in (row.mark.items or ()))

    def credited(self, part: int, group: WrongAnswers) -> list[str]:
        given = self._students(lambda row: not row.mark.waits and part in dict(row.mark.credits))
        return [student for student in given if student in group.verdicts]

    def example(self, group: WrongAnswers) -> str:
        return self._work(next(iter(group.verdicts))).text(self.question)

    def version(self, group: WrongAnswers) -> str:
        """It changes if the group's members, their answers or their marks do."""
        members = [
            (s, v, self.rows[s].version) for s, v in group.verdicts.items() if s in self.rows
        ]
        return short_digest(members)

    def _students(self, test: Callable[[GradeRow], bool]) -> list[str]:
        return [student for student, row in self.rows.items() if test(row)]

    def _work(self, student: str) -> Work:
        result = self.unit.standings[student].result
        assert result
        return Work(self._course, self.unit.summary, self.question.notebook, result)
