"""Commands for what waits for a person."""

import click

from grader.commands import current_course, say, units_argument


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
@click.argument("student")
@click.option("--handed-in", metavar="WHEN", help="Only record this as the time of handing in.")
def accept(unit: str, student: str, handed_in: str | None) -> None:
    """Clear a student's needs-a-person flag.

    Work that may be late but has no time is taken as on time. Hand marks are still needed.
    """
    course = current_course()
    (unit,) = course.units([unit])
    from grader.operations.accept import accept

    say(accept(course, unit, student, handed_in))
