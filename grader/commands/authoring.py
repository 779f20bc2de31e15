"""Commands for making a course ready."""

import os
import subprocess
import sys
from pathlib import Path

import click

from grader.commands import current_course, say, units_argument
from grader.errors import WorkbookError
from grader.progress import with_progress


@click.command()
@click.argument("directory", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--from",
    "last_term",
    metavar="COURSE",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Start a new term from this course, with new personal numbers.",
)
def init(directory: Path, last_term: Path | None) -> None:
    """Copy the course into DIR, for you to own and edit."""
    from grader.operations.init import init

    say(init(directory, last_term))


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
def lab(options: tuple[str, ...]) -> None:
    """Open JupyterLab and Formgrader on the course.

    OPTIONS go on to JupyterLab.
    """
    from grader.course.canvas import TOKEN_VARIABLE

    if "JUPYTERHUB_USER" in os.environ:
        raise WorkbookError(
            "On JupyterHub, use the JupyterLab that you are in: choose Formgrader in its "
            "Nbgrader menu. If it does not show this course, ask the administrator to follow "
            "docs/jupyterhub.md."
        )
    root = str(current_course().root)
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [root, os.environ.get("PYTHONPATH")]))
    # A marker may run a student's notebook there.
    os.environ.pop(TOKEN_VARIABLE, None)
    command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={root}", *options]
    if os.name == "posix":
        os.execv(sys.executable, command)
    # On Windows, execv returns to the prompt at once and splits a path at its spaces.
    sys.exit(subprocess.call(command))


@click.command()
@click.argument("name")
def new(name: str) -> None:
    """Add a small working unit to edit, such as 22_house_prices.

    It has a data file, personal numbers, a function, a plot and a written answer.
    """
    from grader.operations.new import new

    say(new(current_course(), name))


@click.command()
@units_argument
def release(units: tuple[str, ...]) -> None:
    """Check units, then generate release/ and handouts/.

    A unit is refused if its solution does not earn everything, its blank earns anything, or it
    would give an answer away. Its last release then stays as it was.
    """
    course = current_course()
    from grader.course.privacy import exposed_answers
    from grader.operations.release import release

    say(release(course, course.units(units)))
    say(exposed_answers(course.root) if "JUPYTERHUB_USER" in os.environ else [])


@click.command()
@click.argument("unit")
@click.option("--students", default=30, show_default=True, type=click.IntRange(1, 100_000))
@click.option("--seed", default=0, show_default=True)
def simulate(unit: str, students: int, seed: int) -> None:
    """Fill submitted/ with a simulated class."""
    course = current_course()
    (unit,) = course.units([unit])
    from grader.simulate.cohort import simulate

    done = list(with_progress(simulate(course, unit, students, seed), students, "Simulating"))
    click.echo(f"{unit}: {len(done)} simulated students are in submitted/.")


@click.command()
@units_argument
def upgrade(units: tuple[str, ...]) -> None:
    """Bring this course to the installed version.

    It is tried on a copy first, and changes nothing if it fails. With UNIT, it also takes that
    unit's new content, or adds the unit, unless that would undo your edits or change a student's
    numbers.
    """
    from grader.operations.upgrade import upgrade

    say(upgrade(Path.cwd(), units))
