"""The demo, which runs the other commands as an instructor would."""

import shlex
import sys
from contextlib import chdir
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.commands import current_course, say

if TYPE_CHECKING:
    from grader.course.course import Course
    from grader.notebooks.summary import UnitSummary

MIN_WEEKS = 4


@click.command()
@click.argument("directory", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@click.option("--unit", "units", metavar="UNIT", multiple=True, help="Only this unit; repeatable.")
@click.option("--students", default=30, show_default=True, type=click.IntRange(10, 10_000))
def demo(directory: Path | None, units: tuple[str, ...], students: int) -> None:
    """Take a simulated class through a term, in a scratch course.

    DIR is a new temporary folder unless you name one. Only a folder that an earlier demo made is
    replaced.
    """
    from grader.demo.scratch import scratch_course
    from grader.operations.grade import grade

    root = scratch_course(directory, units)
    click.echo(f"A scratch course for {students} simulated students is in {root}")
    with chdir(root):
        _run("release")
        _hand_in(students)
        _announce("grade")
        course = current_course()
        # The simulated students' code is our own, so a machine with no sandbox can run it.
        say(grade(course, course.units(), confinement="if available"))
        left = _mark()
        _run("feedback")
        _run("export")
        _run("export", "--to", "brightspace")
        _summarise()
        click.echo(
            "\nEvery student and hand mark here is simulated. Graded notebooks are in autograded/,"
            "\nfeedback pages in feedback/, marks in gradebook.db, and files to upload in exports/."
            "\nA common mistake, a wrong key and a copy are planted for the report to find."
        )
        _run("report")
    # The demo is often run from an environment that is not activated.
    program = Path(sys.executable).with_name("workbook")
    click.echo(f"\n{left} answers are left for you to mark. Run this, and open the link it prints:")
    click.echo(f"\n  cd {shlex.quote(str(root))} && {shlex.quote(str(program))} desk")


def _hand_in(size: int) -> None:
    from grader.course.deadlines import now
    from grader.demo.cohort import simulated_class
    from grader.demo.downloads import write_download, write_gradebook
    from grader.notebooks.master import load_masters

    course, students = current_course(), simulated_class(size)
    units, gradebook = course.units(), Path("downloads/grades.csv")
    full_marks = {unit: _summary(course, unit).points for unit in units}
    write_gradebook(gradebook, students, full_marks)
    _run("roster", str(gradebook))
    for week, unit in enumerate(units):
        due = now().replace(hour=17, minute=0) - timedelta(weeks=len(units) - week)
        download = gradebook.with_name(f"{unit}.zip")
        # One student stops handing in near the end of a term that is long enough to show it.
        absent = int(week >= max(len(units) - 2, MIN_WEEKS))
        write_download(download, load_masters(course, unit), students, due, absent)
        _run("due", unit, f"{due:%Y-%m-%d}", f"{due:%H:%M}")
        _run("collect", unit, str(download))


def _summary(course: "Course", unit: str) -> "UnitSummary":
    from grader.notebooks.master import load_masters
    from grader.notebooks.summary import summarise

    return summarise(unit, load_masters(course, unit))


def _mark() -> int:
    from grader.demo.marker import mark_by_simulation
    from grader.gradebook.database import connect

    course = current_course()
    with connect(course) as database:
        units = [_summary(course, unit) for unit in course.units()]
        marked, left = mark_by_simulation(course, database, units)
    click.echo(f"\n{marked} written answers are given simulated hand marks, in place of yours.")
    return left


def _summarise() -> None:
    from statistics import median

    from grader.gradebook.database import editing
    from grader.gradebook.standing import standings

    course = current_course()
    width = max(map(len, course.units()))
    click.secho(f"\n{'Unit':{width}}  Graded  Lowest  Median  Highest  Out of", bold=True)
    with editing(course) as database:
        for unit in course.units():
            everyone = standings(course, database, unit).values()
            marks = [each.final for each in everyone if each.final is not None]
            out_of = _summary(course, unit).points
            spread = f"{min(marks):8.1f}{median(marks):8.1f}{max(marks):9.1f}"
            click.echo(f"{unit:{width}}{len(marks):8}{spread}{out_of:8g}")


def _announce(*words: str) -> None:
    click.secho(f"\n$ workbook {shlex.join(words)}", bold=True)


def _run(name: str, *arguments: str) -> None:
    _announce(name, *arguments)
    top = click.get_current_context().find_root()
    assert isinstance(top.command, click.Group)
    command = top.command.commands[name]
    with command.make_context(name, list(arguments), top) as context:
        command.invoke(context)
