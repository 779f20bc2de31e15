"""Recognising a roster, and keeping each LMS's for the day that grades go back."""

from collections.abc import Collection, Iterator
from pathlib import Path

from grader.course.course import Course
from grader.course.files import atomic_write
from grader.course.layout import ROSTERS, SUBMITTED
from grader.course.receipt import Receipt, receipt_in
from grader.errors import WorkbookError
from grader.lms.base import Lms
from grader.lms.blackboard import Blackboard
from grader.lms.brightspace import Brightspace
from grader.lms.canvas import Canvas
from grader.lms.moodle import MOODLE
from grader.lms.plain import Roster
from grader.lms.spreadsheet import Spreadsheet, read_lines, table_of

# From the most distinctive file names to the least.
SYSTEMS: dict[str, Lms] = {lms.name: lms for lms in (MOODLE, Brightspace(), Blackboard(), Canvas())}


def read_roster(path: Path, id_column: str | None = None) -> tuple[Roster, Spreadsheet]:
    """The header is the first row that names a column of ids; a title may come before it."""

    def kind_of(cells: list[str]) -> Roster:
        header = Spreadsheet(path, cells, [])
        return next((lms for lms in SYSTEMS.values() if lms.recognises(header)), Roster())

    def is_header(cells: list[str]) -> bool:
        header = Spreadsheet(path, cells, [])
        return bool(header.among(id_column)) if id_column else kind_of(cells).recognises(header)

    lines = read_lines(path, is_header)
    for _, cells in lines:
        return kind_of(cells), table_of(path, cells, lines)
    if id_column:
        raise WorkbookError(f"{path.name} has no column “{id_column}”. Check its header row.")
    raise WorkbookError(
        f"{path.name} has no column headed id, username, student id or email. Add that header, "
        "name yours with --id-column, or download the LMS's file in English."
    )


def keep_roster(course: Course, lms: Lms, path: Path) -> None:
    kept, content = _kept(course, lms), path.read_bytes()
    if not kept or kept[0].read_bytes() != content:
        number = int(kept[0].stem[-4:]) + 1 if kept else 1
        atomic_write(course.root / ROSTERS / f"{lms.name}-{number:04}.csv", content)


def kept_rosters(course: Course, lms: Lms) -> Iterator[Spreadsheet]:
    """The last that was given comes first."""
    for path in _kept(course, lms):
        if (key := (Spreadsheet, path)) not in course.cache:
            course.cache[key] = read_roster(path)[1]
        yield course.cache[key]


def roster_for(course: Course, lms: Lms, lms_ids: Collection[str]) -> Spreadsheet | None:
    """The LMS's latest roster; in Moodle, the one of the assignment with these participants."""
    return lms.current_roster(kept_rosters(course, lms), set(lms_ids))


def receipts_from(course: Course, lms: Lms, unit: str) -> dict[str, Receipt]:
    """The receipts of the unit's submissions that came from this LMS, by student."""
    found = {s: receipt_in(course.folder(SUBMITTED, s, unit)) for s in course.submitters(unit)}
    return {s: receipt for s, receipt in found.items() if receipt and receipt.route == lms.name}


def _kept(course: Course, lms: Lms) -> list[Path]:
    return sorted((course.root / ROSTERS).glob(f"{lms.name}-{'[0-9]' * 4}.csv"), reverse=True)
