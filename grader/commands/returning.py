"""Commands that give results back."""

import click

from grader.commands import here, units_argument, with_progress


@click.command()
@units_argument
@click.option("--solutions", is_flag=True, help="Add worked solutions on each student's numbers.")
def feedback(units: tuple[str, ...], solutions: bool) -> None:
    """Write a feedback page for each student."""
    course = here()
    from grader.feedback.pages import write_pages
    from grader.gradebook.database import connect
    from grader.gradebook.standing import standings

    with course.locked(), connect(course) as database:
        for unit in filter(course.submitters, course.units(units)):
            everyone = standings(course, database, unit).values()
            shown = with_progress(everyone, len(everyone), unit)
            written = list(write_pages(course, unit, shown, solutions))
            click.echo(f"{unit}: {len(written)} pages are in feedback/.")
