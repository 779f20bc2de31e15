"""Listing, fingerprinting and writing a course's files."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

CLUTTER = {"__pycache__", "__MACOSX", "feedback", "lessonkit"}
MAX_FOLDER_DEPTH = 8
MAX_NAME_LENGTH = 200
MAX_FILE_BYTES = 100 * 2**20


def files_in(
    folder: Path, follow_links: bool = False, depth: int = MAX_FOLDER_DEPTH
) -> Iterator[Path]:
    """Regular files, in order. Never follow a student's link: it could point at the answers."""
    if not folder.is_dir() or not depth:
        return
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith(".") or entry.name in CLUTTER:
            continue
        if entry.is_dir(follow_symlinks=follow_links):
            yield from files_in(Path(entry.path), follow_links, depth - 1)
        elif entry.is_file(follow_symlinks=follow_links):
            yield Path(entry.path)


def digest(*pieces: object) -> str:
    """A short fingerprint of bytes, or of values that have a stable repr."""
    whole = hashlib.sha256()
    for piece in pieces:
        whole.update(
            hashlib.sha256(piece if isinstance(piece, bytes) else ascii(piece).encode()).digest()
        )
    return whole.hexdigest()[:16]


def fingerprint(folders: Iterable[Path]) -> str:
    whole = hashlib.sha256()
    for folder in folders:
        for path in files_in(folder):
            size = path.stat().st_size
            name = str(path).removeprefix(str(folder)).replace(os.sep, "/")
            whole.update(os.fsencode(f"\0{name}\0{size}\0"))
            if size <= MAX_FILE_BYTES and os.access(path, os.R_OK):
                whole.update(path.read_bytes())
    return whole.hexdigest()


def atomic_write(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that nobody finds half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.write_bytes(content)
    draft.replace(path)


def safe_path(name: str) -> str:
    parts = (part for part in re.split(r"[/\\]", name) if part.strip(". "))
    return "/".join(map(_safe_name, parts))


def _safe_name(name: str) -> str:
    name = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    if re.fullmatch(r"[\w .,+@()-]{1,200}", name, re.ASCII):
        return name  # Nearly every name is such, and pathvalidate is slow.
    from pathvalidate import sanitize_filename

    stem, dot, suffix = name.rpartition(".") if "." in name[-8:] else (name, "", "")
    clean = partial(sanitize_filename, replacement_text="_", max_len=MAX_NAME_LENGTH)
    return f"{clean(stem)}{dot}{clean(suffix)}" or "_"
