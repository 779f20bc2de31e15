"""The folder that a student's process works in: a home that holds the unzipped hand-out."""

import os
import shutil
import stat
import subprocess
import tempfile
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

MAX_FILES = 1_000
TEMPORARY = ".tmp"
DAY_SECONDS = 86_400
Listing = dict[str, tuple[int, ...]]


@dataclass
class Handout:
    """The files that every student of a unit has."""

    name: str = "work"
    files: Mapping[str, bytes] = field(default_factory=dict)
    # By grading process: a copy that the last student left untouched, which saves making another.
    spare: dict[int, "Scratch"] = field(default_factory=dict)


def remove_others(root: Path) -> None:
    """Remove the spare copies of worker processes, once those have ended."""
    for home in root.glob("[0-9]*-*"):
        if not home.name.startswith(f"{os.getpid()}-"):
            remove(home)


class Scratch:
    def __init__(self, root: Path, handout: Handout) -> None:
        self._handout = handout
        self.home = Path(tempfile.mkdtemp(prefix=f"{os.getpid()}-", dir=root))
        self.folder = self.home / handout.name
        self._own: list[Path] = []
        try:
            self.folder.mkdir()
            (self.home / TEMPORARY).mkdir()
            # Dated in the past, so that any write shows, however coarse the clock.
            yesterday = time.time() - DAY_SECONDS
            for name, content in handout.files.items():
                os.utime(self._write(name, content), (yesterday, yesterday))
        except OSError:
            remove(self.home)
            raise
        self._untouched = self._listing()
        self.bytes_given = self.files_given = 0

    @classmethod
    def take(cls, root: Path, handout: Handout, own: Mapping[str, bytes]) -> "Scratch":
        """A folder with the hand-out, and the student's own files over it."""
        scratch = handout.spare.pop(os.getpid(), None)
        if scratch and not scratch._is_untouched():
            remove(scratch.home)
            scratch = None
        scratch = scratch or cls(root, handout)
        for name, content in own.items():
            with suppress(FileExistsError, IsADirectoryError, NotADirectoryError):
                scratch._own.append(scratch._write(name, content))
        scratch.bytes_given = sum(map(len, [*handout.files.values(), *own.values()]))
        scratch.files_given = len(scratch._untouched) + len(own)
        return scratch

    def give_back(self) -> None:
        while self._own:
            with suppress(OSError):
                self._own.pop().unlink()
        if self._handout.files and os.getpid() not in self._handout.spare:
            self._handout.spare[os.getpid()] = self
        else:
            remove(self.home)

    def state(self) -> Listing | None:
        """Differs whenever a file does. None if the folder is too large or odd to tell."""
        try:
            return {
                path: (*facts, zlib.crc32(Path(path).read_bytes()))
                if stat.S_ISREG(facts[0]) and facts != self._untouched.get(path)
                else facts
                for path, facts in self._listing().items()
            }
        except OSError:
            return None

    def _is_untouched(self) -> bool:
        try:
            return self._listing() == self._untouched
        except OSError:
            return False

    def _listing(self) -> Listing:
        # On Windows, an entry's own facts have no file number and can be out of date.
        found = {entry.path: os.lstat(entry.path) for entry in _walk(self.home)}
        return {
            path: (facts.st_mode, facts.st_ino)
            + (() if stat.S_ISDIR(facts.st_mode) else (facts.st_size, facts.st_mtime_ns))
            for path, facts in found.items()
        }

    def _write(self, name: str, content: bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path


def is_overfull(folder: Path, max_bytes: int, max_files: int) -> bool:
    size = 0
    try:
        for count, entry in enumerate(_walk(folder), 1):
            facts = entry.stat(follow_symlinks=False)
            size += 0 if stat.S_ISDIR(facts.st_mode) else facts.st_size
            if count > max_files or size > max_bytes:
                return True
    except FileNotFoundError:
        return False  # A file went while we counted; the next look will do.
    except OSError:
        return True  # A folder that cannot be listed could hide anything.
    return False


def _walk(folder: Path) -> Iterator[os.DirEntry[str]]:
    waiting = [str(folder)]
    while waiting:
        with os.scandir(waiting.pop()) as entries:
            for entry in entries:
                yield entry
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)


def remove(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except FileNotFoundError:
        return
    except (OSError, RecursionError):
        if os.name == "nt":  # A file that is still open cannot be deleted.
            shutil.rmtree(folder, ignore_errors=True)
            return
        # Folders that are unreadable, or nested too deep for shutil.
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([f"/bin/{command[0]}", *command[1:], folder], capture_output=True)
