"""Trying an upgrade on a copy of the course."""

import multiprocessing
import shutil
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from grader.course import layout
from grader.course.course import Course
from grader.course.files import digest
from grader.errors import WorkbookError
from grader.grading.notebook import Grader
from grader.grading.proof import prove
from grader.notebooks.master import load_masters
from grader.run.fork_server import ForkServer
from grader.upgrade.plan import Plan
from lessonkit.plain import plain

SAMPLE_IDS = ["", *(f"sample-{number}" for number in range(20))]


@contextmanager
def trial_copy(root: Path, plan: Plan) -> Iterator[Course]:
    """The course as the plan would leave it, without its records."""

    def left_out(folder: str, names: list[str]) -> list[str]:
        generated = layout.GENERATED if Path(folder) == root else ()
        return [
            name for name in names if name.startswith((".", "__pycache__")) or name in generated
        ]

    with tempfile.TemporaryDirectory(prefix="workbook-upgrade-") as scratch:
        copy = shutil.copytree(
            root, Path(scratch, root.name), ignore=left_out, ignore_dangling_symlinks=True
        )
        plan.apply(copy)
        yield Course.open(copy)


def examine(course: Course, units: dict[str, list[str]], proved: list[str]) -> dict[str, str]:
    """Load each unit, prove those named, and give a digest of the numbers that its ids get.

    A process can import only one course's code, so this runs in a new one.
    """
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child:
        return child.submit(_examine, course.root, units, proved).result()


def _examine(root: Path, units: dict[str, list[str]], proved: list[str]) -> dict[str, str]:
    course, numbers = Course.open(root), {}
    with ForkServer(course, "if available") as fork_server:
        for unit, ids in units.items():
            try:
                questions = [q for master in load_masters(course, unit) for q in master.questions]
                if unit in proved:
                    prove(course, unit, Grader(course, unit, fork_server))
            except WorkbookError as error:
                raise WorkbookError(
                    f"Nothing was changed, because {unit} would fail. {error}"
                ) from None
            draws = dict.fromkeys(question.numbers for question in questions if question.numbers)
            drawn = [plain(vars(draw(each))) for draw in draws for each in (*SAMPLE_IDS, *ids)]
            numbers[unit] = digest([sorted(each.items()) for each in drawn])
    return numbers
