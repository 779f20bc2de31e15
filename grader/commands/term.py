"""Commands for the class, its work and its deadlines."""

from pathlib import Path

import click

from grader.commands import current_course, say
from grader.errors import WorkbookError

MAX_DAYS = 1_000


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--id-column", metavar="HEADER", help="The column whose values become the ids.")
@click.option("--renamed", is_flag=True, help="An id with a new name is still the same person.")
def roster(file: Path, id_column: str | None, renamed: bool) -> None:
    """Enrol students from a CSV or an LMS's gradebook.

    Canvas, Blackboard and Brightspace gradebooks and Moodle grading worksheets are recognised,
    and kept for `workbook export`. Nobody is ever removed.
    """
    course = current_course()
    from grader.operations.roster import roster

    say(roster(course, file, id_column, renamed))


@click.command()
@click.argument("unit")
@click.argument(
    "source", metavar="[ZIP or DIR]", required=False, type=click.Path(exists=True, path_type=Path)
)
@click.option("--student", metavar="ID", help="The file or folder is this one student's work.")
@click.option("--on-time", is_flag=True, help="Work with no time came before the deadline.")
@click.option("--undo", is_flag=True, help="Take back the unit's last collection.")
def collect(unit: str, source: Path | None, student: str | None, on_time: bool, undo: bool) -> None:
    """Collect work from an LMS's download, or from the exchange.

    The latest attempt counts, and earlier ones go to attempts/. Work that fits no one student
    goes to unmatched/.
    """
    course = current_course()
    (unit,) = course.units([unit])
    if undo and (source or student or on_time):
        raise WorkbookError("With --undo, name only the unit.")
    from grader.operations.collect import collect, undo_collection

    say(undo_collection(course, unit) if undo else collect(course, unit, source, student, on_time))


@click.command()
@click.argument("unit", required=False)
@click.argument("when", nargs=-1)
@click.option("--clear", is_flag=True, help="Remove the unit's due date.")
def due(unit: str | None, when: tuple[str, ...], clear: bool) -> None:
    """Set a unit's due date, or show the dates.

    WHEN is in the course's time zone, such as 2027-03-01 17:00. A date alone means the end of
    that day. Late penalties are worked out again.
    """
    course = current_course()
    if clear and (when or not unit):
        raise WorkbookError("With --clear, name a unit and no date.")
    units = course.units([unit] if unit else [])
    from grader.operations.deadlines import due

    say(due(course, units, " ".join(when), clear))


@click.command()
@click.argument("unit")
@click.argument("student")
@click.argument("until", nargs=-1)
@click.option("--days", type=float, help="So many days after the due date, wherever it moves.")
@click.option("--clear", is_flag=True, help="Take the extension back.")
def extend(
    unit: str, student: str, until: tuple[str, ...], days: float | None, clear: bool
) -> None:
    """Give a student more time, before or after grading.

    UNTIL is in the course's time zone, such as 2027-03-05 17:00. It replaces any extension that
    they had.
    """
    course = current_course()
    (unit,) = course.units([unit])
    if sum([bool(until), days is not None, clear]) != 1:
        raise WorkbookError("Give one of these: a date, --days or --clear.")
    if days is not None and not 0 < days <= MAX_DAYS:
        raise WorkbookError(f"Give --days a number above 0 and at most {MAX_DAYS:,}.")
    from grader.operations.deadlines import extend

    say(extend(course, unit, student, " ".join(until), days))
