"""Writing feedback pages and returning them."""

from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import Connection

from grader.course.course import Course
from grader.course.layout import SUBMITTED
from grader.errors import WorkbookError
from grader.feedback.disclosure import Policy
from grader.feedback.exchange import came_through_exchange, return_through_exchange
from grader.feedback.packs import pack
from grader.feedback.pages import Written, is_up_to_date, write_pages
from grader.gradebook.database import editing
from grader.gradebook.given import Answers
from grader.gradebook.groups import Groups
from grader.gradebook.people import People
from grader.gradebook.standing import Standing, Status, standings
from grader.progress import with_progress
from grader.wording import counted, some_of


def feedback(
    course: Course,
    units: list[str],
    solutions: bool = False,
    hold: bool = False,
    *,
    student: str | None = None,
    exchange: bool = False,
    closed: bool = False,
) -> Iterator[str]:
    """`exchange` makes it a failure to send nothing through the exchange."""
    if hold and exchange:
        raise WorkbookError("Give --hold or --exchange, not both.")
    if closed and not solutions:
        raise WorkbookError("--closed goes with --solutions; give both, or neither.")
    pages = sent = 0
    causes: list[str] = []
    with editing(course) as database:
        if student:
            student = _find(course, database, units, student)
        for unit in (
            _handed_in(course, database, units, student) if student else course.collected(units)
        ):
            policy = Policy(course, database, unit, student, solutions, closed)
            everyone = standings(course, database, unit, only=student).values()
            current = [each for each in everyone if is_up_to_date(each)]
            shown = with_progress(current, len(current), unit)
            written = write_pages(course, database, unit, shown, policy)
            verb = "is" if len(written) == 1 else "are"
            yield f"{unit}: {counted(len(written), 'page')} {verb} in feedback/."
            stale = [each for each in everyone if each.status is Status.UNGRADED]
            causes += [reason for each in stale for reason in each.reasons]
            notes = [*_summary(written), *_left_out(stale), policy.why_no_solutions()]
            yield from (f"  {note}" for note in notes if note)
            in_exchange = [each for each in written if came_through_exchange(course, each.standing)]
            if written:
                yield from (f"  {line}" for line in pack(course, database, unit, written, student))
            if in_exchange and not hold:
                return_through_exchange(course, database, unit, in_exchange)
                yield f"  Returned through the exchange to {counted(len(in_exchange), 'student')}."
                sent += len(in_exchange)
            pages += len(written)
    if not pages:
        raise WorkbookError(f"No feedback was written: {next(iter(causes), 'no work is graded')}.")
    if exchange and not sent:
        raise WorkbookError(
            "Nothing was sent, because no graded work came through the exchange. "
            "Upload the zip in exports/ to your LMS, or pass on the pages in feedback/."
        )


def _handed_in(course: Course, database: Connection, units: list[str], student: str) -> list[str]:
    def has_work(unit: str) -> bool:
        members = Groups(database, unit).members(student)
        return any(course.folder(SUBMITTED, each, unit).is_dir() for each in members)

    return list(filter(has_work, units))


def _find(course: Course, database: Connection, units: list[str], any_id: str) -> str:
    student = People(course, database).one(any_id)
    if not _handed_in(course, database, units, student):
        raise WorkbookError(
            f"There is no work from {student} for {some_of(units)}. Run `workbook collect` first."
        )
    return student


def _summary(written: list[Written]) -> Iterator[str]:
    early = [each for each in written if each.disclosure.is_early]
    if early:
        yield (
            f"Early feedback, with no mark, on {counted(len(early), 'page')}: the deadline has "
            "not passed. Run this again when it has."
        )
    if spent := [each.standing.student for each in early if not each.disclosure.is_try]:
        yield f"No tries are left for {some_of(spent)}."
    if unsettled := sum(e.standing.is_unsettled and not e.disclosure.is_early for e in written):
        yield f"No final mark on {counted(unsettled, 'page')}; see `workbook status`."
    if worked := sum(each.disclosure.answers > Answers.NONE for each in written):
        yield f"Worked steps on {counted(worked, 'page')}. A later attempt waits for a person."


def _left_out(stale: list[Standing]) -> Iterator[str]:
    by_reason = defaultdict(list)
    for each in stale:
        by_reason["; ".join(each.reasons)].append(each.student)
    for reason, students in by_reason.items():
        yield f"Nothing is written or sent for {some_of(students)}: {reason}."
