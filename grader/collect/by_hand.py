"""Work that the instructor files for a student: unmatched, earlier, repaired or a partner's."""

from dataclasses import dataclass
from pathlib import Path

from grader.collect.archives import ATTEMPT_LIMIT, ArchiveFile, Refused, in_folder
from grader.collect.attempt import FOLDER, Attempt, Files, Unpacker
from grader.collect.recognise import is_notebook_name
from grader.collect.sources import time_in
from grader.collect.store import Stored, SubmissionStore
from grader.course.course import Course
from grader.course.files import safe_path
from grader.course.layout import ATTEMPTS, SECRET_FILE, SUBMITTED
from grader.course.receipt import Receipt, receipt_in
from grader.errors import WorkbookError
from grader.gradebook.people import People
from grader.lms.rosters import SYSTEMS


@dataclass
class Filing:
    receipt: Receipt
    files: Files
    notes: list[str]


def filing_for(
    course: Course,
    store: SubmissionStore,
    unpacker: Unpacker,
    people: People,
    student: str,
    source: Path,
) -> Filing:
    source = source.resolve()
    filing = _read(source, unpacker)
    home = source if source.is_dir() else source.parent
    author = _author(course, people, home)
    if receipt_in(home) or author:
        base = Stored.read(home)
    elif not filing.receipt.time and (repaired := store.to_repair(student)):
        base = repaired
        filing.notes.append(
            "it keeps the time of the attempt that it replaces; "
            "`workbook accept --handed-in` gives it another"
        )
    else:
        return filing
    # The receipt keeps its digest, so that the download that it came from changes nothing.
    filing.receipt = base.receipt
    if base.folder == source:
        filing.files = base.files
    else:
        # A notebook alone still needs its modules and data.
        needed = [name for name in base.files if not is_notebook_name(name)]
        needed = [name for name in needed if name == SECRET_FILE or source.is_file()]
        filing.files = {name: base.files[name] for name in needed} | filing.files
    if author not in ("", student):
        _as_partner(filing, author, store.current(student))
    return filing


def _read(source: Path, unpacker: Unpacker) -> Filing:
    try:
        if source.is_dir():
            entries = in_folder(source, ATTEMPT_LIMIT)
        else:
            entries = [
                ArchiveFile(safe_path(source.name), source.stat().st_size, source.read_bytes)
            ]
        attempt = Attempt(Receipt(FOLDER, safe_path(source.name), time=time_in(entries)), entries)
        files = unpacker.files(attempt)
    except Refused as problem:
        raise WorkbookError(f"{source.name} {problem}. Name only the notebook.") from problem
    for lms in SYSTEMS.values():
        if len({match["attempt"] for match in map(lms.download.search, files) if match}) > 1:
            raise WorkbookError(f"{source.name} is a whole download. Leave out --student.")
    return Filing(attempt.receipt, files, attempt.notes)


def _author(course: Course, people: People, folder: Path) -> str:
    """The student under whom a folder is filed already, or whose account it came from."""
    for stage in (SUBMITTED, ATTEMPTS):
        if folder.parent.parent.is_relative_to(top := course.root / stage):
            return folder.relative_to(top).parts[0]
    receipt = receipt_in(folder)
    return min(people.having(receipt.route, receipt.lms_id), default="") if receipt else ""


def _as_partner(filing: Filing, author: str, own: Stored | None) -> None:
    """The work and its time are shared. The account and the way back are not."""
    receipt = filing.receipt
    receipt.lms_id = receipt.stated_time = receipt.return_prefix = receipt.upload_name = ""
    receipt.ids, receipt.name, receipt.partners = [], "", [author, *receipt.partners]
    filing.files.pop(SECRET_FILE, None)
    if own and own.receipt.route == receipt.route:
        receipt.return_prefix, receipt.upload_name = (
            own.receipt.return_prefix,
            own.receipt.upload_name,
        )
        filing.files |= {name: data for name, data in own.files.items() if name == SECRET_FILE}
    filing.notes.append(f"it is a copy of {author}'s work, which stays {author}'s too")
