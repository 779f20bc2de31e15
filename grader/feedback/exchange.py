"""Returning feedback through nbgrader's exchange, to those who handed in through it."""

import glob
import logging
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError
from nbgrader.exchange.default import ExchangeReleaseFeedback

from grader.course.course import Course
from grader.errors import WorkbookError
from grader.judge.submission import EXCHANGE_FILES


def came_through_exchange(folder: Path) -> bool:
    return all((folder / name).is_file() for name in EXCHANGE_FILES)


class ReleaseFeedback(ExchangeReleaseFeedback):
    """nbgrader's own stops at the first student whose work came another way."""

    def copy_files(self) -> None:
        folders = map(Path, glob.glob(self.src_path))  # noqa: PTH207 (nbgrader gives a pattern)
        others = [folder.parent.name for folder in folders if not came_through_exchange(folder)]
        excluded = self.coursedir.student_id_exclude
        self.coursedir.student_id_exclude = ",".join(filter(None, [excluded, *others]))
        try:
            super().copy_files()
        finally:
            self.coursedir.student_id_exclude = excluded


def return_through_exchange(course: Course, unit: str) -> None:
    quiet = logging.Logger("exchange", logging.CRITICAL + 1)
    directory = CourseDirectory(config=course.config, log=quiet, assignment_id=unit)
    try:
        ReleaseFeedback(coursedir=directory, config=course.config, log=quiet).start()
    except ExchangeError as error:
        raise WorkbookError(
            f"The pages are in feedback/, but the exchange refuses them ({error}). "
            "Check c.Exchange.root, or use --hold."
        ) from error
