"""The command that returns feedback."""

import click

from grader.commands import current_course, say, units_argument


@click.command()
@units_argument
@click.option("--student", metavar="ID", help="Only this student.")
@click.option("--solutions", is_flag=True, help="Add your code and the shared answers.")
@click.option("--closed", is_flag=True, help="With --solutions and no due date: all work is in.")
@click.option("--hold", is_flag=True, help="Do not return pages through the exchange yet.")
@click.option("--exchange", is_flag=True, help="Fail if no page goes through the exchange.")
def feedback(
    units: tuple[str, ...],
    student: str | None,
    solutions: bool,
    closed: bool,
    hold: bool,
    exchange: bool,
) -> None:
    """Write a feedback page for each student, and pack it.

    Work from an LMS gets a zip in exports/ to upload. Work from the exchange is answered there.

    Before a student's deadline, the page says which answers are right and gives no mark. After it,
    the page has the mark and worked steps on the student's own numbers. --solutions takes effect
    once nobody can still hand in.
    """
    course = current_course()
    from grader.operations.feedback import feedback

    chosen = course.units(units)
    say(
        feedback(course, chosen, solutions, hold, student=student, exchange=exchange, closed=closed)
    )
