"""Moodle: each assignment has its own worksheet, with the participants' numbers and their times."""

import re
from collections.abc import Iterator

from grader.course.deadlines import Deadlines
from grader.course.receipt import Receipt
from grader.course.times import read_time
from grader.errors import WorkbookError
from grader.gradebook.people import name_key
from grader.lms.base import GradeColumn, GradeRow, Lms, grade_rows
from grader.lms.spreadsheet import Row, Spreadsheet

HANDED_IN = "Last modified (submission)"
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
    how_to_upload_grades = "the assignment's Upload grading worksheet"
    how_to_upload_feedback = "the assignment's Upload multiple feedback files in a zip"

    def recognises(self, header: Spreadsheet) -> bool:
        return len(header.among("Identifier", "Grade")) == 2

    def lms_id(self, row: Row) -> str:
        return re.sub(r"\D", "", row["Identifier"])

    def receipts(
        self, attempts: list[re.Match[str]], roster: Spreadsheet | None, policy: Deadlines
    ) -> Iterator[Receipt]:
        rows = {self.lms_id(row): row for row in roster.rows} if roster else {}
        for match in attempts:
            receipt = Receipt(self.name, match["attempt"], match["participant"] or "")
            receipt.name, receipt.doubt = match["name"], NO_TIME
            receipt.return_prefix = f"{match['attempt']}_{match['plugin']}"
            row = rows.get(receipt.lms_id)
            names = {name_key("Participant"), name_key(row["Full name"]) if row else ""}
            if row and row["Full name"] and name_key(receipt.name) not in names:
                # A group's number can equal some participant's.
                receipt.lms_id = ""
            elif row and row.first(HANDED_IN):
                try:
                    receipt.time = policy.utc(read_time(row[HANDED_IN]))
                except WorkbookError as error:
                    raise WorkbookError(
                        f"rosters/{row.where}: {str(error).partition(';')[0]}. Download the "
                        "worksheet again, and give it to `workbook roster` unopened."
                    ) from error
            yield receipt

    def columns(self, roster: Spreadsheet) -> list[GradeColumn]:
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
