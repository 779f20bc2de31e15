"""Writing a unit's feedback pages where nbgrader expects them."""

import shutil
from collections.abc import Iterable, Iterator

from grader.course.course import Course
from grader.course.files import atomic_write
from grader.course.layout import EXCHANGE_FILES
from grader.feedback.page import feedback_page
from grader.gradebook.standing import Standing, Status
from grader.notebooks.master import load_masters


def write_pages(
    course: Course, unit: str, standings: Iterable[Standing], solutions: bool
) -> Iterator[Standing]:
    """Yield each student who now has a page. One whose mark is out of date is left with none."""
    for standing in standings:
        folder = course.folder("feedback", standing.student, unit)
        if standing.status in (Status.MISSING, Status.UNGRADED):
            shutil.rmtree(folder, ignore_errors=True)
            continue
        for master in load_masters(course, unit):
            page = feedback_page(course, master, standing, solutions)
            atomic_write(folder / f"{master.name}.html", page.encode())
        # From submitted/, so that a student whose work is unreadable can also be told why.
        for name in EXCHANGE_FILES:
            kept = course.folder("submitted", standing.student, unit) / name
            if kept.is_file() and not kept.is_symlink():
                atomic_write(folder / name, kept.read_bytes())
            else:
                (folder / name).unlink(missing_ok=True)
        yield standing
