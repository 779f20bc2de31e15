"""Noticing that a course has been edited, without loading any of it."""

from contextlib import suppress
from pathlib import Path

from jupyter_core.paths import jupyter_config_path

from grader.course.content import CONTENT_FOLDERS
from grader.course.files import digest, files_in
from grader.course.layout import CONFIG_FILE, RELEASE, STAMP_FILE, WIRING_FILE


def edition(root: Path) -> str:
    """Changes with the course's content, release or settings, and with a new installation."""
    paths = [Path(__file__), root / STAMP_FILE, *sorted(root.glob("*.py"))]
    for folder in (str(root), *jupyter_config_path()):
        paths += [Path(folder, CONFIG_FILE), Path(folder, WIRING_FILE)]
    for name in (*CONTENT_FOLDERS, RELEASE):
        with suppress(OSError):  # It is being replaced, so the next edition will differ.
            paths += files_in(root / name, follow_links=True)
    states = []
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            states.append((str(path), status.st_size, status.st_ctime_ns))
    return digest(states)
