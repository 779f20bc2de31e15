"""Commands for the class, its work and its deadlines."""

from pathlib import Path

import click

from grader.commands import here, units_argument, with_progress
from grader.commands.shared import say, working_on
from grader.errors import WorkbookError

MOST_DAYS = 1_000


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--id-column", metavar="HEADER", help="The column whose values become the ids.")
def roster(file: Path, id_column: str | None) -> None:
    """Enrol students from a CSV or an LMS's gradebook.

    Canvas, Blackboard and Brightspace gradebooks and Moodle grading worksheets are recognised,
    and kept for `workbook export`. Nobody is ever removed.
    """
    course = here()
    from grader.lms.enrol import enrol

    with working_on(course) as database:
        say(enrol(course, database, file, id_column))


@click.command()
@click.argument("unit")
@click.argument(
    "source", metavar="[ZIP or DIR]", required=False, type=click.Path(exists=True, path_type=Path)
)
@click.option("--student", metavar="ID", help="The file or folder is this one student's work.")
def collect(unit: str, source: Path | None, student: str | None) -> None:
    """Collect work from an LMS's download, or from the exchange.

    The latest attempt counts, and earlier ones go to attempts/. Work that fits no one student
    goes to unmatched/.
    """
    course = here()
    (unit,) = course.units([unit])
    if student and not source:
        raise WorkbookError("With --student, name the file or folder that holds their work.")
    if source and source.suffix == ".ipynb" and not student:
        raise WorkbookError(f"Say whose {source.name} is with --student ID.")
    if source and course.root.is_relative_to(source.resolve()):
        raise WorkbookError(f"{source} holds the course. Name the folder with only the work.")
    from grader.collect.collect import Collection
    from grader.collect.entries import opened
    from grader.collect.sources import from_download, from_exchange

    with working_on(course) as database:
        collection = Collection(course, database, unit)

        def take(attempts: list) -> None:
            collection.take(with_progress(collection.assign(attempts), len(attempts), unit))

        if source and student:
            collection.take_for(student, source)
        elif source:
            with opened(source) as entries:
                take(from_download(course, unit, entries, collection.people))
        else:
            take(from_exchange(course, unit))
        say(collection.summary())


@click.command()
@click.argument("unit", required=False)
@click.argument("when", nargs=-1)
@click.option("--clear", is_flag=True, help="Remove the unit's due date.")
def due(unit: str | None, when: tuple[str, ...], clear: bool) -> None:
    """Set a unit's due date, or show the dates.

    WHEN is in the course's time zone, such as 2027-03-01 17:00. A date alone means the end of
    that day. Late penalties are worked out again.
    """
    course = here()
    if clear and (when or not unit):
        raise WorkbookError("With --clear, name a unit and no date.")
    units = course.units([unit] if unit else [])
    from grader.deadlines.summary import describe_policy, describe_schedule
    from grader.deadlines.times import typed_time
    from grader.gradebook.database import schedule_of

    with working_on(course) as database:
        for each in units:
            schedule = schedule_of(database, each)
            if when or clear:
                schedule.set_due(typed_time(" ".join(when), schedule.policy) if when else None)
            schedule.charge()
            database.commit()
            say(describe_schedule(schedule))
        if units and not clear:
            say([describe_policy(schedule.policy)])


@click.command()
@click.argument("unit")
@click.argument("student")
@click.argument("until", nargs=-1)
@click.option("--days", type=float, help="So many days after the due date, wherever it moves.")
@click.option("--clear", is_flag=True, help="Take the extension back.")
def extend(
    unit: str, student: str, until: tuple[str, ...], days: float | None, clear: bool
) -> None:
    """Give a student more time, before or after grading.

    UNTIL is in the course's time zone, such as 2027-03-05 17:00. It replaces any extension that
    they had.
    """
    course = here()
    (unit,) = course.units([unit])
    if sum([bool(until), days is not None, clear]) != 1:
        raise WorkbookError("Give one of these: a date, --days or --clear.")
    if days is not None and not 0 < days <= MOST_DAYS:
        raise WorkbookError(f"Give --days a number above 0 and at most {MOST_DAYS:,}.")
    from grader.deadlines.summary import describe_student
    from grader.deadlines.times import typed_time
    from grader.gradebook.database import schedule_of
    from grader.gradebook.people import People

    with working_on(course) as database:
        student, schedule = People(course, database).one(student), schedule_of(database, unit)
        time = typed_time(" ".join(until), schedule.policy) if until else None
        schedule.extend(student, time, days)
        database.commit()
        say([describe_student(schedule, student)])


@click.command()
@units_argument
def status(units: tuple[str, ...]) -> None:
    """Show who is missing, late or waiting for a person."""
    course = here()
    chosen = course.units(units)
    from grader.gradebook.database import connect
    from grader.gradebook.status import describe

    with connect(course) as database:
        say(describe(course, database, chosen))


@click.command()
@click.argument("unit")
@click.argument("student")
@click.option("--handed-in", metavar="WHEN", help="Only record this as the time of handing in.")
def accept(unit: str, student: str, handed_in: str | None) -> None:
    """Lower a student's needs-a-person flag.

    Work that may be late but has no time is taken as on time. Hand marks are still needed.
    """
    course = here()
    (unit,) = course.units([unit])
    from grader.deadlines.policy import Deadlines
    from grader.deadlines.times import typed_time
    from grader.gradebook.people import People
    from grader.gradebook.status import accept

    time = typed_time(handed_in, Deadlines.of(course)) if handed_in else None
    with working_on(course) as database:
        say(accept(course, database, unit, People(course, database).one(student), time))
