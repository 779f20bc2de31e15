"""Enrolling the students of a roster: all of them or, if a row is in doubt, none."""

import re
from collections.abc import Iterator
from pathlib import Path

from sqlalchemy import Connection

from grader.course.course import Course
from grader.course.layout import AUTOGRADED, SUBMITTED
from grader.errors import WorkbookError
from grader.gradebook.people import ID_RULE, People, id_key, is_safe_id, name_key, save_aliases
from grader.gradebook.tables import ALIASES, STUDENTS, TYPED, upsert
from grader.lms.base import Lms
from grader.lms.moodle import MOODLE
from grader.lms.plain import Person, Roster
from grader.lms.rosters import keep_roster, read_roster
from grader.wording import counted, some_of, squashed

DETAILS = ["first_name", "last_name", "email"]
AS_A_NUMBER = re.compile(r"\d[.,]\d+E\+\d+|\d+\.0+", re.I)
AS_TEXT = "Download the file again, or format that column as text."


def enrol(
    course: Course, database: Connection, path: Path, id_column: str | None, renamed: bool
) -> Iterator[str]:
    """With `renamed`, an id that now has another name is still the same person's."""
    kind, table = read_roster(path, id_column)
    if kind is MOODLE and table.rows and not table.among(*kind.id_headers, id_column or "id"):
        keep_roster(course, MOODLE, path)
        yield (
            f"Moodle worksheet: {counted(len(table.rows), 'participant')}, with no ids. Nobody is "
            "enrolled; `workbook collect` finds each by name, or by the id in their notebook."
        )
        return
    everyone = kind.people(table, id_column)
    notes = [person for person in everyone if _is_note(person)]
    if not (listed := [person for person in everyone if not _is_note(person)]):
        raise WorkbookError(f"{path.name} has a header, but no row with an id. Check the file.")
    lines = enrol_people(course, database, kind, listed, renamed)
    if isinstance(kind, Lms):
        keep_roster(course, kind, path)
    database.commit()
    yield from lines
    yield from (f"  Passed over as a note: {note.row.where}." for note in notes)


def enrol_people(
    course: Course, database: Connection, kind: Roster, listed: list[Person], renamed: bool
) -> list[str]:
    """The caller commits."""
    people = People(course, database)
    students = _identify(_distinct(listed), kind, people)
    rows, aliases, remarks = [], [], []
    for student, person in students.items():
        before = people.enrolled.get(student)
        if before and not renamed and _is_someone_else(person, student, kind, people):
            if any(any((course.root / s / student).glob("*/")) for s in (SUBMITTED, AUTOGRADED)):
                raise WorkbookError(
                    f"{person.row.where} would give the marks of {student} "
                    f"({people.name(student) or before.email or 'no name'}) to "
                    f"{person.name or person.email or person.ids[0]}. If that is another person, "
                    "give them an id of their own; if it is the same one, add --renamed."
                )
            database.execute(ALIASES.delete().filter_by(student=student))
            before = None
        if (other := people.spelling(person.ids[0]) or student) != student:
            theirs = people.accounts(TYPED, other)
            passed_on = [each for each in theirs if id_key(each) == id_key(person.ids[0])]
            forget = ALIASES.delete().filter_by(kind=TYPED, student=other)
            database.execute(forget.where(ALIASES.c.value.in_(passed_on)))
            remarks.append(
                f"{person.name} now has the login {person.ids[0]}. Their id here is still "
                f"{student}, so their work and marks stay theirs."
            )
        details = {key: getattr(person, key) or getattr(before, key, None) for key in DETAILS}
        rows.append({"id": student, **details})
        aliases += [(TYPED, each, student) for each in person.ids]
        aliases.append((kind.name, person.lms_id, student))
    database.execute(upsert(STUDENTS, ["id"], DETAILS), rows)
    # An account is one student's, and the LMS knows best whose.
    accounts = [person.lms_id for person in students.values()]
    database.execute(
        ALIASES.delete().filter_by(kind=kind.name).where(ALIASES.c.value.in_(accounts))
    )
    save_aliases(database, aliases)

    new = len(students.keys() - people.enrolled.keys())
    lines = [f"{kind.name.capitalize()} roster: {counted(len(students), 'student')}, {new} new."]
    lines.append(f"  Their ids: {some_of(list(students))}.")
    if absent := sorted(people.enrolled.keys() - students.keys()):
        lines.append(f"  Not in this roster, and still enrolled: {some_of(absent)}.")
    return lines + [f"  {remark}" for remark in remarks]


