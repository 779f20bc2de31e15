"""Brightspace: a zip of every attempt, named by person and time, and a grades CSV."""

import re
from collections.abc import Iterator

from grader.course.deadlines import Deadlines
from grader.course.receipt import Receipt
from grader.lms.base import DECIMAL, GradeColumn, GradeRow, Lms, grade_rows, timed
from grader.lms.spreadsheet import Spreadsheet

END_OF_LINE = "End-of-Line Indicator"
GRADE_COLUMN = re.compile(rf"(.*?) Points Grade\s*(?:<.*Max ?Points: ?({DECIMAL}).*>|<.*>)?", re.I)
# A file's name can hold no colon, so 1:20 PM is written 120 PM.
CLOCK = re.compile(r"\s(\d\d?)\s?[:_.h]?\s?(\d\d)\s?([ap]\.?\s?m\.?)?$", re.I)


class Brightspace(Lms):
    name = "brightspace"
    id_headers = ("Username", "OrgDefinedId", "Email")
    download = re.compile(
        r"(?:^|/)(?P<attempt>(?P<user>\d+)-\d+ - (?P<who>[^/]+?) ?- "
        r"(?P<time>[^/]{0,30}?\d{4}[^/]{0,30}?))(?:/| - )(?P<file>.+)$"
    )
    how_to_upload_grades = "Grades > Enter Grades > Import (it may publish them at once)"
    how_to_upload_feedback = "the assignment's Add Feedback Files"

    def recognises(self, header: Spreadsheet) -> bool:
        return bool(header.among("OrgDefinedId", END_OF_LINE))

    def receipts(
        self, attempts: list[re.Match[str]], roster: Spreadsheet | None, policy: Deadlines
    ) -> Iterator[Receipt]:
        for match in attempts:
            receipt = Receipt(self.name, match["attempt"], match["user"], name=match["who"])
            receipt.return_prefix = f"{match['attempt']}/"
            time, has_clock = CLOCK.subn(r" \1:\2 \3", match["time"])
            yield timed(receipt, time if has_clock else "", policy)

    def columns(self, roster: Spreadsheet) -> list[GradeColumn]:
        matches = filter(None, map(GRADE_COLUMN.fullmatch, roster.headers))
        return [GradeColumn(match[0], match[1], match[2] or "") for match in matches]

    def new_column(self, title: str, full_marks: float) -> GradeColumn:
        return GradeColumn(f"{title} Points Grade", title)

    def upload(
        self, roster: Spreadsheet, column: GradeColumn, grades: list[GradeRow]
    ) -> list[list[str]]:
        header, *rows = grade_rows(roster.among("OrgDefinedId", "Username"), column, grades)
        return [[*header, END_OF_LINE], *([*row, "#"] for row in rows)]
