"""Moodle: each assignment has its own worksheet, with the participants' numbers and their times."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from grader.course.deadlines import Deadlines
from grader.course.receipt import Receipt
from grader.course.times import read_time
from grader.errors import WorkbookError
from grader.gradebook.people import name_key
from grader.lms.base import GradeColumn, GradeRow, Lms, grade_rows
from grader.lms.spreadsheet import Row, Spreadsheet
from grader.wording import squashed

ANONYMOUS = "Participant"
HANDED_IN = "Last modified (submission)"
EXTENSION = re.compile(r"Extension granted until:? (.+?)(?: - |$)", re.I)
# How the Status column starts for an attempt that Moodle does not count as handed in.
NOT_HANDED_IN = {
    "Draft": "Moodle has it as a draft, not submitted",
    "Reopened": "its attempt was reopened in Moodle, and the new one is not submitted",
    "No submission": "Moodle's worksheet shows no submission",
}
LAST_GRADED = "Last modified (grade)"
NO_TIME = (
    "its time is not in Moodle's worksheet; download that again, "
    "then run `workbook roster` and `workbook collect`"
)


class Moodle(Lms):
    name = "moodle"
    id_headers = ("Username", "ID number", "Email address")
    download = re.compile(
        r"(?:^|/)(?P<attempt>(?P<name>[^/]*?)_(?:(?P<participant>\d+)_)?assignsubmission)"
        r"_(?P<plugin>[a-z]+(?:_?/|_))(?P<file>.+)$"
    )
    roster_per_assignment = True
    refuses_extra_credit = True
    how_to_upload_grades = (
        "the assignment's Upload grading worksheet. Tick “Allow updating records that have been "
        "modified more recently”, or Moodle skips everyone who has had feedback or a grade since "
        "you downloaded the worksheet"
    )
    how_to_upload_feedback = "the assignment's Upload multiple feedback files in a zip"

    def recognises(self, header: Spreadsheet) -> bool:
        return len(header.among("Identifier", "Grade")) == 2

    def lms_id(self, row: Row) -> str:
        return re.sub(r"\D", "", row["Identifier"])

    def is_locked(self, row: Row) -> bool:
        return row["Grade can be changed"].casefold() == "no"

    def current_roster(self, kept: Iterable[Spreadsheet], lms_ids: set[str]) -> Spreadsheet | None:
        """Each participant's latest row: a worksheet may list one group, or be given late."""
        sheets = list(kept)
        if not lms_ids:
            return sheets[0] if sheets else None
        sheets = [each for each in sheets if lms_ids & set(map(self.lms_id, each.rows))]
        rows: dict[str, Row] = {}
        for row in (row for sheet in sheets for row in sheet.rows):
            if _is_newer(row, rows.setdefault(self.lms_id(row), row)):
                rows[self.lms_id(row)] = row
        return replace(sheets[0], rows=list(rows.values())) if sheets else None

    def receipts(
        self, attempts: list[re.Match[str]], roster: Spreadsheet | None, policy: Deadlines
    ) -> Iterator[Receipt]:
        rows = {self.lms_id(row): row for row in roster.rows} if roster else {}
        for match in attempts:
            receipt = Receipt(self.name, match["attempt"], name=match["name"], doubt=NO_TIME)
            receipt.return_prefix = f"{match['attempt']}_{match['plugin']}"
            row = rows.get(match["participant"])
            if row and self.is_theirs(row, match):
                self.describe(receipt, row, policy)
            elif not row:
                receipt.lms_id = match["participant"] or ""
            yield receipt

    def is_theirs(self, row: Row, match: re.Match[str]) -> bool:
        """A group's number can equal some participant's, so the names must agree as well."""
        names = [row["Full name"], ANONYMOUS]
        # Before groups had numbers of their own, each member's name followed the group's.
        in_group = {squashed(row["Group"] + name) for name in names if name}
        return self.lms_id(row) == match["participant"] and (
            name_key(match["name"]) in map(name_key, names)
            or squashed(match["name"]) in in_group
            or not (row["Full name"] or row["Group"])
        )

    def members(self, roster: Spreadsheet, group: str) -> list[Row]:
        return [r for r in roster.rows if r["Group"] and squashed(r["Group"]) == squashed(group)]

    def describe(self, receipt: Receipt, row: Row, policy: Deadlines) -> None:
        """Fill in what the participant's row says of an attempt."""
        receipt.lms_id, receipt.stated_time = self.lms_id(row), row.first(HANDED_IN)
        receipt.time = self.handed_in(row, policy)

    def handed_in(self, row: Row, policy: Deadlines) -> datetime | None:
        return policy.utc(_time(row, row[HANDED_IN])) if row.first(HANDED_IN) else None

    def is_anonymous(self, receipt: Receipt) -> bool:
        return receipt.route == self.name and receipt.name.rpartition("-")[2] == ANONYMOUS

    def was_handed_in(self, receipt: Receipt) -> bool:
        """Whether it was more than a draft when a worksheet was last read."""
        return set(NOT_HANDED_IN.values()).isdisjoint(receipt.findings.get(self.name, []))

    def deadline(self, row: Row, policy: Deadlines) -> datetime | None:
        """The student's extension or own due date."""
        stated = [*EXTENSION.findall(row["Status"]), *row.values("Due date")]
        return max((policy.utc(_time(row, each)) for each in stated), default=None)

    def objections(self, row: Row, receipt: Receipt, policy: Deadlines) -> list[str]:
        """Why the work that we hold may not be what Moodle would have marked."""
        found = [why for start, why in NOT_HANDED_IN.items() if row["Status"].startswith(start)]
        ours, theirs = receipt.time, self.handed_in(row, policy)
        if not found and ours and theirs and ours != theirs and not receipt.is_timed_by_hand:
            return [f"Moodle has an attempt of {row[HANDED_IN]}; download and collect it"]
        return found

    def columns(self, roster: Spreadsheet) -> list[GradeColumn]:
        if roster.among("Scale"):
            raise WorkbookError(
                "This Moodle assignment is graded on a scale. Set its grade type to Point, "
                "then give its worksheet to `workbook roster` again."
            )
        maximum = next(
            filter(None, (row.first("Maximum grade") for row in roster.rows if self.lms_id(row))),
            "",
        )
        return [GradeColumn(header, header, maximum) for header in roster.among("Grade")]

    def upload(
        self, roster: Spreadsheet, column: GradeColumn, grades: list[GradeRow]
    ) -> list[list[str]]:
        if not roster.among(LAST_GRADED):
            raise WorkbookError(
                f"Moodle imports only a worksheet that has the column “{LAST_GRADED}”. "
                "Download it again, and give it to `workbook roster`."
            )
        # Feedback comments are left out: an old or empty one would replace what Moodle holds.
        kept = roster.among(
            "Identifier", "Full name", "Email address", "Maximum grade", LAST_GRADED
        )
        return grade_rows(kept, column, grades)


MOODLE = Moodle()


def _time(row: Row, text: str) -> datetime:
    try:
        return read_time(text)
    except WorkbookError as error:
        raise WorkbookError(
            f"{row.where}: {str(error).partition(';')[0]}. Download the worksheet again, "
            "and give it to `workbook roster` unopened."
        ) from error


def _is_newer(row: Row, other: Row) -> bool:
    mine, theirs = row.first(HANDED_IN), other.first(HANDED_IN)
    try:
        return bool(mine and theirs) and mine != theirs and read_time(mine) > read_time(theirs)
    except (WorkbookError, TypeError):
        return False
