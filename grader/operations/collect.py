"""Collecting a unit's submissions."""

from collections.abc import Iterator
from pathlib import Path

from grader.collect.archives import opened
from grader.collect.collect import Collection
from grader.collect.sources import from_download, from_exchange
from grader.course.course import Course
from grader.errors import WorkbookError
from grader.gradebook.database import editing
from grader.progress import with_progress


def collect(
    course: Course, unit: str, source: Path | None = None, student: str | None = None
) -> Iterator[str]:
    """From a download, from one student's file or folder, or else from the exchange."""
    if student and not source:
        raise WorkbookError("With --student, name the file or folder that holds their work.")
    if source and source.suffix == ".ipynb" and not student:
        raise WorkbookError(f"Say whose {source.name} is with --student ID.")
    if source and course.root.is_relative_to(source.resolve()):
        raise WorkbookError(f"{source} holds the course. Name the folder with only the work.")

    with editing(course) as database:
        collection = Collection(course, database, unit)

        def take(attempts: list) -> None:
            collection.take(with_progress(collection.assign(attempts), len(attempts), unit))

        if source and student:
            collection.take_for(student, source)
        elif source:
            with opened(source) as entries:
                take(from_download(course, unit, entries, collection.people))
        else:
            take(from_exchange(course, unit))
        yield from collection.summary()
