"""Collecting, grading and answering a few students' work, without going through the class."""

import gc
from collections.abc import Generator, Iterator
from pathlib import Path

from sqlalchemy import Connection, select
from sqlalchemy.dialects.sqlite import insert

from grader.collect.attempt import EXCHANGE
from grader.collect.collect import Collection
from grader.collect.exchange import from_exchange
from grader.course.course import Course
from grader.course.layout import EXPORTS
from grader.feedback.disclosure import Policy
from grader.feedback.exchange import came_through_exchange, page_state, return_through_exchange
from grader.feedback.pages import is_up_to_date, write_pages
from grader.gradebook.database import connect, editing
from grader.gradebook.exports import mark_stale_exports, returned
from grader.gradebook.given import sent_in
from grader.gradebook.groups import Groups
from grader.gradebook.pending import StoredResults, enrolled
from grader.gradebook.standing import Standing, standings
from grader.gradebook.tables import TAKEN
from grader.operations.grade import cores, grade_arrivals
from grader.run.launcher import Launcher
from grader.run.scratch import remove_others
from grader.wording import some_of

# A batch holds the course's lock, and its first student waits for its last.
MAX_BATCH = 16
# For fewer, starting a process on each core takes longer than it saves.
MIN_PARALLEL = 6


def taken(course: Course) -> set[str]:
    with connect(course) as database:
        return set(database.scalars(select(TAKEN.c.folder)))


def collect_arrivals(
    course: Course, unit: str, folders: list[Path]
) -> Generator[str, None, tuple[list[str], list[Path]]]:
    """Return whose work it is, and the folders whose students a later roster may bring."""
    with editing(course) as database:
        collection = Collection(course, database, unit, "the exchange", on_time=False)
        assigned = collection.assign(from_exchange(course, unit, collection.people, folders))
        collection.take(assigned)
        unknown = {a.receipt.ids[0] for a, o in assigned if not (o.student or a.doubtful_origin)}
        strangers = [each for each in folders if each.name.partition(f"+{unit}+")[0] in unknown]
        if rows := [{"folder": _text(each.name)} for each in folders if each not in strangers]:
            database.execute(insert(TAKEN).on_conflict_do_nothing(), rows)
            database.commit()
        yield from collection.summary()
        return collection.students, strangers


def answer(course: Course, unit: str, students: list[str], launcher: Launcher) -> Iterator[str]:
    """Grade what `watch` may, and send each page that is due. A second call does nothing."""
    with editing(course) as database:
        stored = StoredResults.among(course, unit, students)
        if queue := [each for each in students if _may_grade(course, database, unit, stored, each)]:
            jobs = cores() if len(queue) >= MIN_PARALLEL else 1
            yield from grade_arrivals(course, unit, queue, launcher, jobs)
            if jobs > 1:
                # A command leaves these to its exit, which a process that goes on cannot.
                remove_others(launcher.scratch_root)
                gc.unfreeze()
                gc.collect()
        groups = Groups(database, unit)
        everyone = sorted({member for each in students for member in groups.members(each)})
        for student in everyone if (course.root / EXPORTS).is_dir() else ():
            yield from mark_stale_exports(course, database, unit, student)
        policy = Policy(course, database, unit, among=everyone)
        due = [
            standing
            for each in everyone
            for standing in standings(course, database, unit, each).values()
            if _is_due_a_page(course, standing, policy, sent_in(database, unit, each))
        ]
        if written := write_pages(course, database, unit, due, policy):
            return_through_exchange(course, database, unit, written)
        for is_early, what in ((True, "early feedback"), (False, "the full page")):
            if whom := [e.standing.student for e in written if e.disclosure.is_early == is_early]:
                yield f"{unit}: sent {what} to {some_of(whom)}."


def unanswered(course: Course, unit: str) -> tuple[list[str], list[str]]:
    """Those for whom `answer` has work, and those who wait for `grade`. It takes no lock."""
    with connect(course) as database:
        stored, policy = StoredResults(course, unit), Policy(course, database, unit)
        sent, found, held = sent_in(database, unit), [], []
        for student, standing in standings(course, database, unit).items():
            if is_up_to_date(standing):
                found += [student] if _is_due_a_page(course, standing, policy, sent) else []
            elif standing.receipt and standing.receipt.route == EXCHANGE:
                if _may_grade(course, database, unit, stored, student):
                    found.append(student)
                elif stored.why_stale(student) and standing.author == student:
                    held.append(student)
        return found, held


def ungraded(course: Course, unit: str) -> list[str]:
    """The enrolled students whose work `answer` would grade, wherever it came from."""
    stored, students = StoredResults(course, unit), enrolled(course) & {*course.submitters(unit)}
    with connect(course) as database:
        return [s for s in sorted(students) if _may_grade(course, database, unit, stored, s)]


def _may_grade(
    course: Course, database: Connection, unit: str, stored: StoredResults, student: str
) -> bool:
    """New work, always. But saving a master must not move a mark that a person has seen or made."""
    if not course.folder("submitted", student, unit).is_dir() or not stored.why_stale(student):
        return False
    if not stored.has_same_work(student):
        return True
    if stored.by_student[student].proposal or student in returned(database, unit, student):
        return False
    return not any(each.hand_marks for each in standings(course, database, unit, student).values())


def _is_due_a_page(
    course: Course, standing: Standing, policy: Policy, sent: dict[str, str]
) -> bool:
    return (
        is_up_to_date(standing)
        and came_through_exchange(course, standing)
        and sent.get(standing.student) != page_state(standing, policy.decide(standing)[0])
    )


def _text(name: str) -> str:
    """A folder's name may hold bytes that are no text."""
    return name.encode(errors="replace").decode()
