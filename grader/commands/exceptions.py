"""Commands for groups, absent students and bad questions."""

from pathlib import Path

import click

from grader.commands import current_course, say
from grader.errors import WorkbookError

undo_option = click.option("--undo", is_flag=True, help="Take it back.")


@click.command()
@click.argument("students", nargs=-1, metavar="[STUDENT]...")
@click.option("--unit", help="For this unit, not for the rest of the course.")
@click.option(
    "--file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A CSV or roster with a column of ids and one headed group.",
)
@click.option("--leave", is_flag=True, help="These students work alone.")
def group(students: tuple[str, ...], unit: str | None, file: Path | None, leave: bool) -> None:
    """Say who hands in together, or show the groups.

    One submission counts for every member. Without --unit, it applies to each unit that has no
    collected work yet.
    """
    course = current_course()
    unit = course.units([unit])[0] if unit else ""
    if file and (students or leave):
        raise WorkbookError("With --file, name no student and leave out --leave.")
    if leave and not students:
        raise WorkbookError("Name the students who leave their groups.")
    from grader.operations.groups import group, groups_from, show_groups

    if file:
        say(groups_from(course, unit, file))
    else:
        say(group(course, unit, list(students), leave) if students else show_groups(course, unit))


@click.command()
@click.argument("unit")
@click.argument("students", nargs=-1, required=True, metavar="STUDENT...")
@undo_option
def excuse(unit: str, students: tuple[str, ...], undo: bool) -> None:
    """Excuse students from a unit.

    They are not missing, and get no mark for it. Any work and marks are kept.
    """
    course = current_course()
    (unit,) = course.units([unit])
    from grader.operations.absences import excuse

    say(excuse(course, unit, list(students), undo))


@click.command()
@click.argument("students", nargs=-1, metavar="[STUDENT]...")
@undo_option
def withdraw(students: tuple[str, ...], undo: bool) -> None:
    """Withdraw students from the course, or list those who are.

    They leave every list and export. Their work and marks are kept.
    """
    course = current_course()
    if undo and not students:
        raise WorkbookError("Name the students who come back.")
    from grader.operations.absences import withdraw

    say(withdraw(course, list(students), undo))


@click.command()
@click.argument("unit")
@click.argument("question")
@click.option("--full-marks", is_flag=True, help="Keep its points, and give them to everyone.")
@undo_option
def cancel(unit: str, question: str, full_marks: bool, undo: bool) -> None:
    """Cancel a bad question, so that the unit is out of fewer points.

    QUESTION is its number or its grade id. Nothing is graded again, and no hand mark is lost.
    """
    course = current_course()
    (unit,) = course.units([unit])
    from grader.gradebook.rulings import Ruling
    from grader.operations.cancel import rule_on

    ruling = Ruling.FULL_MARKS if full_marks else Ruling.CANCELLED
    say(rule_on(course, unit, question, None if undo else ruling))
