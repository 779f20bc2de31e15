"""Who is in the class, and every id and name by which each can be found."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from copy import copy

from sqlalchemy import Connection, Select, Table, func, select
from sqlalchemy.dialects.sqlite import insert

from grader.course.course import Course
from grader.course.layout import SUBMITTED
from grader.errors import WorkbookError
from grader.gradebook.tables import ALIASES, STUDENTS, TYPED
from grader.wording import squashed
from lessonkit.personal import normal_id

# An id becomes a folder, a glob, a spreadsheet cell and a string in Formgrader's scripts.
SAFE_ID = re.compile(r"\w([\w .@+'-]*\w)?")
MAX_ID_LENGTH = 100
ID_RULE = (
    f"an id is at most {MAX_ID_LENGTH} letters and digits, "
    "with only spaces or . @ + ' \\ - _ between them"
)
NAME, MAILBOX = "name", "mailbox"


def folder_id(text: str) -> str:
    """An id as it is stored. Windows, browsers and scripts each give a backslash a meaning."""
    return re.sub(r"(?<=\w)\\(?=\w)", "_", unicodedata.normalize("NFC", text))


def id_key(text: str) -> str:
    """The same for every spelling of one id."""
    return normal_id(folder_id(text))


def is_safe_id(text: str) -> bool:
    text = folder_id(text)
    letters = "".join(each for each in text if not unicodedata.category(each).startswith("M"))
    return len(text.encode(errors="replace")) <= MAX_ID_LENGTH and bool(SAFE_ID.fullmatch(letters))


def name_key(name: str) -> str:
    """A name, whichever of its words comes first."""
    return " ".join(sorted(filter(None, map(squashed, re.split(r"[\s,_]+", name)))))


def save_aliases(database: Connection, aliases: Iterable[tuple[str, str, str]]) -> None:
    """Each is a kind, a value and a student."""
    if rows := [dict(zip(("kind", "value", "student"), alias)) for alias in aliases if alias[1]]:
        database.execute(insert(ALIASES).on_conflict_do_nothing(), rows)


def _all_of(table: Table) -> Select:
    """A query for a whole table as one text."""
    return select(func.json_group_array(func.json_array(*table.c)))


class People:
    def __init__(self, course: Course, database: Connection) -> None:
        self.enrolled = {row.id: row for row in database.execute(select(STUDENTS))}
        folders = sorted(path.name for path in (course.root / SUBMITTED).glob("*/"))
        self._spelling = {id_key(student): student for student in [*folders, *self.enrolled]}
        self._index: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._values: dict[tuple[str, str], set[str]] = defaultdict(set)
        for kind, value, student in database.execute(select(ALIASES)):
            if student in self.enrolled:
                self._index[kind, normal_id(value)].add(student)
                self._values[kind, student].add(value)
        # Only a roster gives these. Filing work by hand links an account, which is another kind.
        self.has_roster = any(kind == TYPED for kind, _ in self._values)
        for student, row in self.enrolled.items():
            self._index[NAME, name_key(self.name(student))].add(student)
            self._index[TYPED, normal_id(row.email)].add(student)
            self._index[MAILBOX, normal_id(row.email).partition("@")[0]].add(student)

    @classmethod
    def of(cls, course: Course, database: Connection) -> "People":
        """For a process that asks again and again. Indexing a class is slow; comparing is not."""
        rows = [database.scalar(_all_of(table)) for table in (STUDENTS, ALIASES)]
        top = course.root / SUBMITTED
        folders = set(os.listdir(top) if top.is_dir() else ())  # noqa: PTH208
        before, people = course.cache.get(cls, (None, None))
        if not people or before != (rows, folders - people.enrolled.keys()):
            people = cls(course, database)
            course.cache[cls] = (rows, folders - people.enrolled.keys()), people
        # `admit` adds spellings.
        people = copy(people)
        people._spelling = dict(people._spelling)
        return people

    def aliases(self, student: str) -> frozenset[str]:
        """Every id that the student may rightly type."""
        row = self.enrolled.get(student)
        known = [row.lms_user_id, row.email, (row.email or "").partition("@")[0]] if row else []
        return frozenset(filter(None, [student, *known, *self._values[TYPED, student]]))

    def accounts(self, kind: str, student: str) -> set[str]:
        """The student's numbers in an LMS."""
        return set(self._values[kind, student])

    def roster_id(self, student: str) -> str:
        """The id as the roster has it, where that could not name a folder."""
        typed = self._values[TYPED, student] - {student}
        return min((each for each in typed if folder_id(each) == student), default=student)

    def name(self, student: str) -> str:
        row = self.enrolled.get(student)
        return " ".join(filter(None, [row.first_name, row.last_name])) if row else ""

    def details(self, student: str) -> list[str | None]:
        """Last name, first name and email address."""
        row = self.enrolled.get(student)
        return [row.last_name, row.first_name, row.email] if row else [None] * 3

    def spelling(self, student_id: str) -> str | None:
        return self._spelling.get(id_key(student_id))

    def admit(self, student_id: str) -> str:
        """The spelling that an id has from now on."""
        return self._spelling.setdefault(id_key(student_id), folder_id(student_id))

    def having(self, kind: str, value: str) -> set[str]:
        return set(self._index.get((kind, normal_id(value)), ())) if value else set()

    def called(self, name: str) -> set[str]:
        return self.having(NAME, name_key(name))

    def enrolled_with(self, any_id: str) -> set[str]:
        student, others = self.spelling(any_id), self.having(TYPED, any_id)
        if not student or student not in self.enrolled:
            return others or self.having(MAILBOX, any_id)
        # A roster may have passed this id on, so that it is now another student's login.
        is_passed_on = self._values[TYPED, student] and student not in others
        return {student} | others if is_passed_on else {student}

    def known_as(self, any_id: str) -> set[str]:
        return self.enrolled_with(any_id) or set(filter(None, [self.spelling(any_id)]))

    def one(self, any_id: str) -> str:
        """The student whom an instructor means."""
        found = {student} if (student := self.spelling(any_id)) else self.known_as(any_id)
        if len(found) > 1:
            raise WorkbookError(f"{any_id} could be {' or '.join(sorted(found))}; name one.")
        if not found:
            raise WorkbookError(
                f"No student has the id {any_id}. Check it, or enrol them with `workbook roster`."
            )
        return found.pop()
