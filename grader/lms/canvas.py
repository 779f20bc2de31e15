"""Canvas: a flat zip whose names carry the user's number, and a gradebook with every assignment."""

import re
from collections.abc import Iterator

from grader.course.deadlines import Deadlines
from grader.course.receipt import Receipt
from grader.lms.base import GradeColumn, GradeRow, Lms, grade_rows
from grader.lms.spreadsheet import Row, Spreadsheet, figure
from grader.wording import squashed

IDENTITY = (
    "Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Integration ID",
    "Root Account", "Section",
)  # fmt: skip
POINTS_POSSIBLE = "Points Possible"
ASSIGNMENT = re.compile(r"(.*?) ?[(（]\d+[)）]")


class Canvas(Lms):
    name = "canvas"
    id_headers = ("SIS Login ID", "SIS User ID", "ID", "Email")
    download = re.compile(
        r"(?:^|/)(?P<attempt>(?P<anonymous>(?:LATE_)?anon_[a-z0-9]{5})"
        r"|[^/]*?_(?P<late>LATE_)?(?P<user>[1-9]\d*))"
        r"_(?:(?P<attachment>[1-9]\d{0,17})_|(?=(?:text|link)\.html$))(?P<file>[^/]+)$",
        re.I,
    )
    exemption = "EX"
    how_to_upload_grades = "Grades > Import"
    how_to_upload_feedback = "the assignment's Re-Upload Submissions"

    def recognises(self, header: Spreadsheet) -> bool:
        return len(header.among("ID", "Section")) == 2 and bool(header.among("Student", "LastName"))

    def is_student(self, row: Row) -> bool:
        name = row["Student"] or f"{row['LastName']}, {row['FirstName']}"
        is_heading = not row["ID"] and squashed(name) in ("", squashed(POINTS_POSSIBLE))
        return not is_heading and (name != "Student, Test" or bool(row["SIS User ID"]))

    def lms_id(self, row: Row) -> str:
        return row["ID"]

    def receipts(
        self, attempts: list[re.Match[str]], roster: Spreadsheet | None, policy: Deadlines
    ) -> Iterator[Receipt]:
        for match in attempts:
            late = match["late"] or match["attempt"].startswith("LATE_")
            prefix = f"{match['attempt']}_{match['attachment']}_"
            yield Receipt(
                self.name,
                match["attempt"],
                lms_id=match["user"] or "",
                order=int(match["attachment"] or 0),
                doubt="Canvas marks it late but gives no time" if late else "",
                return_prefix=prefix if match["attachment"] else "",
                upload_name=match["file"],
            )

    def columns(self, roster: Spreadsheet) -> list[GradeColumn]:
        points = [
            row
            for row in roster.rows
            if squashed(row.first("Student", "LastName")) == squashed(POINTS_POSSIBLE)
        ]
        return [
            GradeColumn(header, match[1], points[0][header] if points else "")
            for header in roster.headers
            if (match := ASSIGNMENT.fullmatch(header))
        ]

    def new_column(self, title: str, full_marks: float) -> GradeColumn:
        return GradeColumn(title, title, figure(full_marks))

    def upload(
        self, roster: Spreadsheet, column: GradeColumn, grades: list[GradeRow]
    ) -> list[list[str]]:
        kept = roster.among(*IDENTITY)
        rows = grade_rows(kept, column, grades)
        # Canvas takes a value in this row as the maximum, so only a new assignment gets one.
        if column.header not in roster.headers:
            rows.insert(1, [f"    {POINTS_POSSIBLE}", *[""] * (len(kept) - 1), column.maximum])
        return rows
