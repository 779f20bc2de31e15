"""The commands. Each imports what it needs when it runs: nbgrader takes seconds to import."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

if TYPE_CHECKING:
    from grader.course.course import Course

Item = TypeVar("Item")
units_argument = click.argument("units", nargs=-1, metavar="[UNIT]...")


def here() -> "Course":
    from grader.course.course import Course

    # jsonschema, under nbformat, spends most of a second building this optional parser of web
    # addresses. No notebook schema uses it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    return Course.open(Path.cwd())


def with_progress(items: Iterable[Item], count: int, label: str) -> Iterator[Item]:
    """A progress bar on a terminal, and nothing in a log."""
    with click.progressbar(
        items, count, label, not sys.stderr.isatty(), show_pos=True, file=sys.stderr
    ) as bar:
        yield from bar


def printable(text: str) -> str:
    """Text that may quote a student, with nothing in it that a terminal would obey."""
    return "".join(each if each.isprintable() else "?" for each in text)
