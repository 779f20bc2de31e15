"""Dividing a download or a folder into attempts."""

import re
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from pathlib import PurePosixPath

from grader.collect.archives import ArchiveFile
from grader.collect.attempt import FOLDER, Attempt, without_wrapper
from grader.collect.worksheets import moodle_receipts
from grader.course.course import Course
from grader.course.deadlines import Deadlines
from grader.course.files import safe_path
from grader.course.layout import TIMESTAMP_FILE
from grader.course.receipt import MAX_TIMESTAMP_LENGTH, Receipt, parse_timestamp
from grader.errors import WorkbookError
from grader.gradebook.people import People
from grader.lms.base import Lms
from grader.lms.moodle import MOODLE
from grader.lms.rosters import SYSTEMS

# Brightspace adds a page that lists the download.
INDEX_PAGE = "index.html"


def from_download(
    course: Course, unit: str, entries: list[ArchiveFile], people: People, due: datetime | None
) -> list[Attempt]:
    entries = [entry for entry in entries if entry.path != INDEX_PAGE]
    if not entries:
        raise WorkbookError("That download holds no files. Download the submissions again.")
    for lms in SYSTEMS.values():
        matches = [lms.download.search(entry.path) for entry in entries]
        if 2 * sum(map(bool, matches)) >= len(entries):
            strays = [entry for entry, match in zip(entries, matches) if not match]
            named = [(entry, match) for entry, match in zip(entries, matches) if match]
            return _from_lms(course, unit, lms, named, people, due) + [
                Attempt(Receipt(lms.name, each.path), [_bare(each)]) for each in strays
            ]
    return _from_folders(unit, entries, people)


def _from_lms(
    course: Course,
    unit: str,
    lms: Lms,
    named: list[tuple[ArchiveFile, re.Match[str]]],
    people: People,
    due: datetime | None,
) -> list[Attempt]:
    groups = defaultdict(list)
    for entry, match in named:
        groups[match["attempt"]].append((entry, match))
    # Feedback goes back under the notebook's name.
    chief = [
        max((match for _, match in group), key=lambda match: ".ipynb" in match[0])
        for group in groups.values()
    ]
    if lms is MOODLE:
        receipts = list(moodle_receipts(course, unit, chief, people, due))
    else:
        receipts = [[each] for each in lms.receipts(chief, None, Deadlines.of(course))]
    return [
        Attempt(receipt, [replace(entry, path=_own_name(match)) for entry, match in group])
        for members, group in zip(receipts, groups.values(), strict=True)
        for receipt in members
    ]


def _own_name(match: re.Match[str]) -> str:
    """The only nameless file is Blackboard's receipt, which holds the student's comments."""
    return safe_path(match["file"] or "").lstrip(".") or "receipt.txt"


def _from_folders(unit: str, entries: list[ArchiveFile], people: People) -> list[Attempt]:
    """A folder for each student, or files whose names start with an id."""
    inner = without_wrapper(entries)
    if inner is not entries and not people.known_as(_top(entries[0])):
        is_student = not people.has_roster and all(
            "/" not in entry.path or _top(entry) == unit for entry in inner
        )
        entries = entries if is_student else inner
    groups = defaultdict(list)
    for entry in entries:
        groups[_top(entry)].append(entry)
    attempts, loose = [], defaultdict(list)
    for top, group in groups.items():
        if group[0].path == top:
            loose[tuple(_ids_in(top, unit, people))].append(group[0])
            continue
        files = without_wrapper(group)
        # In a copy of nbgrader's submitted/, a student's folder holds other units too.
        files = without_wrapper([each for each in files if _top(each) == unit] or files)
        receipt = Receipt(FOLDER, top, ids=[top], time=time_in(files))
        if any(each.path == TIMESTAMP_FILE for each in files):
            receipt.doubt = f"its {TIMESTAMP_FILE} does not hold a clear time, so it may be late"
        attempts.append(Attempt(receipt, files))
    for ids, group in loose.items():
        for files in [group] if ids else ([entry] for entry in group):
            attempts.append(Attempt(Receipt(FOLDER, files[0].path, ids=list(ids)), files))
    return attempts


def _ids_in(file_name: str, unit: str, people: People) -> list[str]:
    """The known ids that a name such as sone_homework.ipynb starts with."""
    stem = PurePosixPath(file_name).stem.replace(unit, "").strip("_- ")
    starts = [stem[: cut.start()] for cut in re.finditer(r"[_ -]|$", stem)]
    return [stem] if people.known_as(stem) else list(filter(people.known_as, starts))


def time_in(entries: list[ArchiveFile]) -> datetime | None:
    for entry in entries:
        if entry.path == TIMESTAMP_FILE and entry.read and entry.size <= MAX_TIMESTAMP_LENGTH:
            return parse_timestamp(entry.read().decode(errors="replace"))
    return None


def _top(entry: ArchiveFile) -> str:
    return entry.path.partition("/")[0]


def _bare(entry: ArchiveFile) -> ArchiveFile:
    return replace(entry, path=entry.path.rpartition("/")[2])
