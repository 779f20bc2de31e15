"""Looking from outside at a student's process and those that it started."""

import os
from contextlib import suppress
from pathlib import Path

import psutil

FONTS = (".ttf", ".otf", ".ttc")


def is_member(pid: int, leader: int) -> bool:
    """The sandbox lets no process leave its group, even after its parent has ended."""
    try:
        return pid > 0 and os.getpgid(pid) == leader
    except (OSError, OverflowError):
        return False


def members(leader: int) -> dict[int, psutil.Process]:
    """The living processes of the group, the leader among them."""
    found = {}
    for pid in psutil.pids():
        with suppress(psutil.Error):
            if is_member(pid, leader):
                process = psutil.Process(pid)
                if process.status() != psutil.STATUS_ZOMBIE:
                    found[pid] = process
    return found


def open_files(pid: int) -> set[tuple[str, str]]:
    return {(link.name, str(link.readlink())) for link in Path(f"/proc/{pid}/fd").iterdir()}


def is_self_contained(pid: int, given: set[tuple[str, str]], home: Path) -> bool:
    """A fork of it is a whole copy, and shares no memory, pipe or open file but those `given`."""
    try:
        opened = [target for _, target in open_files(pid) - given]
        # Matplotlib keeps its fonts open.
        only_fonts = all(
            each.endswith(FONTS) and not Path(each).is_relative_to(home) for each in opened
        )
        threads = len(list(Path(f"/proc/{pid}/task").iterdir()))
        return only_fonts and threads == 1 and not _shares_memory(pid)
    except OSError:
        return False


def _shares_memory(pid: int) -> bool:
    maps = Path(f"/proc/{pid}/maps").read_bytes()
    return b" rw-s " in maps or b" rwxs " in maps or b"/dev/zero" in maps
