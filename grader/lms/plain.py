"""A plain roster, and what the LMSs' gradebooks have in common with it."""

import re
import unicodedata
from dataclasses import dataclass

from grader.lms.spreadsheet import Row, Spreadsheet

# Headers are compared without case, spaces or punctuation.
USER_NAMES = ("username", "login", "login id", "sis login id", "netid", "user id")
NUMBERS = (
    "student id", "student number", "student no", "id number", "sis user id", "org defined id",
    "sid",
)  # fmt: skip
EMAILS = ("email", "email address", "student email", "mail")
FIRST_NAMES = ("first name", "given name", "given names", "forename", "first")
LAST_NAMES = ("last name", "surname", "family name", "last")
FULL_NAMES = ("name", "full name", "student name", "student")
MAX_NAME_LENGTH = 128


@dataclass
class Person:
    row: Row
    # Every id that the student may know as theirs. The first names their folder.
    ids: list[str]
    first_name: str
    last_name: str
    email: str
    # The LMS's own number, which the names in its download carry.
    lms_id: str

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


class Roster:
    name = "plain"
    id_headers: tuple[str, ...] = ("id", *USER_NAMES, *NUMBERS, *EMAILS, "lms user id")

    def recognises(self, header: Spreadsheet) -> bool:
        return bool(header.among(*self.id_headers))

    def is_student(self, row: Row) -> bool:
        return True

    def lms_id(self, row: Row) -> str:
        return ""

    def people(self, table: Spreadsheet, id_column: str | None = None) -> list[Person]:
        headers = table.among(*filter(None, [id_column]), *self.id_headers)
        return [
            Person(
                row,
                # Brightspace puts # before an id, and a spreadsheet an apostrophe, to keep it text.
                list(filter(None, (value.lstrip("#'") for value in row.values(*headers)))),
                *_names(row),
                _inert(row.first(*EMAILS)),
                self.lms_id(row),
            )
            for row in filter(self.is_student, table.rows)
        ]


def _names(row: Row) -> tuple[str, str]:
    if row.values(*FIRST_NAMES, *LAST_NAMES):
        return _inert(row.first(*FIRST_NAMES)), _inert(row.first(*LAST_NAMES))
    whole = " ".join(row.first(*FULL_NAMES).split())
    if "," in whole:
        last, _, first = whole.partition(",")
    else:
        first, _, last = whole.rpartition(" ")
    return _inert(first), _inert(last)


def _inert(text: str) -> str:
    """Formgrader puts a name into its page as it stands, so a name can hold no tag."""
    text = re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", unicodedata.normalize("NFC", text))
    return text.replace("<", "‹").replace(">", "›").strip()[:MAX_NAME_LENGTH]
