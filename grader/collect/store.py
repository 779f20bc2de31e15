"""Putting attempts on disk: the one that counts in submitted/, and the others in attempts/."""

import hashlib
import shutil
import tempfile
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from itertools import chain, count
from pathlib import Path

from grader.collect.archives import DOWNLOAD_LIMIT, in_folder
from grader.collect.attempt import FOLDER, Files
from grader.collect.journal import Journal
from grader.collect.recognise import Recogniser
from grader.course.course import Course
from grader.course.files import fingerprint, safe_path
from grader.course.layout import ATTEMPTS, STAGING_PREFIX, SUBMITTED, TIMESTAMP_FILE
from grader.course.receipt import Receipt, receipt_in, set_time, time_of
from grader.lms.moodle import MOODLE

SHORT_DIGEST = 10
# Files that were dated closer together than this may just have been copied in another order.
MIN_DATE_GAP = timedelta(minutes=1)


class StoreAction(StrEnum):
    NEW = "new"
    REPLACED = "updated"
    UNCHANGED = "unchanged"
    EARLIER = "earlier"
    NOT_THE_UNIT = "not this unit's notebook"


@dataclass
class Stored:
    """An attempt on disk. The receipt has the time in timestamp.txt, which a person may set."""

    folder: Path
    receipt: Receipt

    @classmethod
    def read(cls, folder: Path) -> "Stored":
        receipt = receipt_in(folder) or Receipt(FOLDER, folder.name, digest=fingerprint([folder]))
        time = time_of(folder)
        receipt.is_timed_by_hand |= time != receipt.time
        receipt.time = time
        return cls(folder, receipt)

    @property
    def files(self) -> Files:
        entries = in_folder(self.folder, DOWNLOAD_LIMIT)
        return {e.path: e.read() for e in entries if e.read and e.path != TIMESTAMP_FILE}


