"""The commands that use Canvas's API."""

from collections.abc import Callable
from functools import partial

import click

from grader.commands import current_course, say
from grader.errors import WorkbookError

yes_option = click.option("--yes", is_flag=True, help="Post without asking.")


@click.group()
def canvas() -> None:
    """Collect from Canvas and post to it, with no files to carry.

    Set c.Canvas.url and c.Canvas.course_id, and put an access token in the environment variable
    CANVAS_TOKEN.
    """


@canvas.command()
@click.option("--renamed", is_flag=True, help="An id with a new name is still the same person.")
def roster(renamed: bool) -> None:
    """Enrol the course's students. Nobody is ever removed."""
    course = current_course()
    from grader.operations.canvas import roster_from_canvas

    say(roster_from_canvas(course, renamed))


@canvas.command()
@click.argument("unit")
@click.argument("title", nargs=-1)
def assignment(unit: str, title: tuple[str, ...]) -> None:
    """Name a unit's assignment by its title or number, or show it."""
    course = current_course()
    from grader.operations.canvas import name_assignment

    say(name_assignment(course, course.units([unit])[0], " ".join(title) or None))


@canvas.command()
@click.argument("unit")
def collect(unit: str) -> None:
    """Collect new attempts, deadlines, groups and excusals."""
    course = current_course()
    from grader.operations.canvas import collect_from_canvas

    say(collect_from_canvas(course, course.units([unit])[0]))


@canvas.command()
@click.argument("unit")
@click.option("--overwrite", is_flag=True, help="Also replace grades that were typed in Canvas.")
@yes_option
def post(unit: str, overwrite: bool, yes: bool) -> None:
    """Show which grades would change, ask, and post them."""
    course = current_course()
    from grader.operations.canvas import post_grades

    say(post_grades(course, course.units([unit])[0], overwrite, _asking(yes)))


@canvas.command()
@click.argument("unit")
@click.option("--student", metavar="ID", help="Only this student.")
@click.option("--solutions", is_flag=True, help="Add your code and the shared answers.")
@click.option("--closed", is_flag=True, help="With --solutions and no due date: all work is in.")
@yes_option
def feedback(unit: str, student: str | None, solutions: bool, closed: bool, yes: bool) -> None:
    """Write feedback pages, ask, and attach the new ones as comments."""
    course = current_course()
    (unit,) = course.units([unit])
    if closed and not solutions:
        raise WorkbookError("--closed goes with --solutions; give both, or neither.")
    from grader.operations.canvas import send_feedback

    ask = _asking(yes)
    say(send_feedback(course, unit, student=student, solutions=solutions, closed=closed, ask=ask))


def _asking(yes: bool) -> Callable[[], bool] | None:
    return None if yes else partial(click.confirm, "Post these to Canvas?")
