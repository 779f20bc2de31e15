"""Listing, fingerprinting and writing a course's files."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

CLUTTER = {"__pycache__", "__MACOSX", "feedback", "lessonkit"}
DEEPEST_FOLDER = 8
LARGEST_FILE = 100 * 2**20


def files_in(folder: Path, depth: int = DEEPEST_FOLDER) -> Iterator[Path]:
    """Regular files, in order. A link is never followed: a student's could point at the answers."""
    if not folder.is_dir() or not depth:
        return
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith(".") or entry.name in CLUTTER:
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from files_in(Path(entry.path), depth - 1)
        elif entry.is_file(follow_symlinks=False):
            yield Path(entry.path)


def fingerprint(folders: Iterable[Path], extra: str = "") -> str:
    digest = hashlib.sha256(extra.encode())
    for folder in folders:
        for path in files_in(folder):
            size = path.stat().st_size
            digest.update(os.fsencode(f"\0{str(path).removeprefix(str(folder))}\0{size}\0"))
            if size <= LARGEST_FILE and os.access(path, os.R_OK):
                digest.update(path.read_bytes())
    return digest.hexdigest()


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that nobody finds half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.write_bytes(content)
    draft.replace(path)