class SubmissionStore:
    """Each folder carries its own receipt, so a run that is cut short can simply be repeated."""

    def __init__(self, course: Course, unit: str, journal: Journal) -> None:
        self._course, self._unit, self._journal = course, unit, journal
        self.recogniser = Recogniser(course)

    def current(self, student: str) -> Stored | None:
        folder = self._course.folder(SUBMITTED, student, self._unit)
        return Stored.read(folder) if folder.exists() else None

    def kept(self, student: str) -> list[Stored]:
        folder = self._course.folder(ATTEMPTS, student, self._unit)
        return [Stored.read(each) for each in sorted(folder.glob("*/"))]

    def file(self, student: str, new: Receipt, files: Files) -> StoreAction:
        """The latest attempt that holds this unit's notebook counts, whenever it was collected."""
        if not (current := self.current(student)):
            return self.choose(student, new, files)
        kept, old = self.kept(student), current.receipt
        if new.route == MOODLE.name and not _is_its_time(new, [current, *kept]):
            new.time, new.stated_time = None, ""
        # Canvas's API and its zip label one upload differently, and only the API has its time.
        is_same_upload = new.order and (old.order, old.digest) == (new.order, new.digest)
        if old.identity == new.identity or (is_same_upload and old.time and not new.time):
            return self._correct_time(current, new)
        twin = next((each for each in kept if _is_same(new, each.receipt)), None)
        new, files = (twin.receipt, twin.files) if twin else (new, files)
        is_later, old_is_ours = _is_later(new, old), self._is_ours(current.files)
        if is_later is False and old_is_ours:
            counts = False
        elif self._is_ours(files) != old_is_ours:
            counts = not old_is_ours
        elif twin:
            # It stays in attempts/, unless nobody has yet decided between the two.
            counts = is_later is not False and _is_undecided(old)
        else:
            later = (each for each in kept if _is_later(each.receipt, new))
            counts = is_later is not False and not any(self._is_ours(e.files) for e in later)
        if counts:
            return self.choose(student, new, files)
        if not twin:
            self._write(self._place_for(student, new), new, files)
        is_foreign = is_later is not False and old_is_ours and not self._is_ours(files)
        return StoreAction.NOT_THE_UNIT if is_foreign else StoreAction.EARLIER

    def choose(self, student: str, new: Receipt, files: Files) -> StoreAction:
        """Make this the attempt that counts."""
        folder, current = self._course.folder(SUBMITTED, student, self._unit), self.current(student)

        def is_this(stored: Stored) -> bool:
            same = (stored.receipt.identity, stored.receipt.time) == (new.identity, new.time)
            return same and stored.files == files

        if current and is_this(current):
            return StoreAction.UNCHANGED
        twins = list(filter(is_this, self.kept(student)))
        displaced = self._place_for(student, current.receipt) if current else None
        self._write(folder, new, files, displaced)
        for twin in twins:
            self._remove(twin.folder)
        return StoreAction.REPLACED if current else StoreAction.NEW

    def to_repair(self, student: str) -> Stored | None:
        """The attempt that a file with no receipt stands in for: a later damaged one, if any."""
        latest = self.current(student)
        for each in self.kept(student):
            if latest and _is_later(each.receipt, latest.receipt) and not self._is_ours(each.files):
                latest = each
        return latest

    def review(self, student: str, is_chosen: bool) -> list[str]:
        """Flag the attempt that counts if another might be meant to. Return its flags."""
        folder = self._course.folder(SUBMITTED, student, self._unit)
        current, reasons = Stored.read(folder), []
        receipt = current.receipt
        for each in self.kept(student):
            is_later = _is_later(each.receipt, current.receipt)
            if is_later is False or each.receipt.digest == receipt.digest:
                continue
            place = each.folder.relative_to(self._course.root).as_posix()
            if not self._is_ours(each.files) and self._is_ours(current.files):
                reasons.append(f"another attempt, {place}, has no readable notebook of this unit")
            elif is_later is None:
                reasons.append(f"no time tells whether this attempt or {place} is the later")
        before = (list(receipt.flags), receipt.findings)
        receipt.set_flags(ATTEMPTS, reasons, accepted=is_chosen)
        if (receipt.flags, receipt.findings) != before:
            self._journal.save(folder)
            receipt.save(folder)
        return receipt.flags

    def vouch_for(self, student: str, receipt: Receipt) -> None:
        """If this attempt counts and has no time, take it to have come in time."""
        current = self.current(student)
        if current and current.receipt.collected and current.receipt.identity == receipt.identity:
            self._journal.save(current.folder)
            current.receipt.collected = None
            current.receipt.save(current.folder)

    def set_aside(self, receipt: Receipt, files: Files) -> Path:
        place = self._aside(receipt)
        if not place.exists():
            self._write(place, receipt, files)
        return place

    def clear_aside(self, receipt: Receipt) -> None:
        """Once an attempt is filed, its copy in unmatched/ has done its job."""
        if (place := self._aside(receipt)).exists():
            self._remove(place)

    def _is_ours(self, files: Files) -> bool:
        return self._unit in self.recogniser.units_in(files)

    def _aside(self, receipt: Receipt) -> Path:
        label = safe_path(receipt.label.replace("/", "_"))[:60].strip(". ")
        digest = hashlib.sha256(repr(receipt.identity).encode()).hexdigest()
        return self._course.unmatched(self._unit) / f"{label}-{digest[:6]}"

    def _place_for(self, student: str, receipt: Receipt) -> Path:
        when = f"{receipt.time:%Y-%m-%dT%H%M%S}Z" if receipt.time else "undated"
        name = f"{when}-{receipt.digest[:SHORT_DIGEST]}"
        names = chain([name], (f"{name}-{number}" for number in count(2)))
        kept = self._course.folder(ATTEMPTS, student, self._unit)
        return next(kept / each for each in names if not (kept / each).exists())

    def _correct_time(self, current: Stored, new: Receipt) -> StoreAction:
        """A corrected time zone or a newer worksheet moves a time, unless it was set by hand."""
        old = current.receipt
        if new.time in (None, old.time) or old.is_timed_by_hand:
            return StoreAction.UNCHANGED
        was_handed_in = MOODLE.was_handed_in(old) and old.stated_time not in ("", new.stated_time)
        if was_handed_in and not _is_later_by_date(new, old):
            reason = (
                f"Moodle has an attempt of {new.stated_time}, but the files are the earlier ones"
            )
            old.set_flags("time", [reason])
        old.time, old.stated_time, old.lms_id = new.time, new.stated_time, new.lms_id
        self._journal.save(current.folder)
        set_time(current.folder, new.time)
        old.save(current.folder)
        return StoreAction.REPLACED

    def _write(
        self, folder: Path, receipt: Receipt, files: Files, displaced: Path | None = None
    ) -> None:
        with tempfile.TemporaryDirectory(prefix=STAGING_PREFIX, dir=self._course.root) as staging:
            draft = Path(staging, "work")
            for name, content in files.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(content)
            receipt.save(draft)
            set_time(draft, receipt.time)
            self._journal.save(folder)
            if displaced:
                self._journal.save(displaced)
                displaced.parent.mkdir(parents=True, exist_ok=True)
                folder.rename(displaced)
            folder.parent.mkdir(parents=True, exist_ok=True)
            draft.rename(folder)

    def _remove(self, folder: Path) -> None:
        self._journal.save(folder)
        shutil.rmtree(folder)


def _is_later(new: Receipt, old: Receipt) -> bool | None:
    """None where nothing tells."""
    if new.time and old.time:
        return None if new.time == old.time else new.time > old.time
    if new.order and old.order and new.order != old.order:
        return new.order > old.order
    return _is_later_by_date(new, old)


def _is_later_by_date(new: Receipt, old: Receipt) -> bool | None:
    if new.route != old.route or not new.modified or not old.modified:
        return None
    return None if abs(new.modified - old.modified) < MIN_DATE_GAP else new.modified > old.modified


def _is_same(new: Receipt, kept: Receipt) -> bool:
    """The same files at another time are another attempt."""
    return new.identity == kept.identity and new.time in (None, kept.time)


def _is_undecided(receipt: Receipt) -> bool:
    return any(each in receipt.flags for each in receipt.findings.get(ATTEMPTS, []))


def _is_its_time(new: Receipt, stored: list[Stored]) -> bool:
    """Moodle's times come in a file of their own, which may be older or newer than the zip."""
    others = [each.receipt for each in stored if each.receipt.identity != new.identity]
    return not any(each.time == new.time or _is_later_by_date(each, new) for each in others) or any(
        each.receipt.time and _is_same(new, each.receipt) for each in stored
    )
