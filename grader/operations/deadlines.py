"""Setting due dates and giving extensions."""

from collections.abc import Iterator

from grader.collect.untimed import check_untimed
from grader.course.course import Course
from grader.course.times import typed_time
from grader.gradebook.database import connect, editing, schedule_of
from grader.gradebook.exports import mark_stale_exports
from grader.gradebook.people import People
from grader.report.deadlines import describe_policy, describe_schedule, describe_student


def due(course: Course, units: list[str], when: str = "", clear: bool = False) -> Iterator[str]:
    """With neither `when` nor `clear`, it only shows the dates."""
    is_change = bool(when or clear)
    with (editing if is_change else connect)(course) as database:
        for unit in units:
            schedule = schedule_of(database, unit)
            if is_change:
                schedule.set_due(typed_time(when, schedule.policy) if when else None)
                database.commit()
            schedule.read()
            yield from describe_schedule(schedule)
            if is_change:
                yield from check_untimed(course, schedule, course.submitters(unit))
        if units and not clear:
            yield describe_policy(schedule.policy)
        if is_change:
            yield from mark_stale_exports(course, database)


def extend(
    course: Course, unit: str, student: str, until: str = "", days: float | None = None
) -> Iterator[str]:
    """With neither `until` nor `days`, it takes the extension back."""
    with editing(course) as database:
        student, schedule = People(course, database).one(student), schedule_of(database, unit)
        schedule.extend(student, typed_time(until, schedule.policy) if until else None, days)
        database.commit()
        yield describe_student(schedule, student)
        yield from check_untimed(course, schedule, [student])
        yield from mark_stale_exports(course, database)
