"""What each LMS must tell us about its files."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from grader.course.deadlines import Deadlines
from grader.course.receipt import Receipt
from grader.course.times import read_time
from grader.errors import WorkbookError
from grader.lms.plain import Roster
from grader.lms.spreadsheet import Row, Spreadsheet, figure

DECIMAL = r"\d+(?:[.,]\d+)?"
EXEMPTIONS = ("ex", "exempt", "exempted", "excused")


@dataclass
class GradeColumn:
    header: str
    title: str
    # As the LMS wrote it, with its decimal mark. Empty where it gave none.
    maximum: str = ""

    def full_marks(self, ours: float) -> float:
        theirs = re.fullmatch(DECIMAL, self.maximum) and float(self.maximum.replace(",", "."))
        return theirs or ours

    def holds(self, row: Row, grade: str) -> bool:
        """Whether the row's cell is this grade, as far as an LMS keeps its decimals."""
        numbers = [re.fullmatch(DECIMAL, each) for each in (row[self.header], grade)]
        values = [float(each[0].replace(",", ".")) for each in numbers if each]
        return len(values) == 2 and abs(values[0] - values[1]) < 0.006

    def exemption(self, row: Row) -> str:
        """The row's cell, if that says that the student is excused."""
        return row[self.header] if row[self.header].casefold() in EXEMPTIONS else ""

    def spell(self, score: float) -> str:
        return figure(score).replace(".", "," if "," in self.maximum else ".")


@dataclass
class GradeRow:
    row: Row
    score: str
    comment: str


class Lms(Roster, ABC):
    # A path in its download. The groups `attempt` and `file` are the LMS's part and the student's.
    download: re.Pattern[str]
    # Whether its numbers for students, and so its roster, belong to a single assignment.
    roster_per_assignment = False
    # Whether it ignores a grade that is above the column's maximum.
    refuses_extra_credit = False
    # The grade that excuses a student on import, where one is known.
    exemption = ""
    how_to_upload_grades: str
    how_to_upload_feedback: str

    @abstractmethod
    def receipts(
        self, attempts: list[re.Match[str]], roster: Spreadsheet | None, policy: Deadlines
    ) -> Iterator[Receipt]:
        """One for each attempt, in order."""

    def current_roster(self, kept: Iterable[Spreadsheet], lms_ids: set[str]) -> Spreadsheet | None:
        """Of the rosters that were given, last first, the one for these students."""
        return next(iter(kept), None)

    def is_locked(self, row: Row) -> bool:
        return False

    @abstractmethod
    def columns(self, roster: Spreadsheet) -> list[GradeColumn]: ...

    def new_column(self, title: str, full_marks: float) -> GradeColumn | None:
        """A column that the LMS will offer to create, if it can."""
        return None

    @abstractmethod
    def upload(
        self, roster: Spreadsheet, column: GradeColumn, grades: list[GradeRow]
    ) -> list[list[str]]:
        """The rows of the file that it imports, with the header."""


def grade_rows(kept: list[str], column: GradeColumn, grades: list[GradeRow]) -> list[list[str]]:
    """These columns of the LMS's own roster, then the grade."""
    rows = ([*(grade.row[header] for header in kept), grade.score] for grade in grades)
    return [[*kept, column.header], *rows]


def timed(receipt: Receipt, text: str, policy: Deadlines) -> Receipt:
    """The receipt with the time that is in a file's name."""
    try:
        receipt.time = policy.utc(read_time(text))
    except WorkbookError:
        receipt.doubt = "the time in its file's name is not clear, so it may be late"
    return receipt
