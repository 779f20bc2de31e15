"""Everything that the report says about one unit."""

import statistics
from collections import Counter
from dataclasses import dataclass

from sqlalchemy import Connection

from grader.course.course import Course
from grader.course.deadlines import now
from grader.gradebook.people import People
from grader.gradebook.standing import Status, standings
from grader.notebooks.master import load_masters
from grader.report.copying import NumberMatch, number_matches
from grader.report.progress import Attainment
from grader.report.questions import (
    CommonMistake,
    QuestionStatistics,
    common_mistakes,
    points_by_cell,
    question_statistics,
    share_earned,
)

BANDS = 10


@dataclass
class UnitReport:
    name: str
    title: str
    statuses: Counter[Status]
    late: int
    shares: list[float]
    attainment: dict[str, Attainment]
    questions: list[QuestionStatistics]
    mistakes: list[CommonMistake]
    number_matches: list[NumberMatch]

    @property
    def median(self) -> float:
        return statistics.median(self.shares)

    @property
    def histogram(self) -> list[int]:
        bands = Counter(min(BANDS - 1, int(round(max(0, s) * BANDS, 6))) for s in self.shares)
        return [bands[band] for band in range(BANDS)]


def unit_report(
    course: Course, database: Connection, unit: str, people: People
) -> UnitReport | None:
    """None until somebody has a mark."""
    if not course.submitters(unit):
        return None
    everyone = list(standings(course, database, unit).values())
    masters = load_masters(course, unit)
    points = points_by_cell(masters)
    shares = {each.student: share_earned(each, points) for each in everyone}
    marked = [each for each in everyone if shares[each.student] is not None]
    if not marked:
        return None
    today = now()
    overdue: dict[str, Attainment] = {
        each.student: "missing"
        for each in everyone
        if each.status is Status.MISSING and (not each.deadline or each.deadline < today)
    }
    return UnitReport(
        unit,
        next((cell.title for cell in masters[0].cells if cell.title), unit),
        Counter(each.status for each in everyone),
        sum(bool(each.days_late) for each in marked),
        [share for share in shares.values() if share is not None],
        {**shares, **overdue},
        list(question_statistics(masters, marked)),
        common_mistakes(masters, marked),
        number_matches(masters, everyone, people),
    )
