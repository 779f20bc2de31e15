"""What Moodle's worksheets say of a unit's work: groups, drafts and each student's deadline."""

import re
from collections.abc import Iterator
from copy import copy
from datetime import datetime

from sqlalchemy import Connection

from grader.course.course import Course
from grader.course.deadlines import Deadlines
from grader.course.layout import SUBMITTED
from grader.course.receipt import Receipt
from grader.gradebook.canvas import linked_assignment
from grader.gradebook.database import schedule_of
from grader.gradebook.groups import Group, set_lms_groups
from grader.gradebook.people import People
from grader.lms.moodle import MOODLE
from grader.lms.rosters import kept_rosters, receipts_from, roster_for
from grader.lms.spreadsheet import Row, Spreadsheet


def moodle_receipts(
    course: Course, unit: str, matches: list[re.Match[str]], people: People, due: datetime | None
) -> Iterator[list[Receipt]]:
    """For each attempt, a receipt for its student, or one for each member of its group."""
    policy, by_number = Deadlines.of(course), {match["participant"]: match for match in matches}
    participants = {
        number
        for sheet in kept_rosters(course, MOODLE)
        for row in sheet.rows
        if (number := MOODLE.lms_id(row)) in by_number and MOODLE.is_theirs(row, by_number[number])
    }
    teams = None if participants else _group_worksheet(course, unit, matches, due)
    numbers = participants or set(filter(None, by_number))
    roster = teams or (roster_for(course, MOODLE, numbers) if numbers else None)
    for match, receipt in zip(matches, MOODLE.receipts(matches, roster, policy), strict=True):
        members = MOODLE.members(teams, match["name"]) if teams else []
        yield [_for_member(receipt, row, members, people, policy) for row in members] or [receipt]


def _for_member(
    group: Receipt, row: Row, members: list[Row], people: People, policy: Deadlines
) -> Receipt:
    receipt = copy(group)
    MOODLE.describe(receipt, row, policy)
    others = (people.having(MOODLE.name, MOODLE.lms_id(e)) for e in members if e is not row)
    receipt.name, receipt.partners = row["Full name"], sorted(set().union(*others))
    # Moodle gives a group's feedback file to every member, so it goes back once.
    receipt.return_prefix = group.return_prefix if row is members[0] else ""
    return receipt


def _group_worksheet(
    course: Course, unit: str, matches: list[re.Match[str]], due: datetime | None
) -> Spreadsheet | None:
    """A group's number is in no worksheet, and one group may hand in many assignments."""
    policy = Deadlines.of(course)
    if known := _participants(course, unit):
        return roster_for(course, MOODLE, known)
    taken = set().union(*(_participants(course, each) for each in course.units()))
    free = [
        sheet
        for sheet in kept_rosters(course, MOODLE)
        if any(MOODLE.members(sheet, match["name"]) for match in matches)
        and taken.isdisjoint(map(MOODLE.lms_id, sheet.rows))
    ]

    def distance(sheet: Spreadsheet) -> float:
        times = sorted(filter(None, (MOODLE.handed_in(row, policy) for row in sheet.rows)))
        return (
            abs((times[len(times) // 2] - due).total_seconds()) if times and due else float("inf")
        )

    if not free:
        return None
    return roster_for(course, MOODLE, set(map(MOODLE.lms_id, min(free, key=distance).rows)))


def _participants(course: Course, unit: str) -> set[str]:
    return {receipt.lms_id for receipt in receipts_from(course, MOODLE, unit).values()} - {""}


def apply_worksheet(course: Course, database: Connection, unit: str) -> Iterator[str]:
    """Take the latest worksheet's deadlines and groups, and flag doubtful work. It commits."""
    schedule, people = schedule_of(database, unit), People(course, database)
    participants = _participants(course, unit)
    roster = roster_for(course, MOODLE, participants) if participants else None
    rows = {MOODLE.lms_id(row): row for row in roster.rows} if roster else {}
    deadlines = {
        student: deadline
        for number, row in rows.items()
        if (deadline := MOODLE.deadline(row, schedule.policy))
        for student in people.having(MOODLE.name, number)
    }
    if roster or not linked_assignment(database, unit):
        schedule.set_lms_deadlines(deadlines)
    receipts = receipts_from(course, MOODLE, unit)
    # A copy that was filed by hand has no participant's number.
    teams = {
        tuple(sorted({s, *r.partners})) for s, r in receipts.items() if r.lms_id and r.partners
    }
    set_lms_groups(database, unit, MOODLE.name, map(Group, sorted(teams)))
    database.commit()
    for student, receipt in receipts.items():
        if not (row := rows.get(receipt.lms_id)):
            continue
        reasons = MOODLE.objections(row, receipt, schedule.policy)
        if others := people.having(MOODLE.name, receipt.lms_id) - {student}:
            reasons.append(f"Moodle's worksheet says that this work is {min(others)}'s")
        if reasons != receipt.findings.get(MOODLE.name, []):
            receipt.set_flags(MOODLE.name, reasons)
            receipt.save(course.folder(SUBMITTED, student, unit))
            yield from (f"{student}'s {unit} needs a person: {each}." for each in reasons)
