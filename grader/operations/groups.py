"""Stating who works with whom."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace
from sqlalchemy import Connection

from grader.course.course import Course
from grader.errors import WorkbookError
from grader.gradebook.database import connect, editing
from grader.gradebook.exports import mark_stale_exports
from grader.gradebook.groups import WHOLE_COURSE, Group, Groups, save_groups
from grader.gradebook.pending import StoredResults
from grader.gradebook.people import People
from grader.gradebook.writer import save_result
from grader.lms.enrol import enrolled_as
from grader.lms.rosters import read_roster
from grader.wording import counted, some_of
from lessonkit.personal import normal_id

GROUP_HEADERS = ("group", "group name", "team", "team name")
# Moodle's name for those who are in none.
NO_GROUP = "default group"
# A larger one is more likely to be a lab section, all of whom would get one student's mark.
MAX_GROUP_SIZE = 12


def show_groups(course: Course, unit: str = WHOLE_COURSE) -> Iterator[str]:
    with connect(course) as database:
        groups = Groups(database, unit).all()
        yield f"{unit or 'The course'} has {counted(len(groups), 'group')}."
        for each in groups:
            yield f"  {each.name}{': ' * bool(each.name)}{', '.join(each.members)}"
        units = [] if unit else course.units()
        if others := [each for each in units if Groups(database, each).all() != groups]:
            yield f"Other groups apply to {some_of(others)}; see them with --unit."


def group(course: Course, unit: str, students: list[str], leave: bool = False) -> Iterator[str]:
    """With `leave`, each of them works alone."""
    with editing(course) as database:
        members = tuple(sorted(set(map(People(course, database).one, students))))
        if len(members) < 2 and not leave:
            raise WorkbookError("Name at least two students, or add --leave.")
        groups = [Group((each,)) for each in members] if leave else [Group(members)]
        yield from _regroup(course, database, unit, groups)


def groups_from(course: Course, unit: str, path: Path) -> Iterator[str]:
    """A student with no group in the file works alone. One who is not in it is left as they are."""
    kind, table = read_roster(path)
    if not table.among(*GROUP_HEADERS):
        raise WorkbookError(f"{path.name} has no column headed group or team. Add that header.")
    with editing(course) as database:
        people, names = People(course, database), dict[str, str]()
        for person in kind.people(table):
            found, name = enrolled_as(person, kind, people), person.row.first(*GROUP_HEADERS)
            if len(found) != 1:
                raise WorkbookError(
                    f"{person.row.where} fits {'several students' if found else 'no student'}. "
                    "Fix its id, or enrol the student with `workbook roster`."
                )
            if names.setdefault(student := found.pop(), name).casefold() != name.casefold():
                raise WorkbookError(f"{person.row.where} puts {student} in a second group. Fix it.")
        members = defaultdict(list)
        for student, name in sorted(names.items()):
            is_alone = name.casefold() in ("", NO_GROUP)
            members[name.casefold(), student if is_alone else ""].append(student)
        groups = [Group(tuple(each), names[each[0]]) for each in members.values()]
        yield from _regroup(course, database, unit, groups)


def _regroup(course: Course, database: Connection, unit: str, groups: list[Group]) -> list[str]:
    for each in (each for each in groups if len(each.members) > MAX_GROUP_SIZE):
        raise WorkbookError(
            f"A group has at most {MAX_GROUP_SIZE} members, but that of {each.members[0]} has "
            f"{len(each.members)}. Name only students who hand in one piece of work together."
        )
    collected = [name for name in ([unit] if unit else course.units()) if course.submitters(name)]
    before = {name: Groups(database, name) for name in collected}
    for name in [] if unit else collected:
        before[name].keep_for(database, name, (s for each in groups for s in each.members))
    save_groups(database, unit, groups)
    regrade = _follow_up(course, database, unit, before[unit]) if unit in before else []
    database.commit()
    shared = [", ".join(each.members) for each in groups if len(each.members) > 1]
    alone = [each.members[0] for each in groups if len(each.members) == 1]
    where = unit or "The course"
    lines = [f"{where}: one submission counts for {each}." for each in shared]
    lines += [f"{where}: working alone: {some_of(alone)}."] if alone else []
    if collected and not unit:
        lines.append(
            f"  Not changed, as work has been collected: {some_of(collected)}. "
            "To change one of these, run this again with --unit."
        )
    return [*lines, *regrade, *mark_stale_exports(course, database)]


def _follow_up(course: Course, database: Connection, unit: str, before: Groups) -> list[str]:
    """Grading checks a notebook's id against the group's, so a partner's id needs a regrade."""
    after, people = Groups(database, unit), People(course, database)
    results = [
        result
        for student, result in StoredResults(course, unit).by_student.items()
        if before.members(student) != after.members(student)
        and result.typed_id not in ("", *map(normal_id, people.aliases(student)))
    ]
    for result in results:
        save_result(database, replace(result, work=""))
    submitters = set(course.submitters(unit))
    left = [
        student
        for student in sorted(people.enrolled)
        if submitters.isdisjoint(after.members(student))
        and not submitters.isdisjoint(before.members(student))
    ]
    lines = [f"  Now missing, as the work is another's: {some_of(left)}."] if left else []
    return lines + [f"  Run `workbook grade {unit}` to check the ids again."] * bool(results)
