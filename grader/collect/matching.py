"""Whose an attempt is. A doubt is reported, never settled by a guess."""

from collections import defaultdict
from dataclasses import dataclass

from grader.collect.attempt import EXCHANGE, FOLDER
from grader.course.receipt import Receipt
from grader.gradebook.people import People, is_safe_id, name_key
from grader.lms.blackboard import Blackboard
from grader.lms.moodle import MOODLE

# These routes give a student's own id, so they need no roster. In Moodle, anonymous work has one.
ROUTES_WITH_IDS = (EXCHANGE, FOLDER, Blackboard.name, MOODLE.name)


@dataclass(frozen=True)
class Owner:
    student: str = ""
    why_nobody: str = ""


def owners(receipts: list[Receipt], people: People) -> list[Owner]:
    found = [_candidates(receipt, people) for receipt in receipts]
    accounts = defaultdict(set)
    for receipt, students in zip(receipts, found):
        if len(students) == 1:
            accounts[min(students)].add(receipt.lms_id)
    decided = []
    for receipt, students in zip(receipts, found):
        listed = " or ".join(sorted(students))
        if not students:
            decided.append(Owner(why_nobody="it fits nobody on the roster"))
        elif len(students) > 1:
            decided.append(Owner(why_nobody=f"it could be {listed}"))
        elif len(accounts[listed]) > 1 and not people.having(receipt.route, receipt.lms_id):
            decided.append(Owner(why_nobody=f"two accounts have the name or id of {listed}"))
        else:
            decided.append(Owner(listed))
    return decided


def _candidates(receipt: Receipt, people: People) -> set[str]:
    if known := people.having(receipt.route, receipt.lms_id):
        return known
    if receipt.name:
        return _by_name(receipt.name, people)
    if known := set().union(*map(people.known_as, receipt.ids)):
        return known
    takes_anyone = not people.has_roster and receipt.route in ROUTES_WITH_IDS
    if takes_anyone and receipt.ids and is_safe_id(receipt.ids[0]):
        return {people.admit(receipt.ids[0])}
    return set()


def _by_name(who: str, people: People) -> set[str]:
    """Some Brightspace sites put the user name before the name."""
    user_name, _, name = who.partition(" ")
    student = people.spelling(user_name)
    if student and name_key(people.name(student)) in ("", name_key(name)):
        return {student}
    return people.called(who)
