"""Who works with whom."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import Connection, select
from sqlalchemy.dialects.sqlite import insert

from grader.course.files import digest
from grader.gradebook.tables import BY_HAND, GROUPS, upsert
from grader.wording import squashed

WHOLE_COURSE = ""
# The source of a unit's rows that only keep what the course's groups once were.
KEPT = "kept"


@dataclass(frozen=True)
class Group:
    """A group of one is a student who works alone."""

    members: tuple[str, ...]
    name: str = ""


class Groups:
    """A unit's own groups outrank the course's, and yours outrank an LMS's."""

    def __init__(self, database: Connection, unit: str) -> None:
        rows = database.execute(select(GROUPS).where(GROUPS.c.unit.in_([unit, WHOLE_COURSE])))
        ranked = sorted(rows, key=lambda row: (row.unit, row.source == BY_HAND, row.source != KEPT))
        self._rows = {row.student: row for row in ranked}
        self._members: dict[str, list[str]] = defaultdict(list)
        for student, row in sorted(self._rows.items()):
            self._members[row.key].append(student)

    def members(self, student: str) -> list[str]:
        """With the student."""
        row = self._rows.get(student)
        return self._members[row.key] if row and row.key else [student]

    def partners(self, student: str) -> list[str]:
        return [each for each in self.members(student) if each != student]

    def all(self) -> list[Group]:
        shared = (each for key, each in self._members.items() if key and len(each) > 1)
        return [Group(tuple(each), self._rows[each[0]].name) for each in shared]

    def named(self, names: Iterable[str]) -> list[Group]:
        wanted = set(map(squashed, names)) - {""}
        return [group for group in self.all() if squashed(group.name) in wanted]

    def keep_for(self, database: Connection, unit: str, students: Iterable[str]) -> None:
        """Make the course's groups this unit's own, so that a change to them leaves it alone."""
        for student in students:
            row = self._rows.get(student)
            if not row or row.unit == WHOLE_COURSE:
                kept = {"key": row.key, "name": row.name} if row else {"key": "", "name": ""}
                kept |= {"unit": unit, "student": student, "source": KEPT}
                database.execute(insert(GROUPS).on_conflict_do_nothing(), kept)


def save_groups(
    database: Connection, unit: str, groups: Iterable[Group], source: str = BY_HAND
) -> None:
    """Each member leaves the group that they were in. The caller commits."""
    rows = []
    for group in groups:
        key = digest(sorted(group.members)) if len(group.members) > 1 else ""
        shared = {"unit": unit, "source": source, "key": key, "name": group.name}
        rows += [shared | {"student": student} for student in group.members]
    if rows:
        database.execute(upsert(GROUPS, ["unit", "student", "source"], ["key", "name"]), rows)


def set_lms_groups(database: Connection, unit: str, lms: str, groups: Iterable[Group]) -> None:
    database.execute(GROUPS.delete().filter_by(unit=unit, source=lms))
    save_groups(database, unit, groups, lms)
