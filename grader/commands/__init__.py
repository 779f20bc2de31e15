"""The commands. Each imports what it needs when it runs: nbgrader takes seconds to import."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from grader.course.course import Course

units_argument = click.argument("units", nargs=-1, metavar="[UNIT]...")


def current_course() -> "Course":
    from grader.course.course import Course

    return Course.open(Path.cwd())


def printable(text: str) -> str:
    """Text that may quote a student, with nothing in it that a terminal would obey."""
    return "".join(each if each.isprintable() else "?" for each in text)


def say(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(printable(line))
