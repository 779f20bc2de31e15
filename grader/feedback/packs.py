"""Sending a unit's pages back by the route that each student's work came."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator

from grader.course.course import Course
from grader.course.files import atomic_write, safe_path
from grader.course.layout import EXPORTS
from grader.course.receipt import receipt_in
from grader.feedback.exchange import came_through_exchange, return_through_exchange
from grader.lms.rosters import SYSTEMS
from grader.wording import counted, some_of


def send_back(course: Course, unit: str, students: Iterable[str], hold: bool) -> Iterator[str]:
    prefixes: dict[str, dict[str, str]] = defaultdict(dict)
    in_exchange, by_hand = [], []
    for student in students:
        receipt = receipt_in(course.folder("submitted", student, unit))
        if came_through_exchange(course.folder("feedback", student, unit)):
            in_exchange.append(student)
        elif receipt and receipt.route in SYSTEMS and receipt.return_prefix:
            prefixes[receipt.route][student] = receipt.return_prefix
        else:
            by_hand.append(student)
    for name, lms in SYSTEMS.items():
        pack = f"{EXPORTS}/{unit}-{name}-feedback.zip"
        if name in prefixes:
            atomic_write(course.root / pack, _zipped(course, unit, prefixes[name]))
            yield f"{pack} is for {lms.how_to_upload_feedback}."
        else:
            (course.root / pack).unlink(missing_ok=True)
    if in_exchange and not hold:
        return_through_exchange(course, unit)
        yield f"Returned through the exchange to {counted(len(in_exchange), 'student')}."
    if by_hand and (prefixes or in_exchange):
        yield f"Their work came another way, so send these by hand: {some_of(by_hand)}."


def _zipped(course: Course, unit: str, prefixes: dict[str, str]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for student, prefix in prefixes.items():
            for page in sorted(course.folder("feedback", student, unit).glob("*.html")):
                archive.writestr(safe_path(prefix + page.name), page.read_bytes())
    return content.getvalue()
