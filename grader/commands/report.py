"""The command that writes the class report."""

import click

from grader.commands import current_course, say, units_argument
from grader.progress import with_progress


@click.command()
@units_argument
def report(units: tuple[str, ...]) -> None:
    """Write the class report: what to reteach, and who needs help.

    It is exports/report.html. A report on the units that you name gets a file of its own.
    """
    course = current_course()
    chosen = course.units(units)
    from grader.gradebook.database import connect
    from grader.report.page import report_file, write_report

    with connect(course) as database:
        shown = with_progress(chosen, len(chosen), "Reporting")
        say(write_report(course, database, shown, report_file(chosen if units else [])))
