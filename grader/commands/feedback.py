"""The command that returns feedback."""

import click

from grader.commands import current_course, say, units_argument


@click.command()
@units_argument
@click.option("--solutions", is_flag=True, help="Add worked solutions on each student's numbers.")
@click.option("--hold", is_flag=True, help="Do not return pages through the exchange yet.")
def feedback(units: tuple[str, ...], solutions: bool, hold: bool) -> None:
    """Write a feedback page for each student, and pack it.

    Work from an LMS gets a zip in exports/ to upload. Work from the exchange is answered there.
    """
    course = current_course()
    from grader.operations.feedback import feedback

    say(feedback(course, course.units(units), solutions, hold))
