"""Trying an upgrade on a copy of the course."""

import multiprocessing
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from grader.course.content import copy_editable
from grader.course.course import Course
from grader.errors import WorkbookError
from grader.grading.notebook import Grader
from grader.grading.proof import prove
from grader.notebooks.master import load_masters
from grader.notebooks.numbers import SAMPLE_IDS, number_digests
from grader.run.workers import open_launcher
from grader.upgrade.plan import Plan


@contextmanager
def trial_copy(root: Path, plan: Plan) -> Iterator[Course]:
    """The course as the plan would leave it, without its records."""

    with tempfile.TemporaryDirectory(prefix="workbook-upgrade-") as scratch:
        copy = Path(scratch, root.name)
        copy_editable(root, copy)
        plan.apply(copy)
        yield Course.open(copy)


def examine(
    course: Course, units: dict[str, list[str]], proved: list[str]
) -> dict[str, dict[str, str]]:
    """Load each unit, prove those named, and give digests of the numbers that its ids get.

    A process can import only one course's code, so this runs in a new one.
    """
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child:
        return child.submit(_examine, course.root, units, proved).result()


def _examine(
    root: Path, units: dict[str, list[str]], proved: list[str]
) -> dict[str, dict[str, str]]:
    course, numbers = Course.open(root), {}
    with open_launcher(course, "if available") as launcher:
        for unit, ids in units.items():
            try:
                cells = [cell for master in load_masters(course, unit) for cell in master.cells]
                if unit in proved:
                    prove(course, unit, Grader(course, unit, launcher))
            except WorkbookError as error:
                raise WorkbookError(
                    f"Nothing was changed, because {unit} would fail. {error}"
                ) from None
            numbers[unit] = number_digests(cells, [*SAMPLE_IDS, *ids])
    return numbers
