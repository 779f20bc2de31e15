"""Commands that give results back."""

import click

from grader.commands import here, units_argument, with_progress
from grader.commands.shared import say, working_on
from grader.errors import WorkbookError
from grader.lms import LMS_NAMES
from grader.wording import counted

NO_WORK = "There is no work in submitted/. Run `workbook collect`, then `workbook grade`."


@click.command()
@units_argument
@click.option("--solutions", is_flag=True, help="Add worked solutions on each student's numbers.")
@click.option("--hold", is_flag=True, help="Do not return pages through the exchange yet.")
def feedback(units: tuple[str, ...], solutions: bool, hold: bool) -> None:
    """Write a feedback page for each student, and pack it.

    Work from an LMS gets a zip in exports/ to upload. Work from the exchange is answered there.
    """
    course = here()
    chosen = list(filter(course.submitters, course.units(units)))
    if not chosen:
        raise WorkbookError(NO_WORK)
    from grader.feedback.packs import send_back
    from grader.feedback.pages import write_pages
    from grader.gradebook.standing import standings

    with working_on(course) as database:
        for unit in chosen:
            everyone = standings(course, database, unit).values()
            shown = with_progress(everyone, len(everyone), unit)
            written = list(write_pages(course, unit, shown, solutions))
            verb = "is" if len(written) == 1 else "are"
            click.echo(f"{unit}: {counted(len(written), 'page')} {verb} in feedback/.")
            if unsettled := sum(standing.final is None for standing in written):
                click.echo(
                    f"  No final mark on {counted(unsettled, 'page')}; see `workbook status`."
                )
            students = [standing.student for standing in written]
            say(f"  {line}" for line in send_back(course, unit, students, hold))


@click.command()
@units_argument
@click.option(
    "--to",
    type=click.Choice(["csv", *LMS_NAMES], case_sensitive=False),
    default="csv",
    show_default=True,
)
@click.option("--column", metavar="TITLE", help="The unit's column in the LMS; it is remembered.")
def export(units: tuple[str, ...], to: str, column: str | None) -> None:
    """Write grades to exports/, plain or as an LMS imports them.

    A mark that is not final is left out, never written as a zero.
    """
    course = here()
    chosen = course.units(units)
    if column and (to not in LMS_NAMES or len(chosen) != 1):
        raise WorkbookError("With --column, name one unit, and an LMS with --to.")
    from grader.export.summary import export_summary
    from grader.export.upload import export_upload
    from grader.lms.sheets import SYSTEMS

    with working_on(course) as database:
        if to not in LMS_NAMES:
            say(export_summary(course, database, chosen))
            return
        if not (chosen := list(filter(course.submitters, chosen))):
            raise WorkbookError(NO_WORK)
        for unit in chosen:
            say(export_upload(course, database, unit, SYSTEMS[to], column))


@click.command()
@units_argument
def report(units: tuple[str, ...]) -> None:
    """Write the class report: what to reteach, and who needs help."""
    course = here()
    chosen = course.units(units)
    from grader.gradebook.database import connect
    from grader.report.page import write_report

    with connect(course) as database:
        say(write_report(course, database, with_progress(chosen, len(chosen), "Reporting")))
