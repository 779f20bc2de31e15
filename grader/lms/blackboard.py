"""Blackboard: a flat zip of every attempt, named by user and time, and a Grade Center download."""

import html
import re
from collections.abc import Iterator
from itertools import takewhile

from grader.course.deadlines import Deadlines
from grader.course.receipt import Receipt
from grader.lms.base import DECIMAL, GradeColumn, GradeRow, Lms, grade_rows, timed
from grader.lms.spreadsheet import Spreadsheet

GRADE_COLUMN = re.compile(
    rf"(.*?)\s*(?:\[Total Pts: (?:up to )?({DECIMAL})?[^\]]*\])?\s*\|\d+", re.I
)
FEEDBACK_COLUMNS = ["Grading Notes", "Notes Format", "Feedback to Learner", "Feedback Format"]


class Blackboard(Lms):
    name = "blackboard"
    id_headers = ("Username", "Student ID", "Email")
    download = re.compile(
        r"(?:^|/)(?P<attempt>(?P<owner>[^/]+?)_attempt_(?P<day>\d{4}-\d\d-\d\d)"
        r"-(?P<clock>\d\d-\d\d-\d\d))"
        r"(?:_(?P<file>.+)|\.txt)$"
    )
    how_to_upload_grades = (
        "Gradebook > Upload Gradebook (Ultra), or Grade Center > Work Offline > Upload (Original)"
    )
    how_to_upload_feedback = "each attempt by hand, as Blackboard takes no zip of feedback"

    def recognises(self, header: Spreadsheet) -> bool:
        its_own = header.among("Last Access", "Availability") or self.columns(header)
        return bool(header.among("Username") and its_own)

    def receipts(
        self, attempts: list[re.Match[str]], roster: Spreadsheet | None, policy: Deadlines
    ) -> Iterator[Receipt]:
        # Titles and user names can both hold underscores. The title is within what all share.
        words = [match["owner"].split("_") for match in attempts]
        shared = takewhile(lambda place: len(set(place)) == 1, zip(*(each[:-1] for each in words)))
        title_words = [place[0] for place in shared]
        title = "_".join(title_words)
        for match, owner in zip(attempts, words):
            ids = ["_".join(owner[cut:]) for cut in range(max(1, len(title_words)), 0, -1)]
            receipt = Receipt(self.name, match["attempt"], ids=ids, title=title)
            receipt.return_prefix = f"{match['owner']}_"
            yield timed(receipt, f"{match['day']} {match['clock'].replace('-', ':')}", policy)

    def columns(self, roster: Spreadsheet) -> list[GradeColumn]:
        matches = filter(None, map(GRADE_COLUMN.fullmatch, roster.headers))
        return [GradeColumn(match[0], match[1], match[2] or "") for match in matches]

    def upload(
        self, roster: Spreadsheet, column: GradeColumn, grades: list[GradeRow]
    ) -> list[list[str]]:
        kept = roster.among("Last Name", "First Name", "Username", "Student ID")
        feedback = (
            ["", "HTML", f"<p>{html.escape(grade.comment)}</p>", "HTML"] for grade in grades
        )
        rows = zip(grade_rows(kept, column, grades), [FEEDBACK_COLUMNS, *feedback], strict=True)
        return [row + more for row, more in rows]
