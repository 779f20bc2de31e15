"""The command that exports marks."""

import click

from grader.commands import current_course, say, units_argument
from grader.errors import WorkbookError
from grader.lms import LMS_NAMES


@click.command()
@units_argument
@click.option(
    "--to",
    type=click.Choice(["csv", *LMS_NAMES], case_sensitive=False),
    default="csv",
    show_default=True,
)
@click.option("--column", metavar="TITLE", help="The unit's column in the LMS; it is remembered.")
@click.option("--overwrite", is_flag=True, help="Also replace grades that were typed in the LMS.")
def export(units: tuple[str, ...], to: str, column: str | None, overwrite: bool) -> None:
    """Write grades to exports/, plain or as an LMS imports them.

    A mark that is not final is left out, never written as a zero.
    """
    course = current_course()
    chosen = course.units(units)
    if column and (to not in LMS_NAMES or len(chosen) != 1):
        raise WorkbookError("With --column, name one unit, and an LMS with --to.")
    from grader.operations.export import export

    say(export(course, chosen, to, column, overwrite))
