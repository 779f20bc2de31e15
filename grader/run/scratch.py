"""The folder that a student's process works in."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

MAX_FILES = 1_000


def create(root: Path, files: Mapping[str, bytes]) -> Path:
    folder = Path(tempfile.mkdtemp(dir=root))
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def is_overfull(folder: Path, max_bytes: int) -> bool:
    count = size = 0
    waiting = [str(folder)]
    try:
        while waiting:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    count, size = count + 1, size + entry.stat(follow_symlinks=False).st_size
                    if count > MAX_FILES or size > max_bytes:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
    except FileNotFoundError:
        return False  # A file went while we counted; the next look will do.
    except OSError:
        return True  # A folder that cannot be listed could hide anything.
    return False


def remove(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        # Folders that are unreadable, or nested too deep for shutil.
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([f"/bin/{command[0]}", *command[1:], folder], capture_output=True)
