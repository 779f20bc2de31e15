"""Putting attempts on disk: the latest in submitted/, and the others where they are kept."""

import hashlib
import shutil
import tempfile
from datetime import datetime
from enum import StrEnum
from itertools import chain, count
from pathlib import Path

from grader.collect.attempt import Attempt, Files
from grader.course.course import Course
from grader.course.files import fingerprint, safe_path
from grader.course.receipt import Receipt, receipt_in, set_time, time_of
from grader.lms.moodle import Moodle

SHORT_DIGEST = 10


class StoreAction(StrEnum):
    NEW = "new"
    REPLACED = "updated"
    UNCHANGED = "unchanged"
    EARLIER = "earlier"


class SubmissionStore:
    """Each folder carries its own receipt, so a run that is cut short can simply be repeated."""

    def __init__(self, course: Course, unit: str) -> None:
        self._course, self._unit = course, unit

    def current(self, student: str) -> Receipt | None:
        return receipt_in(self._course.folder("submitted", student, self._unit))

    def file(self, student: str, attempt: Attempt, files: Files, insist: bool) -> StoreAction:
        """With `insist`, this attempt counts even if another is later."""
        folder = self._course.folder("submitted", student, self._unit)
        new, old = attempt.receipt, self.current(student)
        kept = self._course.folder("attempts", student, self._unit)
        if not folder.exists():
            self._write(folder, new, files)
            return StoreAction.NEW
        old_time = time_of(folder)
        is_same = old and old.identity == new.identity
        if new.route == Moodle.name and new.time:
            # Other files had this very time, so the worksheet is older than the zip.
            had_it = any(kept.glob(_folder_name(new.time, "*")))
            new.time = None if had_it or (new.time == old_time and not is_same) else new.time
        if old and is_same:
            return self._correct_time(folder, old, new)
        # One that is in attempts/ stays there, also if the instructor chose an earlier one over it.
        is_kept = any(
            each and each.identity == new.identity and new.time in (None, each.time)
            for each in map(receipt_in, kept.glob("*"))
        )
        is_later = _is_later(new, old, old_time)
        if not insist and (is_kept or is_later is False):
            if not is_kept:
                self._write(_vacant(kept / _folder_name(new.time, new.digest)), new, files)
            return StoreAction.EARLIER
        if is_later is None and not insist and (not old or old.route != new.route):
            attempt.notes.append(
                "no time tells whether it is later than the work it replaces, now in attempts/"
            )
        place = kept / _folder_name(old_time, old.digest if old else fingerprint([folder]))
        self._write(folder, new, files, displaced=_vacant(place))
        return StoreAction.REPLACED

    def set_aside(self, attempt: Attempt, files: Files) -> Path:
        place = self._aside(attempt.receipt)
        if not place.exists():
            self._write(place, attempt.receipt, files)
        return place

    def clear_aside(self, receipt: Receipt) -> None:
        """Once an attempt is filed, its copy in unmatched/ has done its job."""
        shutil.rmtree(self._aside(receipt), ignore_errors=True)

    def _aside(self, receipt: Receipt) -> Path:
        label = safe_path(receipt.label.replace("/", "_"))[:60].strip(". ")
        digest = hashlib.sha256(repr(receipt.identity).encode()).hexdigest()
        return self._course.unmatched(self._unit) / f"{label}-{digest[:6]}"

    def _correct_time(self, folder: Path, old: Receipt, new: Receipt) -> StoreAction:
        """A corrected time zone or a newer worksheet moves a time, unless it was set by hand."""
        if not new.time or new.time == old.time or time_of(folder) != old.time:
            return StoreAction.UNCHANGED
        set_time(folder, new.time)
        new.save(folder)
        return StoreAction.REPLACED

    def _write(
        self, folder: Path, receipt: Receipt, files: Files, displaced: Path | None = None
    ) -> None:
        with tempfile.TemporaryDirectory(prefix=".staging-", dir=self._course.root) as staging:
            draft = Path(staging, "work")
            for name, content in files.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(content)
            receipt.save(draft)
            set_time(draft, receipt.time)
            if displaced:
                displaced.parent.mkdir(parents=True, exist_ok=True)
                folder.rename(displaced)
            folder.parent.mkdir(parents=True, exist_ok=True)
            draft.rename(folder)


def _is_later(new: Receipt, old: Receipt | None, old_time: datetime | None) -> bool | None:
    """None where nothing tells."""
    if new.time and old_time and new.time != old_time:
        return new.time > old_time
    if old and new.order and old.order and new.order != old.order:
        return new.order > old.order
    return None


def _vacant(place: Path) -> Path:
    others = (place.with_name(f"{place.name}-{number}") for number in count(2))
    return next(each for each in chain([place], others) if not each.exists())


def _folder_name(time: datetime | None, digest: str) -> str:
    return f"{f'{time:%Y-%m-%dT%H%M%S}Z' if time else 'undated'}-{digest[:SHORT_DIGEST]}"
