"""Who is in the class, and every id and name by which each can be found."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import Connection, select
from sqlalchemy.dialects.sqlite import insert

from grader.course.course import Course
from grader.errors import WorkbookError
from grader.gradebook.tables import ALIASES, STUDENTS, TYPED
from grader.wording import squashed
from lessonkit.personal import normal_id

# An id becomes a folder, a glob, a spreadsheet cell and a string in Formgrader's scripts.
SAFE_ID = re.compile(r"\w([\w.@+'-]*\w)?")
MAX_ID_LENGTH = 100
ID_RULE = (
    f"an id is at most {MAX_ID_LENGTH} letters and digits, with only . @ + ' - or _ between them"
)
NAME, MAILBOX = "name", "mailbox"


def is_safe_id(text: str) -> bool:
    letters = "".join(each for each in text if not unicodedata.category(each).startswith("M"))
    return len(text.encode(errors="replace")) <= MAX_ID_LENGTH and bool(SAFE_ID.fullmatch(letters))


def name_key(name: str) -> str:
    """A name, whichever of its words comes first."""
    return " ".join(sorted(filter(None, map(squashed, re.split(r"[\s,_]+", name)))))


def save_aliases(database: Connection, aliases: Iterable[tuple[str, str, str]]) -> None:
    """Each is a kind, a value and a student."""
    if rows := [dict(zip(("kind", "value", "student"), alias)) for alias in aliases if alias[1]]:
        database.execute(insert(ALIASES).on_conflict_do_nothing(), rows)


class People:
    def __init__(self, course: Course, database: Connection) -> None:
        self.enrolled = {row.id: row for row in database.execute(select(STUDENTS))}
        folders = sorted(path.name for path in course.root.glob("submitted/*/"))
        self._spelling = {normal_id(student): student for student in [*folders, *self.enrolled]}
        self._index: dict[tuple[str, str], set[str]] = defaultdict(set)
        aliases = database.execute(select(ALIASES)).all()
        self.has_roster = bool(aliases)
        for kind, value, student in aliases:
            if student in self.enrolled:
                self._index[kind, normal_id(value)].add(student)
        for student, row in self.enrolled.items():
            self._index[NAME, name_key(self.name(student))].add(student)
            self._index[TYPED, normal_id(row.email)].add(student)
            self._index[MAILBOX, normal_id(row.email).partition("@")[0]].add(student)

    def name(self, student: str) -> str:
        row = self.enrolled.get(student)
        return " ".join(filter(None, [row.first_name, row.last_name])) if row else ""

    def details(self, student: str) -> list[str | None]:
        """Last name, first name and email address."""
        row = self.enrolled.get(student)
        return [row.last_name, row.first_name, row.email] if row else [None] * 3

    def spelling(self, student_id: str) -> str | None:
        return self._spelling.get(normal_id(student_id))

    def admit(self, student_id: str) -> str:
        """The spelling that an id has from now on."""
        return self._spelling.setdefault(
            normal_id(student_id), unicodedata.normalize("NFC", student_id)
        )

    def having(self, kind: str, value: str) -> set[str]:
        return set(self._index.get((kind, normal_id(value)), ())) if value else set()

    def called(self, name: str) -> set[str]:
        return self.having(NAME, name_key(name))

    def known_as(self, any_id: str) -> set[str]:
        if student := self.spelling(any_id):
            return {student}
        return self.having(TYPED, any_id) or self.having(MAILBOX, any_id)

    def one(self, any_id: str) -> str:
        """The student whom an instructor means."""
        found = self.known_as(any_id)
        if len(found) > 1:
            raise WorkbookError(f"{any_id} could be {' or '.join(sorted(found))}; name one.")
        if not found:
            raise WorkbookError(
                f"No student has the id {any_id}. Check it, or enrol them with `workbook roster`."
            )
        return found.pop()
