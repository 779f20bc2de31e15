"""Returning feedback through nbgrader's exchange, to those who handed in through it."""

import html
import logging
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import quote

from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError
from nbgrader.exchange.default import ExchangeReleaseFeedback
from nbgrader.utils import notebook_hash
from sqlalchemy import Connection

from grader.course.course import Course
from grader.course.files import atomic_write, digest
from grader.course.layout import EXCHANGE_FILES, LESSON_FILE, SECRET_FILE, SUBMITTED
from grader.errors import WorkbookError
from grader.feedback.disclosure import Disclosure
from grader.feedback.pages import Written, marks_shown
from grader.gradebook.exports import record_returned
from grader.gradebook.given import record_sent
from grader.gradebook.standing import Standing

POINTER = (
    '<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>No feedback here</title>\n'
    '<p>This notebook is not marked. Your feedback is in <a href="{address}">{name}</a>.</p>\n'
)


def came_through_exchange(course: Course, standing: Standing) -> bool:
    folder = course.folder(SUBMITTED, standing.student, standing.unit)
    paths = (folder / name for name in EXCHANGE_FILES)
    return all(path.is_file() and not path.is_symlink() for path in paths)


def page_state(standing: Standing, disclosure: Disclosure) -> str:
    """Changes when a student is due a new page. A marker's steps towards a final mark do not."""
    assert standing.result
    is_final = standing.final is not None and not disclosure.is_early
    marking = [sorted(standing.scores.items()), sorted(standing.comments.items()), standing.final]
    return digest(standing.result.work, standing.result.course, disclosure, is_final and marking)


class _Release(ExchangeReleaseFeedback):
    """nbgrader's own sends every page that it finds, whether or not it is up to date."""

    # The pages to send, by the folder in submitted/ that they answer.
    pages: Mapping[Path, list[Path]] = {}

    def copy_files(self) -> None:
        for submitted, pages in self.pages.items():
            secret = (submitted / SECRET_FILE).read_text(errors="replace")
            for notebook, content in _answers(submitted, pages):
                address = notebook_hash(secret=secret, notebook_id=notebook)
                path = Path(self.dest_path, f"{address}.html")
                atomic_write(path, content)
                # Only its student knows its name, and the folder cannot be listed.
                path.chmod(0o664 if self.coursedir.groupshared else 0o644)


def _answers(submitted: Path, pages: list[Path]) -> Iterator[tuple[str, bytes]]:
    """The Assignments tab shows feedback only once every notebook handed in has some.

    An assignment saved under another name gets its page. Any other notebook gets a link to that.
    """
    names = sorted(submitted.glob("*.ipynb"), key=lambda path: (path.name == LESSON_FILE, path))
    handed_in = [path.stem for path in names]
    chosen = {page.stem: page for page in pages if page.stem in handed_in}
    renamed = [name for name in handed_in if name not in chosen]
    chosen |= dict(zip(renamed, [page for page in pages if page.stem not in chosen]))
    for name in handed_in:
        if name in chosen:
            yield name, chosen[name].read_bytes()
        else:
            first = f"{next(iter(chosen))}.html"
            yield name, POINTER.format(address=quote(first), name=html.escape(first)).encode()


def return_through_exchange(
    course: Course, database: Connection, unit: str, written: list[Written]
) -> None:
    quiet = logging.Logger("exchange", logging.CRITICAL + 1)
    directory = CourseDirectory(config=course.config, log=quiet, assignment_id=unit)
    release = _Release(coursedir=directory, config=course.config, log=quiet)
    release.pages = {
        course.folder(SUBMITTED, each.standing.student, unit): each.paths for each in written
    }
    try:
        release.start()
    except (ExchangeError, OSError) as error:
        raise WorkbookError(
            f"The pages are in feedback/, but the exchange refuses them ({error}). "
            "Check c.Exchange.root, or use --hold."
        ) from error
    record_returned(database, unit, marks_shown(written))
    states = {each.standing.student: page_state(each.standing, each.disclosure) for each in written}
    record_sent(database, unit, states)
