"""What is left of each student's slip days. Units spend them in the order of their due dates."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, select

from grader.course import deadlines
from grader.course.course import Course
from grader.course.layout import SUBMITTED, TIMESTAMP_FILE
from grader.course.receipt import receipt_in, time_of
from grader.gradebook.absences import excused
from grader.gradebook.database import schedule_of
from grader.gradebook.groups import Groups
from grader.gradebook.schedule import Schedule
from grader.gradebook.tables import ASSIGNMENTS

# For a unit and a student whose group handed in at several times: their days late, if known.
GroupLateness = Callable[[Schedule, str], int | None]


@dataclass
class Balance:
    # At most this many, if an earlier unit is not settled.
    left: int
    unsettled: str = ""


def balances(
    course: Course,
    database: Connection,
    schedule: Schedule,
    students: Iterable[str],
    group_lateness: GroupLateness,
) -> dict[str, Balance]:
    """Before this unit spends any. Earlier work need not be graded: only its time matters."""
    found = {student: Balance(schedule.policy.budget) for student in students}
    if not found or not schedule.policy.budget:
        return found
    for unit in _due_before(course, database, schedule.unit):
        earlier = _EarlierUnit(course, database, unit, group_lateness)
        for student, balance in found.items():
            days = earlier.days_late(student) if balance.left else 0
            if days is None:
                balance.unsettled = balance.unsettled or unit
            else:
                balance.left = max(0, balance.left - days)
    return found


def _due_before(course: Course, database: Connection, unit: str) -> list[str]:
    """Units that are due together keep the course's order."""
    dues = {row.name: row.duedate for row in database.execute(select(ASSIGNMENTS))}
    dated = sorted(filter(dues.get, course.units()), key=dues.__getitem__)
    return dated[: dated.index(unit)] if unit in dated else []


class _EarlierUnit:
    def __init__(
        self, course: Course, database: Connection, unit: str, group_lateness: GroupLateness
    ) -> None:
        self._course, self._group_lateness = course, group_lateness
        self._schedule = schedule_of(database, unit)
        self._schedule.read()
        self._groups, self._excused = Groups(database, unit), excused(database, unit)
        self._submitters = set(course.submitters(unit))
        self._is_collected = self._submitters and not any(course.unmatched(unit).glob("*/"))

    def days_late(self, student: str) -> int | None:
        """None where it cannot be known yet."""
        if student in self._excused:
            return 0
        deadline = self._schedule.deadline(student)
        authors = self._submitters.intersection(self._groups.members(student))
        if not authors:
            is_overdue = self._schedule.policy.days_late(deadlines.now(), deadline)
            return 0 if self._is_collected and is_overdue else None
        days = {self._days_late(author, deadline) for author in authors}
        return days.pop() if len(days) == 1 else self._group_lateness(self._schedule, student)

    def _days_late(self, author: str, deadline: datetime | None) -> int | None:
        folder = self._course.folder(SUBMITTED, author, self._schedule.unit)
        receipt, time = receipt_in(folder), time_of(folder)
        is_in_doubt = (folder / TIMESTAMP_FILE).exists() or (receipt and receipt.doubt)
        if (is_in_doubt and not time) or (receipt and receipt.flags):
            return None
        return self._schedule.policy.days_late(time, deadline)
