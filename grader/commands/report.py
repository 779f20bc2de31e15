"""The command that writes the class report."""

import click

from grader.commands import current_course, say, units_argument
from grader.progress import with_progress


@click.command()
@units_argument
def report(units: tuple[str, ...]) -> None:
    """Write the class report: what to reteach, and who needs help."""
    course = current_course()
    chosen = course.units(units)
    from grader.gradebook.database import connect
    from grader.report.page import write_report

    with connect(course) as database:
        say(write_report(course, database, with_progress(chosen, len(chosen), "Reporting")))
