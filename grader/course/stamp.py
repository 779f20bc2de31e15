"""The record of a course's format, and of the supplied files that it began from."""

from pathlib import Path

import msgspec

from grader.course.files import atomic_write
from grader.course.layout import STAMP_FILE
from grader.errors import WorkbookError

FORMAT = 2


class Stamp(msgspec.Struct):
    format: int
    # Of the workbook that last made or upgraded the course.
    version: str = ""
    # The digest of each file as it was supplied, by which an instructor's edit is recognised.
    origin: dict[str, str] = {}


def read_stamp(root: Path) -> Stamp:
    """A course in the first format has none."""
    if not (path := root / STAMP_FILE).exists():
        return Stamp(1)
    try:
        stamp = msgspec.json.decode(path.read_bytes(), type=Stamp)
    except msgspec.DecodeError as error:
        raise WorkbookError(f"{STAMP_FILE} is damaged ({error}). Put your copy back.") from error
    if stamp.format > FORMAT:
        raise WorkbookError(
            f"This course was made by workbook {stamp.version}. Install that or a later version."
        )
    return stamp


def write_stamp(root: Path, origin: dict[str, str]) -> None:
    from importlib.metadata import version

    stamp = Stamp(FORMAT, version("supervised-learning-workbook"), dict(sorted(origin.items())))
    atomic_write(root / STAMP_FILE, msgspec.json.format(msgspec.json.encode(stamp)) + b"\n")
