"""Packing a unit's pages for the LMS that each student's work came from."""

import glob
import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import Connection

from grader.course.course import Course
from grader.course.files import atomic_write, safe_path
from grader.course.layout import EXPORTS, SUBMITTED
from grader.course.receipt import Receipt, receipt_in
from grader.feedback.pages import Written
from grader.lms.rosters import SYSTEMS
from grader.wording import some_of


def pack(
    course: Course,
    database: Connection,
    unit: str,
    written: list[Written],
    only: str | None,
    is_mixed: bool,
) -> Iterator[str]:
    """One student alone gets a zip of their own. `is_mixed` says that others use the exchange."""
    by_lms: dict[str, list[tuple[Written, Receipt]]] = defaultdict(list)
    by_hand = []
    for each in written:
        receipt = receipt_in(course.folder(SUBMITTED, each.standing.student, unit))
        if receipt and receipt.route in SYSTEMS and receipt.return_prefix:
            by_lms[receipt.route].append((each, receipt))
        else:
            by_hand.append(each.standing.student)
    for name, lms in SYSTEMS.items():
        stem = f"{unit}-{name}-feedback"
        path = course.root / EXPORTS / (f"{stem}-{only}.zip" if only else f"{stem}.zip")
        if name in by_lms:
            atomic_write(path, _zipped(by_lms[name]))
            yield f"{EXPORTS}/{path.name} is for {lms.how_to_upload_feedback}."
        # Earlier zips hold pages that these replace, or that are out of date.
        for old in [] if only else list(path.parent.glob(f"{glob.escape(stem)}*.zip")):
            if old != path or name not in by_lms:
                old.unlink()
    if by_hand and (by_lms or is_mixed):
        yield f"Their work came another way, so send these by hand: {some_of(by_hand)}."


def _zipped(students: list[tuple[Written, Receipt]]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for written, receipt in students:
            for page in written.paths:
                archive.writestr(safe_path(receipt.return_prefix + page.name), page.read_bytes())
    return content.getvalue()
