"""How a piece of work arrived. It is kept in a hidden file beside the work."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo

import msgspec

from grader.course.files import atomic_write
from grader.course.layout import RECEIPT_FILE, TIMESTAMP_FILE
from grader.course.zones import with_abbreviation

MAX_TIMESTAMP_LENGTH = 100
UTC_ZONE = ZoneInfo("UTC")


class Receipt(msgspec.Struct, omit_defaults=True):
    # An LMS's name, "exchange" or "folder"; and what that route called this attempt.
    route: str
    label: str
    # Whose it claims to be: the LMS's own number, ids that it may be, or only a name.
    lms_id: str = ""
    ids: list[str] = []
    name: str = ""
    time: datetime | None = None
    # Whether a person gave the time, which no download then corrects.
    is_timed_by_hand: bool = False
    # Canvas's count of the student's attempts, where its API gave it.
    attempt: int = 0
    # Where there is no time: a number that grows with each upload, and why it may be late.
    order: int = 0
    doubt: str = ""
    # For work that has no time and nobody's word for it: it came no later than this.
    collected: datetime | None = None
    # When its files were last changed, by the download. It orders attempts that have no time.
    modified: datetime | None = None
    # Its time as Moodle's worksheet spelt it.
    stated_time: str = ""
    # Other reasons why a person must look before its mark is final, such as that it is a draft.
    flags: list[str] = []
    # What each check last found, so that a flag that a person has cleared stays cleared.
    findings: dict[str, list[str]] = {}
    # The students whose work this is too. The notebook may hold the id of any of them.
    partners: list[str] = []
    # The LMS's title for the assignment, and how it wants a feedback file's name to start.
    title: str = ""
    return_prefix: str = ""
    # The student's own name for the file. Canvas gives feedback this name.
    upload_name: str = ""
    digest: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]*$")] = ""

    @property
    def identity(self) -> tuple[str, str, int]:
        """The same each time that one attempt is downloaded."""
        return self.label, self.digest, self.order

    def set_flags(self, check: str, reasons: list[str], accepted: bool = False) -> None:
        """Replace what one check found. Only a reason that is new raises a flag."""
        before = self.findings.get(check, [])
        self.flags = [each for each in self.flags if each not in before or each in reasons]
        self.flags += [each for each in reasons if each not in before]
        if accepted:
            self.flags = [each for each in self.flags if each not in reasons]
        findings = self.findings | {check: reasons}
        self.findings = {name: found for name, found in findings.items() if found}

    def save(self, folder: Path) -> None:
        atomic_write(folder / RECEIPT_FILE, msgspec.json.encode(self))


def receipt_in(folder: Path) -> Receipt | None:
    try:
        return msgspec.json.decode((folder / RECEIPT_FILE).read_bytes(), type=Receipt)
    except (OSError, msgspec.DecodeError):
        return None


def set_time(folder: Path, time: datetime | None) -> None:
    if time:
        atomic_write(folder / TIMESTAMP_FILE, f"{time:%Y-%m-%d %H:%M:%S.%f} UTC".encode())


def time_of(folder: Path) -> datetime | None:
    """When the work in a folder of submitted/ was handed in."""
    stamp = folder / TIMESTAMP_FILE
    return (
        parse_timestamp(stamp.read_text(errors="replace")[:MAX_TIMESTAMP_LENGTH])
        if stamp.is_file()
        else None
    )


def parse_timestamp(text: str, zone: ZoneInfo = UTC_ZONE) -> datetime | None:
    """nbgrader's form, in UTC. None if it is no time, or its abbreviation has several meanings."""
    from nbgrader.utils import parse_utc

    clock, _, name = text.strip().rpartition(" ")
    try:
        if not name.isalpha() or name.upper() in ("AM", "PM"):
            return parse_utc(text.strip())
        time = with_abbreviation(parse_utc(clock), name, zone)
        return time and time.astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError, TypeError):
        return None
