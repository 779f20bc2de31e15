"""One unit as Canvas has it now: its assignment, and each student's submission."""

from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import Connection

from grader.canvas.client import Client
from grader.canvas.gradebook import CANVAS, assignment_for, enrol_users
from grader.canvas.records import Submission, Version
from grader.collect.untimed import check_untimed
from grader.course.course import Course
from grader.course.layout import ATTEMPTS, SUBMITTED
from grader.course.receipt import receipt_in, time_of
from grader.export.columns import follow_excusals
from grader.gradebook.absences import excused, set_lms_excused, stop_overruling
from grader.gradebook.canvas import link_assignment
from grader.gradebook.database import schedule_of
from grader.gradebook.groups import Group, set_lms_groups
from grader.gradebook.people import People
from grader.gradebook.schedule import Schedule

NO_DUE_DATE = "it is late here, but Canvas gives this student no due date"


class CanvasUnit:
    def __init__(self, course: Course, database: Connection, client: Client, name: str) -> None:
        """It enrols students who are new in Canvas. Canvas's Test Student is passed over."""
        self.course, self.database, self.client, self.name = course, database, client, name
        self.assignment = assignment_for(database, name, client.assignments())
        listed = client.submissions(self.assignment.id)
        people = People(course, database)
        self.news: list[str] = []
        if unknown := {e.user_id for e in listed if not people.having(CANVAS.name, str(e.user_id))}:
            users = client.students()
            if any(user.id in unknown for user in users):
                self.news = enrol_users(course, database, users, renamed=False)
                people = People(course, database)
        self.submissions: dict[str, Submission] = {}
        # Of a student's two accounts, the one with work comes last, and counts.
        for each in sorted(listed, key=lambda each: bool(each.attempts)):
            for student in people.having(CANVAS.name, str(each.user_id)):
                self.submissions[student] = each

    def label(self, submission: Submission, version: Version) -> str:
        return f"{self.assignment.id}-{submission.user_id}-attempt-{version.attempt}"

    def new_attempts(self, student: str) -> list[Version]:
        """Those that are in neither submitted/ nor attempts/."""
        if not (submission := self.submissions.get(student)):
            return []
        counting, others = (
            self.course.folder(s, student, self.name) for s in (SUBMITTED, ATTEMPTS)
        )
        held = {each.label for each in map(receipt_in, [counting, *others.glob("*/")]) if each}
        return [each for each in submission.attempts if self.label(submission, each) not in held]

    def follow(self) -> list[str]:
        """Take Canvas's deadlines, groups and excusals. It commits."""
        database, unit = self.database, self.name
        link_assignment(database, unit, self.assignment.id)
        lines = list(self._follow_deadlines(schedule_of(database, unit)))
        set_lms_groups(database, unit, CANVAS.name, self._groups())
        was, listed = excused(database, unit), self.submissions.keys()
        exempt = {student for student, each in self.submissions.items() if each.excused}
        set_lms_excused(database, unit, CANVAS.name, exempt | (was - listed))
        stop_overruling(database, unit, listed - exempt)
        database.commit()
        return [*lines, *follow_excusals(self.course, database, unit, was)]

    def _follow_deadlines(self, schedule: Schedule) -> Iterator[str]:
        policy = schedule.policy
        deadlines = {
            student: policy.utc(each.cached_due_date)
            for student, each in self.submissions.items()
            if each.cached_due_date
        }
        if deadlines and not schedule.due:
            # The later of the unit's and the student's own applies, so the unit gets the earliest.
            schedule.set_due(due := min(deadlines.values()))
            yield f"{self.name} is due {policy.show(due)}, as in Canvas."
        schedule.set_lms_deadlines(deadlines)
        yield from check_untimed(self.course, schedule, list(self.submissions))
        for student in self.submissions:
            folder = self.course.folder(SUBMITTED, student, self.name)
            if not (receipt := receipt_in(folder)):
                continue
            is_open = deadlines and student not in deadlines and policy.percent_per_day
            is_doubtful = is_open and policy.days_late(time_of(folder), schedule.deadline(student))
            reasons = [NO_DUE_DATE] if is_doubtful else []
            if reasons != receipt.findings.get(CANVAS.name, []):
                receipt.set_flags(CANVAS.name, reasons)
                receipt.save(folder)
                yield from (f"{student}'s {self.name} needs a person: {each}." for each in reasons)

    def _groups(self) -> list[Group]:
        """Canvas copies a group's work to each member. One who has left keeps the older files."""
        members = defaultdict(list)
        for student, each in sorted(self.submissions.items()):
            if each.group and each.group.id:
                files = frozenset(file.id for file in each.attachments)
                members[each.group.id, files, each.group.name or ""].append(student)
        return [Group(tuple(students), name) for (*_, name), students in members.items()]
