"""Writing a unit's feedback pages where nbgrader expects them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from sqlalchemy import Connection

from grader.course.course import Course
from grader.course.files import atomic_write
from grader.course.layout import FEEDBACK
from grader.feedback.disclosure import Disclosure, Policy
from grader.feedback.page import feedback_page
from grader.feedback.uploads import Pages
from grader.gradebook.given import record_given
from grader.gradebook.groups import Groups
from grader.gradebook.rubric import ItemResult, rubric_results
from grader.gradebook.standing import CellKey, Standing, Status
from grader.notebooks.master import load_masters

BATCH_SIZE = 100


@dataclass
class Written:
    """One student's pages, as just written. No other page is ever packed or sent."""

    standing: Standing
    disclosure: Disclosure
    paths: list[Path]
    # Makes them again, for an LMS that needs another kind of file.
    render: Pages


def is_up_to_date(standing: Standing) -> bool:
    """Whether the student's present work is graded, so that there is something to tell them."""
    return standing.is_marked or standing.status is Status.UNREADABLE


def marks_shown(written: Iterable[Written]) -> dict[str, float | None]:
    """By student. An early page shows no mark, so no change of mark puts it out of date."""
    full = (each.standing for each in written if not each.disclosure.is_early)
    return {standing.student: standing.final for standing in full}


def write_pages(
    course: Course, database: Connection, unit: str, standings: Iterable[Standing], policy: Policy
) -> list[Written]:
    groups = Groups(database, unit)
    rubrics: dict[str, dict[CellKey, list[ItemResult]]] = {}
    authors = [each for student in policy.among for each in groups.members(student)]
    for author in authors or [""]:
        rubrics |= rubric_results(database, unit, author)
    written, waiting = [], iter(standings)
    while batch := list(islice(waiting, BATCH_SIZE)):
        records = []
        contents: dict[Path, str] = {}
        for standing in batch:
            disclosure, record = policy.decide(standing)
            folder = course.folder(FEEDBACK, standing.student, unit)
            render = partial(
                _render, course, standing, disclosure, rubrics.get(standing.author, {})
            )
            pages = {folder / name: page for name, page in render(False).items()}
            records.append(record)
            contents |= pages
            written.append(Written(standing, disclosure, list(pages), render))
        # The record comes first, so that an interruption leaves no page without one.
        record_given(database, records)
        for path, page in contents.items():
            atomic_write(path, page.encode())
    return written


def _render(
    course: Course,
    standing: Standing,
    disclosure: Disclosure,
    rubrics: dict[CellKey, list[ItemResult]],
    keep_tex: bool,
) -> dict[str, str]:
    return {
        f"{master.name}.html": feedback_page(
            course, master, standing, disclosure, rubrics, keep_tex
        )
        for master in load_masters(course, standing.unit)
    }
