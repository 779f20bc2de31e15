"""The submissions in nbgrader's exchange that are complete and have not been collected."""

import os
import stat
import time
from contextlib import suppress
from pathlib import Path

from grader.collect.exchange import MAX_COPYING_TIME
from grader.course.layout import SECRET_FILE

# Two changes this close together can leave a folder with one date.
COARSEST_CLOCK_SECONDS = 2


class Inbox:
    """It polls, since a network file system tells nobody of another machine's writes."""

    def __init__(self, inbound: Path, taken: set[str]) -> None:
        self._inbound, self._known = inbound, taken
        self._waiting: set[str] = set()
        self._date, self._settled_at = 0, 0.0

    def arrivals(self) -> list[Path]:
        """Each is given once."""
        self._list()
        folders = [self._inbound / name for name in sorted(self._waiting)]
        complete = list(filter(_is_complete, folders))
        self._waiting -= {each.name for each in complete}
        return [each for each in complete if os.path.lexists(each)]

    def _list(self) -> None:
        with suppress(FileNotFoundError):  # Nothing is released yet.
            if (date := self._inbound.stat().st_mtime_ns) != self._date:
                self._date, self._settled_at = date, time.monotonic() + COARSEST_CLOCK_SECONDS
            if self._settled_at:
                is_settled = time.monotonic() > self._settled_at
                new = set(os.listdir(self._inbound)) - self._known  # noqa: PTH208
                self._known |= new
                self._waiting |= new
                self._settled_at *= not is_settled


def _is_complete(folder: Path) -> bool:
    """`nbgrader submit` ends by writing a secret and opening the folder to the instructor.

    A folder that never gets so far is taken as it is, as `workbook collect` would take it.
    """
    try:
        status = folder.lstat()
    except FileNotFoundError:
        return True
    with suppress(OSError):
        if status.st_mode & stat.S_IWOTH and (folder / SECRET_FILE).lstat().st_size:
            return True
    return time.time() - status.st_ctime > MAX_COPYING_TIME.total_seconds()
