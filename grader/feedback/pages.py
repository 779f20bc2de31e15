"""Writing a unit's feedback pages where nbgrader expects them."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from sqlalchemy import Connection

from grader.course.course import Course
from grader.course.files import atomic_write
from grader.course.layout import AUTOGRADED, FEEDBACK
from grader.feedback.disclosure import Disclosure, Policy
from grader.feedback.page import feedback_page
from grader.gradebook.given import record_given
from grader.gradebook.standing import Standing, Status
from grader.notebooks.master import load_masters

BATCH_SIZE = 100


@dataclass
class Written:
    """One student's pages, as just written. No other page is ever packed or sent."""

    standing: Standing
    disclosure: Disclosure
    paths: list[Path]

    @property
    def mark(self) -> float | None:
        """The final mark, if the pages show one."""
        return None if self.disclosure.is_early else self.standing.final


def is_up_to_date(course: Course, standing: Standing) -> bool:
    """Whether the student's present work is graded, so that there is something to tell them."""
    graded = course.folder(AUTOGRADED, standing.student, standing.unit)
    is_marked = standing.so_far is not None and any(graded.glob("*.ipynb"))
    return is_marked or standing.status is Status.UNREADABLE


def write_pages(
    course: Course, database: Connection, unit: str, standings: Iterable[Standing], policy: Policy
) -> list[Written]:
    masters = load_masters(course, unit)
    written, waiting = [], iter(standings)
    while batch := list(islice(waiting, BATCH_SIZE)):
        records, contents = [], {}
        for standing in batch:
            disclosure, record = policy.decide(standing)
            folder = course.folder(FEEDBACK, standing.student, unit)
            pages = {
                folder / f"{master.name}.html": feedback_page(course, master, standing, disclosure)
                for master in masters
            }
            records.append(record)
            contents |= pages
            written.append(Written(standing, disclosure, list(pages)))
        # The record comes first, so that an interruption leaves no page without one.
        record_given(database, records)
        for path, page in contents.items():
            atomic_write(path, page.encode())
    return written
