"""Commands that grade."""

import os
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.commands import here, printable, units_argument, with_progress
from grader.errors import CourseFault, WorkbookError
from grader.wording import counted

if TYPE_CHECKING:
    from grader.course.course import Course
    from grader.gradebook.writer import Change
    from grader.run.nursery import Confinement
    from grader.verdicts import Result


@click.command()
@units_argument
@click.option("--student", metavar="ID", help="Grade only this student.")
@click.option("--jobs", "-j", type=click.IntRange(1), help="Workers.  [default: one a core]")
@click.option("--force", is_flag=True, help="Grade again even where nothing has changed.")
def grade(units: tuple[str, ...], student: str | None, jobs: int | None, force: bool) -> None:
    """Grade what is new or changed."""
    course = here()
    grade_units(course, course.units(units), student, jobs, force)


def grade_units(
    course: "Course",
    units: list[str],
    only: str | None = None,
    jobs: int | None = None,
    force: bool = False,
    confinement: "Confinement" = "required",
) -> None:
    from grader.judge.pending import clashes, course_version, pending

    jobs = jobs or len(getattr(os, "sched_getaffinity", lambda _: range(os.cpu_count() or 1))(0))
    classes = {unit: [s for s in course.submitters(unit) if only in (None, s)] for unit in units}
    if not any(classes.values()):
        whose = f" from {only}" if only else ""
        raise WorkbookError(f"There is no work{whose} in submitted/. Run `workbook collect` first.")
    at_fault: list[str] = []
    nursery = None
    with course.locked(), ExitStack() as stack:
        for unit, students in filter(lambda pair: pair[1], classes.items()):
            refused = clashes(course, course.submitters(unit))
            version = course_version(course, unit)
            sound = [student for student in students if student not in refused]
            queue = sound if force else pending(course, unit, sound, version)
            remarks: list[str] = []
            absent: Counter[str] = Counter()
            if queue:
                nursery = nursery or stack.enter_context(course.nursery(confinement))
                nursery.warm(course.libraries(unit))
                from grader.judge.batch import grade_class

                graded = grade_class(course, unit, queue, version, nursery, jobs)
                for result, change in with_progress(graded, len(queue), unit):
                    remarks += _remarks(result, change)
                    absent.update(result.absent)
                    at_fault += [unit] if result.course_at_fault else []
            click.echo(f"{unit}: {len(queue)} graded, {len(sound) - len(queue)} unchanged.")
            remarks += [
                f"The answer cell {cell} is not in {counted(count, 'notebook')}, so it was "
                "marked as blank there. Was it added after they had the hand-out?"
                for cell, count in absent.items()
            ]
            remarks += [f"{s} was not graded: {refused[s]}." for s in students if s in refused]
            for remark in remarks:
                click.echo(f"  {printable(remark)}")
    if at_fault:
        raise CourseFault(at_fault[0], "a test raised an error, so that question has no mark")


def _remarks(result: "Result", change: "Change") -> list[str]:
    remarks = []
    if result.unreadable:
        remarks.append(f"{result.student} is unreadable: {result.unreadable}.")
    if result.problems:
        remarks.append(f"{result.student} needs a person: {'; '.join(result.problems)}.")
    if change.questions and change.before is not None and change.after is not None:
        moved = f"{change.before:g} to {change.after:g} ({', '.join(change.questions)})"
        remarks.append(f"{result.student}'s automatic marks changed from {moved}.")
    if change.reopened:
        remarks.append(
            f"{result.student} changed {', '.join(change.reopened)}, so it goes back to the marker."
        )
    return remarks


@click.command()
@click.argument("notebook", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--trust-submissions", is_flag=True, help="Run it with no sandbox.")
def mark(notebook: Path, trust_submissions: bool) -> None:
    """Mark one notebook and print its feedback.

    It uses the course in the current folder or, if there is none, the course as installed.
    Nothing is written.
    """
    from grader.course.course import CONFIG_FILE, Course
    from grader.course.scaffold import content_folder

    course = Course.open(Path.cwd() if Path(CONFIG_FILE).exists() else content_folder())
    with course.nursery("none" if trust_submissions else "required") as nursery:
        from grader.judge.alone import mark_alone

        for line in mark_alone(course, notebook, nursery):
            click.echo(printable(line))
