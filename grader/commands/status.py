"""Commands for what waits for a person."""

import click

from grader.commands import current_course, say, units_argument
from grader.errors import WorkbookError


@click.command()
@units_argument
def status(units: tuple[str, ...]) -> None:
    """Show who is missing, late or waiting for a person."""
    course = current_course()
    chosen = course.units(units)
    from grader.gradebook.database import connect
    from grader.report.status import describe

    with connect(course) as database:
        say(describe(course, database, chosen))


@click.command()
@click.argument("unit")
@click.argument("student", required=False)
@click.option("--handed-in", metavar="WHEN", help="Only record this as the time of handing in.")
@click.option(
    "--hand-marks", is_flag=True, help="Only keep hand marks that went back to the marker."
)
def accept(unit: str, student: str | None, handed_in: str | None, hand_marks: bool) -> None:
    """Clear a student's flags, once you have looked at their work.

    Work that may be late but has no time is taken as on time. Hand marks are still needed.

    With --hand-marks and no STUDENT, it keeps every hand mark that went back to the marker only
    because you reworded its question.
    """
    course = current_course()
    (unit,) = course.units([unit])
    if not student and (handed_in or not hand_marks):
        raise WorkbookError("Name the student whose work you have looked at.")
    from grader.operations.accept import accept, accept_rewording

    say(
        accept(course, unit, student, handed_in, hand_marks)
        if student
        else accept_rewording(course, unit)
    )
