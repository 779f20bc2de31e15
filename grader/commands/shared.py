"""What the commands that use the gradebook share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from grader.commands import printable

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from grader.course.course import Course


@contextmanager
def working_on(course: "Course") -> Iterator["Connection"]:
    from grader.gradebook.database import connect

    with course.locked(), connect(course) as database:
        yield database


def say(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(printable(line))
