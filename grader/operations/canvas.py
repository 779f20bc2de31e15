"""Taking the class and its work from Canvas, and posting grades and feedback there."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from grader.canvas.attempts import Download
from grader.canvas.client import Client
from grader.canvas.comments import Comments
from grader.canvas.gradebook import assignment_for, assignments_for, enrol_users
from grader.canvas.grades import Grades
from grader.canvas.transport import Refusal
from grader.canvas.unit import CanvasUnit
from grader.collect.collect import Collection
from grader.course.canvas import Canvas
from grader.course.course import Course
from grader.course.layout import STAGING_PREFIX
from grader.errors import WorkbookError
from grader.gradebook.canvas import link_assignment
from grader.gradebook.database import connect, editing, schedule_of
from grader.gradebook.exports import mark_stale_exports
from grader.gradebook.people import People
from grader.progress import with_progress
from grader.wording import counted

# Fewer attempts may be students' own mix-ups, and say nothing about the assignment.
MIN_ATTEMPTS_TO_JUDGE = 3
# Asks whether to post what has just been shown.
Ask = Callable[[], bool]


def roster_from_canvas(course: Course, renamed: bool = False) -> Iterator[str]:
    with closing(Client(course)) as client, editing(course) as database:
        lines = enrol_users(course, database, client.students(), renamed)
        yield from [*lines, *mark_stale_exports(course, database)]


def name_assignment(course: Course, unit: str, title: str | None) -> Iterator[str]:
    """With no title, it only shows the unit's assignment."""
    with closing(Client(course)) as client, editing(course) as database:
        assignment = assignment_for(database, unit, client.assignments(), title)
        if title:
            link_assignment(database, unit, assignment.id)
        yield f"{unit} is “{assignment.name}” ({assignment.id}) in Canvas."


def canvas_units(course: Course) -> list[str]:
    """The released units that have a published assignment; none if Canvas is not set up."""
    if not course.settings(Canvas).url:
        return []
    with closing(Client(course)) as client, connect(course) as database:
        assignments = [each for each in client.assignments() if each.published]
        return [
            unit
            for unit in course.units()
            if len(assignments_for(database, unit, assignments)) == 1
            and schedule_of(database, unit).full_marks
        ]


def collect_from_canvas(course: Course, unit: str, quiet: bool = False) -> Iterator[str]:
    """With `quiet`, it says nothing if nothing is new."""
    with (
        _opened(course, unit) as there,
        tempfile.TemporaryDirectory(prefix=STAGING_PREFIX, dir=course.root) as folder,
    ):
        download = Download(there, Path(folder))
        attempts, source = download.attempts, f"Canvas's “{there.assignment.name}”"
        collection = Collection(course, there.database, unit, source, on_time=False)
        # Once the assignment has given work, a few wrong uploads must not stop the collecting.
        is_first = len(attempts) == sum(len(each.attempts) for each in there.submissions.values())
        if is_first and len(attempts) >= MIN_ATTEMPTS_TO_JUDGE:
            collection.refuse_if_foreign(attempts)
        collection.take(collection.assign(attempts))
        lines = [*there.news, *there.follow()]
        if attempts:
            lines += collection.summary()
        elif not quiet and not download.failures:
            lines.append(f"{unit}: {source} has no new work.")
        yield from [*lines, *mark_stale_exports(course, there.database)]
        _fail_if_any(download.failures)
        collection.fail_if_incomplete()


def post_grades(
    course: Course, unit: str, overwrite: bool = False, ask: Ask | None = None
) -> Iterator[str]:
    return _post(course, unit, partial(Grades, overwrite=overwrite), "grade", ask, quiet=False)


def send_feedback(
    course: Course,
    unit: str,
    quiet: bool = False,
    *,
    student: str | None = None,
    solutions: bool = False,
    closed: bool = False,
    ask: Ask | None = None,
) -> Iterator[str]:
    """Write the pages, and attach each one that has not been sent. It posts no grade."""

    def plan(there: CanvasUnit) -> Comments:
        only = student and People(course, there.database).one(student)
        return Comments(there, only, solutions, closed)

    return _post(course, unit, plan, "comment", ask, quiet)


@contextmanager
def _opened(course: Course, unit: str) -> Iterator[CanvasUnit]:
    with closing(Client(course)) as client, editing(course) as database:
        yield CanvasUnit(course, database, client, unit)


def _post(
    course: Course,
    unit: str,
    make_plan: Callable[[CanvasUnit], Grades | Comments],
    noun: str,
    ask: Ask | None,
    quiet: bool,
) -> Iterator[str]:
    with _opened(course, unit) as there:
        yield from [*there.news, *there.follow(), *mark_stale_exports(course, there.database)]
        shown = make_plan(there)
        if shown.changes or not quiet:
            yield from shown.describe()
        if not shown.changes:
            return
        if not ask:
            yield from _send(shown, shown.changes, noun)
            return
    # The course is not locked while a person thinks, so all of it is worked out again.
    if not ask():
        yield "Nothing was posted."
        return
    with _opened(Course.open(course.root), unit) as there:
        yield from [*there.news, *there.follow()]
        plan, agreed = make_plan(there), set[Any](shown.changes)
        yield from _send(plan, [each for each in plan.changes if each in agreed], noun)
        if changed := sorted(each.student for each in agreed.difference(plan.changes)):
            raise WorkbookError(
                f"Not posted, as something changed while you were asked: {', '.join(changed)}. "
                "Run this again."
            )


def _send(plan: Grades | Comments, changes: list[Any], noun: str) -> Iterator[str]:
    posted, failures = 0, []
    for change in with_progress(changes, len(changes), "Canvas"):
        try:
            plan.send(change)
            posted += 1
        except WorkbookError as error:
            is_theirs = isinstance(error, Refusal)
            failures.append(
                f"{'Not posted for' if is_theirs else 'Stopped at'} {change.student}. {error}"
            )
            if not is_theirs:
                break
    yield f"  Posted {posted:,} of {counted(len(changes), noun)}."
    _fail_if_any(failures)


def _fail_if_any(failures: list[str]) -> None:
    if failures:
        raise WorkbookError("\n".join(failures))
