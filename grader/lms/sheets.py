"""Recognising a roster, and keeping each LMS's for the day that grades go back."""

from collections.abc import Collection
from itertools import islice
from pathlib import Path

from grader.course.course import Course
from grader.course.files import write_whole
from grader.errors import WorkbookError
from grader.lms.base import Lms
from grader.lms.blackboard import Blackboard
from grader.lms.brightspace import Brightspace
from grader.lms.canvas import Canvas
from grader.lms.moodle import Moodle
from grader.lms.plain import Roster
from grader.lms.table import Table, read_lines, table_of

# From the most distinctive file names to the least.
SYSTEMS: dict[str, Lms] = {
    lms.name: lms for lms in (Moodle(), Brightspace(), Blackboard(), Canvas())
}
MOST_TITLE_ROWS = 30


def read_sheet(path: Path, id_column: str | None = None) -> tuple[Roster, Table]:
    """The header is the first row that names a column of ids; a title may come before it."""
    lines = read_lines(path)
    for _, cells in islice(lines, MOST_TITLE_ROWS):
        header = Table(path, cells, [])
        kind = next((lms for lms in SYSTEMS.values() if lms.recognises(header)), Roster())
        if header.among(id_column) if id_column else kind.recognises(header):
            return kind, table_of(path, cells, lines)
    if id_column:
        raise WorkbookError(f"{path.name} has no column “{id_column}”. Check its header row.")
    raise WorkbookError(
        f"{path.name} has no column headed id, username, student id or email. Add that header, "
        "name yours with --id-column, or download the LMS's file in English."
    )


def keep_sheet(course: Course, lms: Lms, path: Path) -> None:
    kept, content = _kept(course, lms), path.read_bytes()
    if not kept or kept[0].read_bytes() != content:
        number = int(kept[0].stem[-4:]) + 1 if kept else 1
        write_whole(course.root / "rosters" / f"{lms.name}-{number:04}.csv", content)


def sheet_for(course: Course, lms: Lms, lms_ids: Collection[str]) -> Table | None:
    """The LMS's latest sheet; in Moodle, the latest for the assignment with these participants."""
    for path in _kept(course, lms):
        _, sheet = read_sheet(path)
        must_match = lms.sheet_per_assignment and lms_ids
        if not must_match or any(lms.lms_id(row) in lms_ids for row in sheet.rows):
            return sheet
    return None


def _kept(course: Course, lms: Lms) -> list[Path]:
    return sorted(course.root.glob(f"rosters/{lms.name}-{'[0-9]' * 4}.csv"), reverse=True)
