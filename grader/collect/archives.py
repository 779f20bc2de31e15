"""The files in a zip or a folder, under names that cannot leave the folder they are put in."""

import io
import os
import re
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

import chardet

from grader.course.files import safe_path
from grader.errors import WorkbookError
from grader.gradebook.people import folder_id

MB = 2**20
UTF8_NAME = 0x800
MAX_PATH_DEPTH = 20
# What Jupyter, git and file managers add to a folder. Nobody hands these in on purpose.
LITTER = re.compile(r"(^|/)(\.[^/]*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini)(/|$)")
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


@dataclass(frozen=True)
class Size:
    files: int
    megabytes: int

    def check(self, sizes: list[int]) -> None:
        if len(sizes) > self.files:
            raise Refused(f"holds more than the limit of {self.files:,} files")
        if sum(sizes) > self.megabytes * MB:
            raise Refused(f"unpacks to more than the limit of {self.megabytes:,} MB")


DOWNLOAD_LIMIT = Size(files=200_000, megabytes=4_000)
ATTEMPT_LIMIT = Size(files=2_000, megabytes=200)


class Refused(Exception):
    """Its text completes a sentence that starts with the name of a zip or a folder."""


@dataclass(frozen=True)
class ArchiveFile:
    path: str
    size: int
    # None for a link or a device. A student's link could point at the answers.
    read: Callable[[], bytes] | None
    # On the clock of the machine that wrote it.
    modified: datetime | None = None


@contextmanager
def opened(source: Path) -> Iterator[list[ArchiveFile]]:
    """An instructor's download: a zip or a folder."""
    try:
        if source.is_dir():
            yield in_folder(source, DOWNLOAD_LIMIT)
        else:
            with source.open("rb") as file:
                yield in_zip(file, DOWNLOAD_LIMIT)
    except Refused as problem:
        raise WorkbookError(
            f"{source.name} {problem}. Download it again, in parts if it is large."
        ) from problem


def in_folder(folder: Path, limit: Size) -> list[ArchiveFile]:
    entries: list[ArchiveFile] = []
    waiting = [(folder, 1)]
    while waiting and len(entries) <= limit.files:
        here, depth = waiting.pop()
        if depth > MAX_PATH_DEPTH:
            raise Refused(f"nests folders deeper than the limit of {MAX_PATH_DEPTH}")
        for each in os.scandir(here):
            path = Path(each.path)
            if LITTER.search(each.name):
                continue
            if each.is_dir(follow_symlinks=False):
                waiting.append((path, depth + 1))
                continue
            name = safe_path("/".join(map(folder_id, path.parts[-depth:])))
            read = path.read_bytes if each.is_file(follow_symlinks=False) else None
            stat = each.stat(follow_symlinks=False)
            entries.append(
                ArchiveFile(name, stat.st_size, read, _date(time.localtime(stat.st_mtime)))
            )
    limit.check([entry.size for entry in entries])
    return sorted(entries, key=lambda entry: entry.path)


def in_zip(file: io.BufferedIOBase, limit: Size) -> list[ArchiveFile]:
    """Sizes are known before anything is unpacked, and zipfile never reads past them."""
    try:
        archive = zipfile.ZipFile(file)
    except ZIP_ERRORS as error:
        raise Refused("is not a zip file, or is cut short") from error
    members = [member for member in archive.infolist() if not member.is_dir()]
    limit.check([member.file_size for member in members])
    entries = [
        ArchiveFile(
            path, member.file_size, partial(_unpack, archive, member), _date(member.date_time)
        )
        for member in members
        if (path := safe_path(_name_of(member))) and not LITTER.search(path)
    ]
    return sorted(entries, key=lambda entry: entry.path)


def _date(fields: Sequence[int]) -> datetime | None:
    """A zip that was written without dates has the first day of 1980."""
    with suppress(ValueError):
        year, month, day, hour, minute, second = fields[:6]
        return datetime(year, month, day, hour, minute, second) if year > 1980 else None
    return None


def _name_of(member: zipfile.ZipInfo) -> str:
    """macOS and some LMSs write UTF-8 names without saying so."""
    if member.flag_bits & UTF8_NAME or member.filename.isascii():
        return member.filename
    raw = member.filename.encode("cp437", errors="replace")
    found = chardet.detect(raw, include_encodings=["utf-8", "cp437"], no_match_encoding="cp437")
    return raw.decode(found["encoding"] or "cp437", errors="replace")


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refused("uses a kind of compression whose size cannot be limited")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except ZIP_ERRORS as error:
        raise Refused("is damaged or needs a password") from error
