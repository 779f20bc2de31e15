"""Everything that the class views say about one unit."""

import statistics
from dataclasses import replace
from functools import cached_property

from sqlalchemy import Connection

from grader.course.course import Course
from grader.course.deadlines import now
from grader.gradebook.database import schedule_of
from grader.gradebook.history import checked_questions
from grader.gradebook.standing import Status, standings
from grader.notebooks.summary import UnitSummary
from grader.report.copying import NumberMatch
from grader.report.progress import Attainment
from grader.report.questions import CommonMistake, QuestionReport, common_mistakes

BANDS = 10


class UnitReport:
    """It runs none of the course's code, so `number_matches` is worked out elsewhere."""

    def __init__(
        self, course: Course, database: Connection, summary: UnitSummary, only: str | None = None
    ) -> None:
        self.name, self.summary = summary.name, summary
        self.standings = standings(course, database, self.name, only)
        schedule = schedule_of(database, self.name)
        self.due, self.rulings = schedule.due, schedule.rulings
        self.number_matches: list[NumberMatch] = []
        self.marked = [each for each in self.standings.values() if each.so_far is not None]
        # A group's work is one piece of evidence about a question.
        self.works = list({e.author: replace(e, student=e.author) for e in self.marked}.values())
        checked = checked_questions(database, self.name) | self.rulings.keys()
        self.questions = [
            QuestionReport(q, self.works, q.key in checked) for q in summary.questions
        ]

    @cached_property
    def shares(self) -> dict[str, float]:
        """Of the points marked so far, before any late penalty."""
        points = {question.key: question.points for question in self.summary.questions}
        shares = {}
        for each in self.marked:
            done = (points.get(key, 0) for key, score in each.scores.items() if score is not None)
            if on_offer := sum(done):
                shares[each.student] = each.earned / on_offer
        return shares

    @property
    def median(self) -> float | None:
        return statistics.median(self.shares.values()) if self.shares else None

    @property
    def bands(self) -> list[list[str]]:
        """The students in each tenth of the scale."""
        bands: list[list[str]] = [[] for _ in range(BANDS)]
        for student, share in self.shares.items():
            bands[min(BANDS - 1, int(round(max(0, share) * BANDS, 6)))].append(student)
        return bands

    @property
    def lists(self) -> dict[str, list[str]]:
        """The names behind each count."""
        tests = {
            "Final": lambda each: each.final is not None,
            "Not final": lambda each: each.is_unsettled,
            "Missing": lambda each: each.status is Status.MISSING,
            "Excused": lambda each: each.status is Status.EXCUSED,
            "Late": lambda each: each.days_late and each.so_far is not None,
        }
        everyone = self.standings.values()
        return {name: [s.student for s in everyone if test(s)] for name, test in tests.items()}

    @property
    def mistakes(self) -> list[CommonMistake]:
        return common_mistakes([q for q in self.questions if q.summary.key not in self.rulings])

    @property
    def faulty(self) -> list[QuestionReport]:
        return [question for question in self.questions if question.faulty]

    def attainment(self, student: str) -> Attainment:
        standing = self.standings.get(student)
        if standing and standing.status is Status.MISSING:
            return "missing" if not standing.deadline or standing.deadline < now() else None
        return self.shares.get(student)
