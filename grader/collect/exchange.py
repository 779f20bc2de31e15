"""The attempts in nbgrader's exchange, where any student can make a folder of any name."""

import os
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from grader.collect.archives import ATTEMPT_LIMIT, Refused, in_folder
from grader.collect.attempt import EXCHANGE, Attempt
from grader.course.course import Course
from grader.course.deadlines import Deadlines
from grader.course.files import safe_path
from grader.course.layout import SUBMITTED
from grader.course.receipt import Receipt, parse_timestamp, receipt_in
from grader.errors import WorkbookError
from grader.gradebook.people import People, id_key

# The Littlest JupyterHub puts this before a user's name to name their account.
HUB_PREFIX = "jupyter-"
# For copying a submission, and for clocks that differ.
MAX_COPYING_TIME = timedelta(minutes=10)


def inbound_of(course: Course) -> Path:
    return Path(course.config.Exchange.root) / course.id / "inbound"


def from_exchange(
    course: Course, unit: str, people: People, folders: Iterable[Path] | None = None
) -> list[Attempt]:
    """Every attempt, or those in `folders`.

    `nbgrader collect` takes only the last, and follows students' links.
    """
    inbound = inbound_of(course)
    if not inbound.is_dir():
        raise WorkbookError(
            f"Nothing is released in the exchange. Name your LMS's zip, as in `workbook collect "
            f"{unit} download.zip`, or run `nbgrader release_assignment {unit}`."
        )
    accounts, zone = Accounts(course, inbound, people), _zone(course)
    attempts = []
    for folder in accounts.owners if folders is None else folders:
        student, _, rest = folder.name.partition(f"+{unit}+")
        if not rest:
            continue
        # The time may hold a plus sign; the random ending that follows it holds none.
        time = parse_timestamp(rest.rpartition("+")[0], zone) or parse_timestamp(rest, zone)
        attempt = Attempt(Receipt(EXCHANGE, safe_path(folder.name), ids=[student], time=time), [])
        attempt.receipt.doubt = "its time in the exchange cannot be read, so it may be late"
        try:
            if folder.is_symlink():
                raise Refused("is a link, which is not followed")
            attempt.entries = in_folder(folder, ATTEMPT_LIMIT)
            if (
                time
                and accounts.is_a_students(folder)
                and _changed(folder) > time + MAX_COPYING_TIME
            ):
                when = Deadlines.of(course).show(_changed(folder))
                attempt.receipt.flags = [f"its files changed in the exchange at {when}"]
        except (Refused, OSError, OverflowError) as problem:
            attempt.notes.append(f"it cannot be read: {problem}")
        if not accounts.may_hand_in(folder, student, unit):
            attempt.doubtful_origin = f"it was handed in from the account {_owner(folder)}"
        attempts.append(attempt)
    return attempts


class Accounts:
    """A folder's name is only a claim. Its owner is set by the system."""

    def __init__(self, course: Course, inbound: Path, people: People) -> None:
        self._course, self._inbound, self._people = course, inbound, people
        self._staff = {"root", _owner(inbound), _owner(course.root)}

    @cached_property
    def owners(self) -> dict[Path, str]:
        return {folder: _owner(folder) for folder in sorted(self._inbound.glob("*+*"))}

    @cached_property
    def _claims(self) -> dict[str, set[str]]:
        claims = defaultdict(set)
        for folder, account in self.owners.items():
            claims[account].add(id_key(folder.name.partition("+")[0]))
        return claims

    def is_a_students(self, folder: Path) -> bool:
        return _owner(folder) not in self._staff

    def may_hand_in(self, folder: Path, student: str, unit: str) -> bool:
        account, claimed = _owner(folder), self._people.known_as(student)
        names = {id_key(account), id_key(account.removeprefix(HUB_PREFIX))}
        holders = set().union(*map(self._people.known_as, names))
        if account in self._staff or id_key(student) in names or holders & claimed:
            return True
        if holders or names & self._claims[account]:
            return False
        if len(self._claims) == 1 and len(self._claims[account]) > 1:
            # Every student's server runs under one account, as in containers.
            return True
        # An account whose name says nothing is believed while nothing contradicts it.
        users = {each for each, ids in self._claims.items() if id_key(student) in ids}
        own = {safe_path(each.name) for each, owner in self.owners.items() if owner == account}
        work = [self._course.folder(SUBMITTED, each, unit) for each in claimed]
        receipts = [receipt_in(each) for each in work if each.exists()]
        is_only_source = all(receipt and receipt.label in own for receipt in receipts)
        is_one_to_one = users == {account} and len(self._claims[account]) == 1
        return account.isdigit() and is_one_to_one and is_only_source


def _owner(path: Path) -> str:
    """An account's name, or its number where this machine has no name for it."""
    try:
        return str(path.lstat().st_uid) if path.is_symlink() else path.owner()
    except (KeyError, NotImplementedError):
        return str(path.lstat().st_uid)


def _changed(folder: Path) -> datetime:
    """The owner can change a submission afterwards, and any date of it but this one."""
    paths = (Path(top, name) for top, _, names in os.walk(folder) for name in names)
    latest = max((path.lstat().st_ctime for path in paths), default=0)
    return datetime.fromtimestamp(latest, UTC).replace(tzinfo=None)


def _zone(course: Course) -> ZoneInfo:
    """The zone in which the exchange writes its times."""
    name = course.config.Exchange.get("timezone", "UTC")
    return ZoneInfo(name) if name in available_timezones() else Deadlines.of(course).zone
