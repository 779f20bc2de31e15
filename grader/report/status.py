"""What still needs a person."""

import shlex
from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import Connection

from grader.course.course import Course
from grader.course.layout import EXPORTS
from grader.gradebook.absences import excused, withdrawn
from grader.gradebook.database import schedule_of
from grader.gradebook.exports import stale_exports
from grader.gradebook.standing import Status, standings
from grader.wording import counted, some_of

MAX_NAMES = 30
ADVICE = "`workbook desk` lists what waits for a person, with the action that settles each."


def describe(course: Course, database: Connection, units: list[str]) -> list[str]:
    lines = [line for unit in units for line in _describe_unit(course, database, unit)]
    lines += [
        f"{EXPORTS}/{path.name} is out of date. Do not upload it; write it again."
        for path in stale_exports(course, database)
    ]
    return [*lines, ADVICE] if any(" a person: " in line for line in lines) else lines


def _describe_unit(course: Course, database: Connection, unit: str) -> Iterator[str]:
    schedule = schedule_of(database, unit)
    heading = f"{unit}, due {schedule.policy.show(schedule.due)}" if schedule.due else unit
    unmatched = sorted(course.unmatched(unit).glob("*/"))
    exceptions = [f"  {cell}: {ruling}." for (_, cell), ruling in schedule.rulings.items()]
    if away := sorted(excused(database, unit) - withdrawn(database)):
        exceptions.append(f"  Excused: {', '.join(away)}.")
    if not unmatched and not course.submitters(unit):
        yield from [f"{heading}: nothing is collected.", *exceptions]
        return
    everyone = standings(course, database, unit).values()
    by_status = defaultdict(list)
    for standing in everyone:
        by_status[standing.status].append(standing)
    counts = (_tally(len(by_status[status]), status) for status in Status if by_status[status])
    yield f"{heading}: {', '.join(counts) or 'nobody is enrolled'}."
    for status in (Status.NEEDS_PERSON, Status.UNREADABLE, Status.UNGRADED):
        alike = defaultdict(list)
        for standing in by_status[status]:
            alike["; ".join(standing.reasons)].append(standing.student)
        for reasons, students in alike.items():
            yield f"  {some_of(students, MAX_NAMES)} {_verb(status, len(students))}: {reasons}."
    for standing in everyone:
        if standing.result and standing.result.proposal:
            yield (
                f"  This version would change {standing.student}'s returned mark "
                f"{standing.result.proposal}; `workbook grade {unit} --apply` does so."
            )
    if missing := by_status[Status.MISSING]:
        yield f"  Missing: {', '.join(each.student for each in missing)}."
    yield from exceptions
    for standing in everyone:
        if standing.author != standing.student and standing.status is not Status.EXCUSED:
            yield f"  {standing.author}'s submission counts for {standing.student}."
        if standing.days_late:
            late = counted(standing.days_late, "day")
            slip = f" after {counted(standing.slip_days, 'slip day')}" * bool(standing.slip_days)
            yield f"  {standing.student} was {late} late, which costs {standing.penalty:g}{slip}."
        if standing.deadline and standing.deadline != schedule.due:
            yield f"  {standing.student} has until {schedule.policy.show(standing.deadline)}."
    for folder in unmatched:
        path = shlex.quote(str(folder.relative_to(course.root)))
        yield f"  Unmatched; file it with: workbook collect {unit} {path} --student ID"


def _tally(count: int, status: Status) -> str:
    return f"{count} {status if count == 1 else status.replace('needs', 'need')}"


def _verb(status: Status, count: int) -> str:
    if status is Status.NEEDS_PERSON:
        return status if count == 1 else "need a person"
    return f"{'is' if count == 1 else 'are'} {status}"
