"""Folders that were put in submitted/ under another spelling of a student's id."""

from collections.abc import Iterator
from contextlib import suppress

from sqlalchemy import Connection

from grader.course.course import Course
from grader.course.layout import SUBMITTED
from grader.gradebook.people import People


def adopt_folders(course: Course, database: Connection) -> Iterator[str]:
    """Move such work to the enrolled student's folder, unless that has the unit already.

    The caller holds the course's lock.
    """
    people = People(course, database)
    for folder in sorted((course.root / SUBMITTED).glob("*/")):
        students = people.enrolled_with(folder.name)
        if folder.name in people.enrolled or len(students) != 1:
            continue
        own = folder.with_name(students.pop())
        # On a disk that ignores case, the two names are one folder.
        if not own.exists() or own.samefile(folder):
            folder.rename(own)
        elif units := [each for each in folder.iterdir() if not (own / each.name).exists()]:
            for unit in units:
                unit.rename(own / unit.name)
            with suppress(OSError):
                folder.rmdir()
        else:
            continue
        yield f"Work in {SUBMITTED}/{folder.name} has moved to {own.name}, the roster's id."
