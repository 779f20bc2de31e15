"""Collecting a unit's submissions."""

from collections.abc import Iterator
from pathlib import Path

from sqlalchemy import Connection

from grader.collect.archives import opened
from grader.collect.attempt import Attempt
from grader.collect.collect import Collection
from grader.collect.exchange import from_exchange
from grader.collect.journal import undo
from grader.collect.sources import from_download
from grader.collect.worksheets import apply_worksheet
from grader.course.course import Course
from grader.errors import WorkbookError
from grader.export.columns import read_exemptions
from grader.gradebook.database import editing, schedule_of
from grader.gradebook.exports import mark_stale_exports
from grader.progress import with_progress


def collect(
    course: Course,
    unit: str,
    source: Path | None = None,
    student: str | None = None,
    on_time: bool = False,
) -> Iterator[str]:
    """From a download, from one student's file or folder, or else from the exchange."""
    if student and not source:
        raise WorkbookError("With --student, name the file or folder that holds their work.")
    if source and source.suffix == ".ipynb" and not student:
        raise WorkbookError(f"Say whose {source.name} is with --student ID.")
    if source and course.root.is_relative_to(source.resolve()):
        raise WorkbookError(f"{source} holds the course. Name the folder with only the work.")

    with editing(course) as database:
        name = source.resolve().name if source else "the exchange"
        collection = Collection(course, database, unit, name, on_time)

        def take(attempts: list[Attempt]) -> None:
            collection.take(with_progress(collection.assign(attempts), len(attempts), unit))

        if source and student:
            collection.take_for(student, source)
        elif source:
            with opened(source) as entries:
                due = schedule_of(database, unit).due
                attempts = from_download(course, unit, entries, collection.people, due)
                collection.refuse_if_foreign(attempts)
                take(attempts)
        else:
            take(from_exchange(course, unit, collection.people))
        yield from [*collection.summary(), *_follow_up(course, database, unit)]
        collection.fail_if_incomplete()


def undo_collection(course: Course, unit: str) -> Iterator[str]:
    with editing(course) as database:
        yield from [*undo(course, database, unit), *_follow_up(course, database, unit)]


def _follow_up(course: Course, database: Connection, unit: str) -> Iterator[str]:
    yield from (f"  {line}" for line in apply_worksheet(course, database, unit))
    # The download may have told us the assignment's title.
    yield from read_exemptions(course, database, [unit])
    yield from mark_stale_exports(course, database)
