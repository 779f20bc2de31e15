"""Dividing a download, a folder or the exchange into attempts."""

import glob
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path, PurePosixPath

from grader.collect.archives import ATTEMPT_LIMIT, ArchiveFile, Refused, in_folder
from grader.collect.attempt import EXCHANGE, FOLDER, Attempt, without_wrapper
from grader.course.course import Course
from grader.course.deadlines import Deadlines
from grader.course.files import safe_path
from grader.course.layout import TIMESTAMP_FILE
from grader.course.receipt import MAX_TIMESTAMP_LENGTH, Receipt, parse_timestamp, receipt_in
from grader.errors import WorkbookError
from grader.gradebook.people import People
from grader.lms.base import Lms
from grader.lms.rosters import SYSTEMS, roster_for

# Brightspace adds a page that lists the download.
INDEX_PAGE = "index.html"


def from_download(
    course: Course, unit: str, entries: list[ArchiveFile], people: People
) -> list[Attempt]:
    entries = [entry for entry in entries if entry.path != INDEX_PAGE]
    if not entries:
        raise WorkbookError("That download holds no files. Download the submissions again.")
    for lms in SYSTEMS.values():
        matches = [lms.download.search(entry.path) for entry in entries]
        if 2 * sum(map(bool, matches)) >= len(entries):
            strays = [entry for entry, match in zip(entries, matches) if not match]
            named = [(entry, match) for entry, match in zip(entries, matches) if match]
            return _from_lms(course, lms, named) + [
                Attempt(Receipt(lms.name, each.path), [_bare(each)]) for each in strays
            ]
    return _from_folders(unit, entries, people)


def _from_lms(
    course: Course, lms: Lms, named: list[tuple[ArchiveFile, re.Match[str]]]
) -> list[Attempt]:
    groups = defaultdict(list)
    for entry, match in named:
        groups[match["attempt"]].append((entry, match))
    # Feedback goes back under the notebook's name.
    chief = [
        max((match for _, match in group), key=lambda match: ".ipynb" in match[0])
        for group in groups.values()
    ]
    participants = set(filter(None, (match.groupdict().get("participant") for match in chief)))
    roster = roster_for(course, lms, participants) if participants else None
    receipts = lms.receipts(chief, roster, Deadlines.of(course))
    return [
        Attempt(receipt, [replace(entry, path=_own_name(match)) for entry, match in group])
        for receipt, group in zip(receipts, groups.values(), strict=True)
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
        attempts.append(Attempt(Receipt(FOLDER, top, ids=[top], time=_time_in(files)), files))
    for ids, group in loose.items():
        for files in [group] if ids else ([entry] for entry in group):
            attempts.append(Attempt(Receipt(FOLDER, files[0].path, ids=list(ids)), files))
    return attempts


def _ids_in(file_name: str, unit: str, people: People) -> list[str]:
    """The known ids that a name such as sone_homework.ipynb starts with."""
    stem = PurePosixPath(file_name).stem.replace(unit, "").strip("_- ")
    starts = [stem[: cut.start()] for cut in re.finditer(r"[_ -]|$", stem)]
    return [stem] if people.known_as(stem) else list(filter(people.known_as, starts))


def from_one_student(source: Path) -> Attempt:
    """A file, or a folder such as one in unmatched/ or attempts/."""
    if not source.is_dir():
        entry = ArchiveFile(safe_path(source.name), source.stat().st_size, source.read_bytes)
        return Attempt(Receipt(FOLDER, entry.path), [entry])
    try:
        entries = in_folder(source, ATTEMPT_LIMIT)
    except Refused as problem:
        raise WorkbookError(f"{source.name} {problem}. Name a smaller folder.") from problem
    if receipt := receipt_in(source):
        return Attempt(receipt, [entry for entry in entries if entry.path != TIMESTAMP_FILE])
    return Attempt(Receipt(FOLDER, source.name, time=_time_in(entries)), entries)


def from_exchange(course: Course, unit: str) -> list[Attempt]:
    """Every attempt. `nbgrader collect` takes only the last, and follows students' links."""
    inbound = Path(course.config.Exchange.root) / course.id / "inbound"
    if not inbound.is_dir():
        raise WorkbookError(
            f"Nothing is released in the exchange. Name your LMS's zip, as in `workbook collect "
            f"{unit} download.zip`, or run `nbgrader release_assignment {unit}`."
        )
    attempts = []
    for folder in sorted(inbound.glob(f"*+{glob.escape(unit)}+*")):
        student, _, rest = folder.name.partition(f"+{unit}+")
        # The time may hold a plus sign; the random ending that follows it holds none.
        time = parse_timestamp(rest.rpartition("+")[0]) or parse_timestamp(rest)
        attempt = Attempt(Receipt(EXCHANGE, safe_path(folder.name), ids=[student], time=time), [])
        attempt.receipt.doubt = "its time in the exchange cannot be read, so it may be late"
        try:
            if folder.is_symlink():
                raise Refused("is a link, which is not followed")
            attempt.entries = in_folder(folder, ATTEMPT_LIMIT)
        except (Refused, OSError) as problem:
            attempt.notes.append(f"it cannot be read: {problem}")
        with suppress(KeyError, OSError):
            if folder.owner() not in (student, inbound.owner()):
                attempt.notes.append(f"it was handed in from the account {folder.owner()}")
        attempts.append(attempt)
    return attempts


def _time_in(entries: list[ArchiveFile]) -> datetime | None:
    for entry in entries:
        if entry.path == TIMESTAMP_FILE and entry.read and entry.size <= MAX_TIMESTAMP_LENGTH:
            return parse_timestamp(entry.read().decode(errors="replace"))
    return None


def _top(entry: ArchiveFile) -> str:
    return entry.path.partition("/")[0]


def _bare(entry: ArchiveFile) -> ArchiveFile:
    return replace(entry, path=entry.path.rpartition("/")[2])
