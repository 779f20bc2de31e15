"""Packing a unit's pages for the LMS that each student's work came from."""

import glob
from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import Connection

from grader.course.course import Course
from grader.course.files import atomic_write, safe_path
from grader.course.layout import EXPORTS, SUBMITTED
from grader.course.receipt import Receipt, receipt_in
from grader.feedback.exchange import came_through_exchange
from grader.feedback.pages import Written, marks_shown
from grader.feedback.uploads import as_upload, zipped
from grader.gradebook.exports import record
from grader.lms.canvas import Canvas
from grader.lms.rosters import SYSTEMS
from grader.wording import some_of


def pack(
    course: Course, database: Connection, unit: str, written: list[Written], only: str | None
) -> Iterator[str]:
    """`only` is a student who gets a zip of their own, which leaves the class's as it is."""
    files: dict[str, dict[str, bytes]] = defaultdict(dict)
    packed, by_hand = defaultdict(list), []
    for each in (each for each in written if not came_through_exchange(course, each.standing)):
        receipt = receipt_in(course.folder(SUBMITTED, each.standing.student, unit))
        if receipt and receipt.route in SYSTEMS and (theirs := _files(each, receipt)):
            files[receipt.route] |= theirs
            packed[receipt.route].append(each)
        else:
            by_hand.append(each.standing.student)
    for name, lms in SYSTEMS.items():
        stem = f"{unit}-{name}-feedback"
        path = course.root / EXPORTS / (f"{stem}-{only}.zip" if only else f"{stem}.zip")
        if name in files:
            atomic_write(path, zipped(files[name]))
            record(database, course, path, {unit: marks_shown(packed[name])})
            yield f"{EXPORTS}/{path.name} is for {lms.how_to_upload_feedback}."
        # Earlier zips hold pages that these replace, or that are out of date.
        for old in [] if only else list(path.parent.glob(f"{glob.escape(stem)}*")):
            if old != path or name not in files:
                old.unlink()
    if 0 < len(by_hand) < len(written):
        yield f"No zip can take these students' pages, so send them by hand: {some_of(by_hand)}."


def _files(written: Written, receipt: Receipt) -> dict[str, bytes]:
    if not (prefix := receipt.return_prefix):
        return {}
    if receipt.route != Canvas.name:
        return {safe_path(prefix + page.name): page.read_bytes() for page in written.paths}
    name = receipt.upload_name or f"{written.paths[0].stem}.ipynb"
    content = as_upload(name, written.render)
    return {safe_path(prefix + name): content} if content else {}
