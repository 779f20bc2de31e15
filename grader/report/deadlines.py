"""Deadlines in words."""

from collections.abc import Iterator

from grader.course.deadlines import Deadlines
from grader.gradebook.schedule import Schedule
from grader.wording import counted


def describe_policy(policy: Deadlines) -> str:
    cost = (
        f"After {policy.grace_minutes:g} minutes' grace, each day begun costs "
        f"{policy.percent_per_day:g}% of full marks."
        if policy.percent_per_day
        else "Late work costs nothing."
    )
    slip = f" Each student has {counted(policy.budget, 'slip day')}." if policy.budget else ""
    return f"Times are in {policy.time_zone}. {cost}{slip}"


def describe_schedule(schedule: Schedule) -> Iterator[str]:
    if not schedule.due:
        yield f"{schedule.unit} has no due date."
        return
    late = sum(map(bool, schedule.days_late.values()))
    so_far = f"; {late} of {len(schedule.days_late)} graded came late" if late else ""
    yield f"{schedule.unit} is due {schedule.policy.show(schedule.due)}{so_far}."
    yield from (f"  {describe_student(schedule, student)}" for student in schedule.extended)


def describe_student(schedule: Schedule, student: str) -> str:
    deadline, days = schedule.deadline(student), schedule.days_late.get(student)
    assert deadline
    verdict = f"{counted(days, 'day')} late" if days else "not penalised"
    graded = "" if days is None else f"; their work is {verdict}"
    return f"{student} has until {schedule.policy.show(deadline)}{graded}."