def enrolled_as(person: Person, kind: Roster, people: People) -> set[str]:
    """The students whom a row may be: by the LMS's lasting number, its own id, or one it shares."""
    if found := _by_account(person, kind, people):
        return found
    if person.ids and (student := people.spelling(person.ids[0])):
        return {student}
    # A short number of the LMS's own can equal somebody else's student number.
    ids = [each for each in person.ids if each != person.lms_id]
    by_id = filter(None, map(people.spelling, ids))
    return set(by_id).union(*(people.having(TYPED, each) for each in ids))


def _by_account(person: Person, kind: Roster, people: People) -> set[str]:
    # Moodle's numbers change with the assignment, and may have been linked by a typed id.
    is_lasting = isinstance(kind, Lms) and not kind.roster_per_assignment
    return people.having(kind.name, person.lms_id) if is_lasting or not person.ids else set()


def _is_someone_else(person: Person, student: str, kind: Roster, people: People) -> bool:
    """Whether a row has a student's id and little else of theirs."""
    if student in _by_account(person, kind, people):
        return False
    known = set(map(id_key, people.aliases(student)))
    # An address that is made from the login says no more than the login does.
    if len({key.partition("@")[0] for key in map(id_key, person.ids) if key in known}) > 1:
        return False
    was, now = (set(name_key(each).split()) for each in (people.name(student), person.name))
    if not (was <= now or now <= was):
        return True
    others = [each for each in person.ids[1:] if each != person.lms_id]
    if any(people.having(TYPED, each) - {student} for each in others if id_key(each) not in known):
        return True
    email = people.enrolled[student].email
    return not (was and now) and bool(email and person.email) and id_key(person.email) not in known


def _is_note(person: Person) -> bool:
    """A row such as "Total" or "Printed on Monday", or one that names nobody."""
    filled = list(filter(None, person.row.cells.values()))
    # Unlike a remark, an id such as "mary ann" is short and has no capital or colon.
    is_id = re.fullmatch(r"\S+|[^\sA-Z:]+ [^\sA-Z:]+", filled[0]) if len(filled) == 1 else True
    is_remark = not is_id and not person.name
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
        first = found.setdefault(id_key(its_id), person)
        if (name_key(first.name), first.lms_id) != (name_key(person.name), person.lms_id):
            raise WorkbookError(
                f"{first.row.where} and {where} give the id {its_id} to two people. Fix one."
            )
    return found


def _identify(listed: dict[str, Person], kind: Roster, people: People) -> dict[str, Person]:
    padded = {each.lstrip("0"): each for each in people.enrolled if re.fullmatch(r"0\d+", each)}
    students: dict[str, Person] = {}
    for key, person in listed.items():
        if not (found := _by_account(person, kind, people)):
            # Somebody who has a row of their own is not this row too, whatever the two share.
            found = enrolled_as(person, kind, people)
            found = {each for each in found if id_key(each) == key or id_key(each) not in listed}
        if len(found) > 1 or found & students.keys():
            raise WorkbookError(
                f"{person.row.where} shares an id or email address with "
                f"{' and '.join(sorted(found))}, and so does another student. Fix the row."
            )
        if key in padded and padded[key] not in listed and not found:
            raise WorkbookError(
                f"{person.row.where}: {key} looks like {padded[key]} without its zeros. {AS_TEXT}"
            )
        students[found.pop() if found else people.admit(person.ids[0])] = person
    return students
