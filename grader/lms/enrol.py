"""Enrolling the students of a roster: all of them or, if a row is in doubt, none."""

import re
from collections.abc import Iterator
from pathlib import Path

from sqlalchemy import Connection

from grader.course.course import Course
from grader.errors import WorkbookError
from grader.gradebook.people import ID_RULE, People, is_safe_id, name_key, save_aliases
from grader.gradebook.tables import STUDENTS, TYPED, upsert
from grader.lms.base import Lms
from grader.lms.plain import Person, Roster
from grader.lms.rosters import keep_roster, read_roster
from grader.wording import counted, some_of, squashed
from lessonkit.personal import normal_id

DETAILS = ["first_name", "last_name", "email"]
AS_A_NUMBER = re.compile(r"\d[.,]\d+E\+\d+|\d+\.0+", re.I)
AS_TEXT = "Download the file again, or format that column as text."


def enrol(course: Course, database: Connection, path: Path, id_column: str | None) -> Iterator[str]:
    kind, table = read_roster(path, id_column)
    listed = kind.people(table, id_column)
    notes = [person for person in listed if _is_note(person, len(table.headers))]
    listed = [person for person in listed if not _is_note(person, len(table.headers))]
    if not listed:
        raise WorkbookError(f"{path.name} has a header, but no row with an id. Check the file.")
    people = People(course, database)
    students = _identify(_distinct(listed), kind, people)
    rows, aliases = [], []
    for student, person in students.items():
        before = people.enrolled.get(student)
        details = {key: getattr(person, key) or getattr(before, key, None) for key in DETAILS}
        rows.append({"id": student, **details})
        aliases += [(TYPED, each, student) for each in person.ids]
        aliases.append((kind.name, person.lms_id, student))
    database.execute(upsert(STUDENTS, ["id"], DETAILS), rows)
    save_aliases(database, aliases)
    if isinstance(kind, Lms):
        keep_roster(course, kind, path)
    database.commit()

    new = len(students.keys() - people.enrolled.keys())
    yield f"{kind.name.capitalize()} roster: {counted(len(students), 'student')}, {new} new."
    yield f"  Their ids: {some_of(list(students))}."
    if absent := sorted(people.enrolled.keys() - students.keys()):
        yield f"  Not in this file, and still enrolled: {some_of(absent)}."
    for note in notes:
        yield f"  Passed over as a note: {note.row.where}."


def enrolled_as(person: Person, kind: Roster, people: People) -> set[str]:
    """The students whom a row may be. Its own id is surer than an id that it merely shares."""
    if person.ids and (student := people.spelling(person.ids[0])):
        return {student}
    # Moodle's numbers change with the assignment, so they cannot tell who a row is.
    lasting = isinstance(kind, Lms) and not kind.roster_per_assignment
    if (lasting or not person.ids) and (found := people.having(kind.name, person.lms_id)):
        return found
    # A short number of the LMS's own can equal somebody else's student number.
    ids = [each for each in person.ids if each != person.lms_id]
    by_id = filter(None, map(people.spelling, ids))
    return set(by_id).union(*(people.having(TYPED, each) for each in ids))


def _is_note(person: Person, width: int) -> bool:
    """A row such as "Total" or "Printed on Monday", or one that names nobody."""
    filled = list(filter(None, person.row.cells.values()))
    is_remark = width > 1 and len(filled) == 1 and " " in filled[0] and not person.name
    names_nobody = all(squashed(each) in ("", "total") for each in [*person.ids[:1], person.name])
    return is_remark or names_nobody


def _distinct(listed: list[Person]) -> dict[str, Person]:
    found: dict[str, Person] = {}
    for person in listed:
        where = person.row.where
        if not person.ids:
            raise WorkbookError(f"{where} has no id. Give it one, or remove the row.")
        its_id = person.ids[0]
        for number in filter(AS_A_NUMBER.fullmatch, [its_id, person.lms_id]):
            raise WorkbookError(f"{where}: a spreadsheet made a number of id {number}. {AS_TEXT}")
        if not is_safe_id(its_id):
            raise WorkbookError(f"{where}: fix “{its_id[:60]}”, as {ID_RULE}.")
        first = found.setdefault(normal_id(its_id), person)
        if name_key(first.name) != name_key(person.name):
            raise WorkbookError(
                f"{first.row.where} and {where} give the id {its_id} to two people. Fix one."
            )
    return found


def _identify(listed: dict[str, Person], kind: Roster, people: People) -> dict[str, Person]:
    padded = {each.lstrip("0"): each for each in people.enrolled if re.fullmatch(r"0\d+", each)}
    students: dict[str, Person] = {}
    for key, person in listed.items():
        # Somebody who has a row of their own is not this row too, whatever the two share.
        found = {s for s in enrolled_as(person, kind, people) if normal_id(s) not in listed}
        found = set() if people.spelling(key) else found
        if len(found) > 1 or found & students.keys():
            raise WorkbookError(
                f"{person.row.where} shares an id or email address with "
                f"{' and '.join(sorted(found))}, and so does another student. Fix the row."
            )
        if key in padded and padded[key] not in listed and not (found or people.spelling(key)):
            raise WorkbookError(
                f"{person.row.where}: {key} looks like {padded[key]} without its zeros. {AS_TEXT}"
            )
        students[found.pop() if found else people.admit(person.ids[0])] = person
    return students
