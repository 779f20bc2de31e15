"""How a piece of work arrived. It is kept in a hidden file beside the work."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import msgspec

from grader.collect import RECEIPT_FILE
from grader.course.files import write_whole


class Receipt(msgspec.Struct, omit_defaults=True):
    # An LMS's name, "exchange" or "folder"; and what that route called this attempt.
    route: str
    label: str
    # Whose it claims to be: the LMS's own number, ids that it may be, or only a name.
    lms_id: str = ""
    ids: list[str] = []
    name: str = ""
    time: datetime | None = None
    # Where there is no time: a number that grows with each upload, and why it may be late.
    order: int = 0
    doubt: str = ""
    # The LMS's title for the assignment, and how it wants a feedback file's name to start.
    title: str = ""
    return_prefix: str = ""
    digest: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]*$")] = ""

    @property
    def identity(self) -> tuple[str, str, int]:
        """The same each time that one attempt is downloaded."""
        return self.label, self.digest, self.order

    def save(self, folder: Path) -> None:
        write_whole(folder / RECEIPT_FILE, msgspec.json.encode(self))


def receipt_in(folder: Path) -> Receipt | None:
    try:
        return msgspec.json.decode((folder / RECEIPT_FILE).read_bytes(), type=Receipt)
    except (OSError, msgspec.DecodeError):
        return None
