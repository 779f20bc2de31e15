"""Commands that grade."""

from pathlib import Path

import click

from grader.commands import current_course, say, units_argument


@click.command()
@units_argument
@click.option("--student", metavar="ID", help="Grade only this student.")
@click.option("--jobs", "-j", type=click.IntRange(1), help="Workers.  [default: one a core]")
@click.option("--force", is_flag=True, help="Grade again even where nothing has changed.")
@click.option("--apply", is_flag=True, help="Make the changes to returned marks that were shown.")
def grade(
    units: tuple[str, ...], student: str | None, jobs: int | None, force: bool, apply: bool
) -> None:
    """Grade what is new or changed."""
    course = current_course()
    from grader.operations.grade import grade

    say(grade(course, course.units(units), student, jobs, force, apply))


@click.command()
@click.argument("notebook", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--trust-submissions", is_flag=True, help="Run it with no sandbox.")
def mark(notebook: Path, trust_submissions: bool) -> None:
    """Mark one notebook and print its feedback.

    It uses the course in the current folder or, if there is none, the course as installed.
    Nothing is written.
    """
    from grader.course.course import Course
    from grader.course.layout import CONFIG_FILE, supplied_course
    from grader.run.workers import open_launcher

    course = Course.open(Path.cwd() if Path(CONFIG_FILE).exists() else supplied_course())
    with open_launcher(course, "none" if trust_submissions else "required") as launcher:
        from grader.operations.mark import mark

        say(mark(course, notebook, launcher))
