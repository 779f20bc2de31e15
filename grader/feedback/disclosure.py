"""What a student's page may show now. Every rule about deadlines, tries and solutions is here."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import datetime

from sqlalchemy import Connection

from grader.course import deadlines
from grader.course.course import Course
from grader.course.feedback import Feedback
from grader.course.layout import SUBMITTED
from grader.feedback.worked import has_steps
from grader.gradebook.absences import excused, withdrawn
from grader.gradebook.database import schedule_of
from grader.gradebook.given import Answers, Given, content_of, given_in
from grader.gradebook.groups import Groups
from grader.gradebook.people import People
from grader.gradebook.slip_days import Balance
from grader.gradebook.standing import Standing, slip_balances
from grader.notebooks.master import load_masters
from grader.wording import some_of


@dataclass(frozen=True)
class Disclosure:
    answers: Answers = Answers.NONE
    # What the student had before this unit.
    slip_days: Balance = field(default_factory=lambda: Balance(0))
    # Before the student's deadline. Only then do the other fields matter.
    is_early: bool = False
    # Whether this attempt is one of the tries that get early feedback.
    is_try: bool = False
    tries: int = 0
    tries_left: int = 0
    # The last time at which the student or a partner can hand in for free.
    until: datetime | None = None


class Policy:
    """One unit's rules at one moment."""

    def __init__(
        self,
        course: Course,
        database: Connection,
        unit: str,
        only: str | None = None,
        solutions: bool = False,
        closed: bool = False,
        among: Collection[str] = (),
    ) -> None:
        """`among` has all whom it will be asked about, so that less of the class need be read."""
        self._course, self._unit, self._solutions = course, unit, solutions
        self.among = among = [only] if only else among
        self._now = deadlines.now()
        self._tries = course.settings(Feedback).tries
        self._history: dict[str, list[Given]] = {}
        for student in among or [""]:
            self._history |= given_in(database, unit, student)
        self._schedule = schedule = schedule_of(database, unit)
        self._groups = Groups(database, unit)
        self._is_due = bool(schedule.policy.days_late(self._now, schedule.due))
        if among and not self._is_due and not solutions:
            # Until the due date, no page depends on a classmate's deadline.
            students = {member for each in among for member in self._groups.members(each)}
            for student in students:
                schedule.read(student)
        else:
            students = {*People.of(course, database).enrolled, *course.submitters(unit)}
            schedule.read()
        self._absent = excused(database, unit) | withdrawn(database)
        self._slip_days = defaultdict(
            lambda: Balance(schedule.policy.budget),
            slip_balances(course, database, schedule, students),
        )
        present = sorted({*students, *schedule.extended} - self._absent)
        self._extended = list(filter(self.is_early, present))
        # Whether everybody's time is up.
        self._is_closed = self._is_due and not self._extended if schedule.due else closed

    def decide(self, standing: Standing) -> tuple[Disclosure, Given]:
        """What to show, and the record to keep once it is shown."""
        assert standing.result
        student, work = standing.student, standing.result.work
        history = self._history.get(student, [])
        record = next((each for each in history if each.work == work), None)
        if not record:
            content = content_of(self._course.folder(SUBMITTED, standing.author, self._unit))
            record = Given(self._unit, student, work, content, self._now, None, Answers.NONE, False)
        slip_days = self._slip_days[student]
        if self.is_early(student):
            used = {each.content for each in history if each.used_try}
            is_try = record.content in used or len(used) < self._tries
            # Work that could not be read or run has learnt nothing, and costs no try.
            marks = (each for marks in standing.result.marks.values() for each in marks.values())
            if is_try and any(each.verdicts for each in marks):
                used.add(record.content)
                record = replace(record, used_try=True)
            left, until = max(0, self._tries - len(used)), self._until(student)
            return Disclosure(
                Answers.NONE, slip_days, True, is_try, self._tries, left, until
            ), record
        answers = self._answers(standing, history)
        mark = record.mark if standing.final is None else standing.final
        return Disclosure(answers, slip_days), replace(
            record, mark=mark, answers=max(answers, record.answers)
        )

    def why_no_solutions(self) -> str:
        """Why solutions that were asked for are left out, if they are."""
        if not self._solutions or self._is_closed:
            return ""
        schedule, left_out = self._schedule, "The master's code and shared answers are left out"
        if not schedule.due:
            return (
                f"{left_out}: with no due date, students can still hand in. "
                "When nobody can, add --closed."
            )
        last = max(filter(None, [schedule.due, *map(self._until, self._extended)]))
        who = some_of(self._extended) if self._is_due else "students"
        grace = " and its grace period" if schedule.policy.grace_minutes else ""
        return (
            f"{left_out}: {who} can still hand in. "
            f"Run this again after {schedule.policy.show(last)}{grace}."
        )

    def is_early(self, student: str) -> bool:
        until = self._until(student)
        return bool(until) and not self._schedule.policy.days_late(self._now, until)

    def _until(self, student: str) -> datetime | None:
        members = {student, *(set(self._groups.members(student)) - self._absent)}
        ends = (
            self._schedule.policy.days_after(deadline, self._slip_days[each].left)
            for each in members
            if (deadline := self._schedule.deadline(each))
        )
        return max(ends, default=None)

    def _answers(self, standing: Standing, history: list[Given]) -> Answers:
        if standing.so_far is None:
            return Answers.NONE
        if self._is_closed:
            allowed = Answers.SOLUTIONS if self._solutions else Answers.PERSONAL_STEPS
        elif standing.flagged:
            # The id in the notebook may be that of a classmate who can still hand in.
            assert standing.result
            history = [each for each in history if each.work == standing.result.work]
            allowed = Answers.NONE
        else:
            allowed = Answers.VARYING_STEPS if self._is_due or self._solutions else Answers.NONE
        masters = load_masters(self._course, self._unit)
        if not any(has_steps(master, allowed) for master in masters):
            allowed = Answers.NONE
        return max([allowed, *(each.answers for each in history)])
