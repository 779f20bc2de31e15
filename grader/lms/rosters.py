"""Recognising a roster, and keeping each LMS's for the day that grades go back."""

from collections.abc import Collection
from itertools import islice
from pathlib import Path

from grader.course.course import Course
from grader.course.files import atomic_write
from grader.errors import WorkbookError
from grader.lms.base import Lms
from grader.lms.blackboard import Blackboard
from grader.lms.brightspace import Brightspace
from grader.lms.canvas import Canvas
from grader.lms.moodle import Moodle
from grader.lms.plain import Roster
from grader.lms.spreadsheet import Spreadsheet, read_lines, table_of

# From the most distinctive file names to the least.
SYSTEMS: dict[str, Lms] = {
    lms.name: lms for lms in (Moodle(), Brightspace(), Blackboard(), Canvas())
}
MAX_TITLE_ROWS = 30


def read_roster(path: Path, id_column: str | None = None) -> tuple[Roster, Spreadsheet]:
    """The header is the first row that names a column of ids; a title may come before it."""
    lines = read_lines(path)
    for _, cells in islice(lines, MAX_TITLE_ROWS):
        header = Spreadsheet(path, cells, [])
        kind = next((lms for lms in SYSTEMS.values() if lms.recognises(header)), Roster())
        if header.among(id_column) if id_column else kind.recognises(header):
            return kind, table_of(path, cells, lines)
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
        atomic_write(course.root / "rosters" / f"{lms.name}-{number:04}.csv", content)


def roster_for(course: Course, lms: Lms, lms_ids: Collection[str]) -> Spreadsheet | None:
    """The LMS's latest roster; in Moodle, the latest for the assignment with these participants."""
    for path in _kept(course, lms):
        _, roster = read_roster(path)
        must_match = lms.roster_per_assignment and lms_ids
        if not must_match or any(lms.lms_id(row) in lms_ids for row in roster.rows):
            return roster
    return None


def _kept(course: Course, lms: Lms) -> list[Path]:
    return sorted(course.root.glob(f"rosters/{lms.name}-{'[0-9]' * 4}.csv"), reverse=True)
