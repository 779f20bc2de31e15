"""Returning feedback through nbgrader's exchange, to those who handed in through it."""

import glob
import logging
import shutil
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError
from nbgrader.exchange.default import ExchangeReleaseFeedback
from nbgrader.utils import notebook_hash

from grader.course.course import Course
from grader.course.layout import EXCHANGE_FILES, SECRET_FILE
from grader.errors import WorkbookError


def came_through_exchange(folder: Path) -> bool:
    return all((folder / name).is_file() for name in EXCHANGE_FILES)


class ReleaseFeedback(ExchangeReleaseFeedback):
    """nbgrader's own stops at the first student whose work came another way."""

    def copy_files(self) -> None:
        folders = [*map(Path, glob.glob(self.src_path))]  # noqa: PTH207 (nbgrader gives a pattern)
        others = [folder.parent.name for folder in folders if not came_through_exchange(folder)]
        excluded = self.coursedir.student_id_exclude
        self.coursedir.student_id_exclude = ",".join(filter(None, [excluded, *others]))
        try:
            super().copy_files()
        finally:
            self.coursedir.student_id_exclude = excluded
        for folder in folders:
            if folder.parent.name not in (*others, *excluded.split(",")):
                self._answer_other_notebooks(folder)

    def _answer_other_notebooks(self, folder: Path) -> None:
        """The Assignments tab shows feedback only once every notebook handed in has some.

        That includes the lesson, and an assignment that was saved under another name.
        """
        pages = sorted(folder.glob("*.html"))
        secret = (folder / SECRET_FILE).read_text()
        submitted = Path(self.coursedir.root, "submitted", folder.parent.name, folder.name)
        for name in {p.stem for p in submitted.glob("*.ipynb")} - {page.stem for page in pages}:
            address = notebook_hash(secret=secret, notebook_id=name)
            for page in pages[:1]:
                shutil.copy(page, Path(self.dest_path, f"{address}.html"))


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
