"""One attempt: its receipt, and its files as they are to be stored."""

import hashlib
import io
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from grader.collect.archives import ATTEMPT_LIMIT, DOWNLOAD_LIMIT, MB, ArchiveFile, Refused, in_zip
from grader.course.files import MAX_FOLDER_DEPTH
from grader.course.layout import EXCHANGE_FILES, TIMESTAMP_FILE
from grader.course.receipt import Receipt

EXCHANGE, FOLDER = "exchange", "folder"
MAX_PATH_LENGTH = 600
Files = dict[str, bytes]


@dataclass
class Attempt:
    receipt: Receipt
    entries: list[ArchiveFile]
    # What the instructor should be told about its files.
    notes: list[str] = field(default_factory=list)
    # Why it may not come from the student whom it names. Only a person can then file it.
    doubtful_origin: str = ""


class Unpacker:
    """Reads one attempt at a time. It counts what all the students' own zips have added."""

    def __init__(self, notebook_names: list[str]) -> None:
        self._notebook_names = notebook_names
        self._room = DOWNLOAD_LIMIT.megabytes * MB

    def files(self, attempt: Attempt) -> Files:
        """Also sets the receipt's digest. No file's content is ever changed."""
        ATTEMPT_LIMIT.check([entry.size for entry in attempt.entries])
        self._attempt_room = ATTEMPT_LIMIT.megabytes * MB
        found: list[tuple[str, bytes]] = []
        for entry in attempt.entries:
            if not entry.read:
                attempt.notes.append(f"{entry.path} is a link, which is not followed")
            elif entry.path.lower().endswith(".zip"):
                found += self._inside(entry.path, entry.read(), attempt)
            elif entry.path in EXCHANGE_FILES and attempt.receipt.route in (EXCHANGE, FOLDER):
                found += [(entry.path, entry.read())] if entry.path != TIMESTAMP_FILE else []
            else:
                found.append((_not_ours(entry.path), entry.read()))
        files = _laid_out(self._renamed(found))
        digest = hashlib.sha256()
        for name, content in sorted(files.items()):
            if name not in EXCHANGE_FILES:
                digest.update(f"{name}\0{len(content)}\0".encode() + content)
        attempt.receipt.digest = digest.hexdigest()
        attempt.receipt.modified = max(
            filter(None, (e.modified for e in attempt.entries)), default=None
        )
        return files

    def _inside(self, name: str, content: bytes, attempt: Attempt) -> list[tuple[str, bytes]]:
        """Hand-outs are zips, so students hand zips in. A zip inside theirs stays packed."""
        try:
            entries = without_wrapper(in_zip(io.BytesIO(content), ATTEMPT_LIMIT))
            size = sum(entry.size for entry in entries)
            if size > min(self._room, self._attempt_room):
                raise Refused("would take the unpacked work past its limit")
            self._room, self._attempt_room = self._room - size, self._attempt_room - size
            return [(_not_ours(entry.path), entry.read()) for entry in entries if entry.read]
        except Refused as problem:
            attempt.notes.append(f"{name} {problem}, so it is kept packed")
            return [(name, content)]

    def _renamed(self, found: list[tuple[str, bytes]]) -> list[tuple[str, bytes]]:
        """Formgrader's Autograde button sees only a notebook that has the master's name."""
        notebooks = [name for name, _ in found if name.lower().endswith(".ipynb")]
        if len(notebooks) != 1 or len(self._notebook_names) != 1 or "/" in notebooks[0]:
            return found
        return [(self._notebook_names[0] if n in notebooks else n, data) for n, data in found]


def without_wrapper(entries: list[ArchiveFile]) -> list[ArchiveFile]:
    """The entries without the one folder, if there is one, that holds them all."""
    tops = {entry.path.partition("/")[:2] for entry in entries}
    if len(tops) != 1 or not tops.pop()[1]:
        return entries
    return [replace(entry, path=entry.path.partition("/")[2]) for entry in entries]


def _not_ours(name: str) -> str:
    """A student's own timestamp.txt must not pass for the time of handing in."""
    return f"own-{name}" if name.partition("/")[0].lower() in EXCHANGE_FILES else name


def _laid_out(found: list[tuple[str, bytes]]) -> Files:
    """Give each file a place of its own, also on a disk that ignores case."""
    paths = [PurePosixPath(name) for name, _ in found]
    paths = [
        PurePosixPath(path.name)
        if len(path.parts) > MAX_FOLDER_DEPTH or len(str(path).encode()) > MAX_PATH_LENGTH
        else path
        for path in paths
    ]
    taken = {str(parent).casefold() for path in paths for parent in path.parents}
    files = {}
    for number, (path, (_, content)) in enumerate(zip(paths, found), start=1):
        while str(path).casefold() in taken:
            path = path.with_stem(f"{path.stem}-{number}")
        taken.add(str(path).casefold())
        files[str(path)] = content
    return files
