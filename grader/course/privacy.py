"""Keeping the answers from the other accounts on this machine."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path

from grader.course.layout import INSTALLED, supplied_course
from grader.errors import WorkbookError


def is_open_to_others(folder: Path) -> bool:
    return all(each.stat().st_mode & stat.S_IXOTH for each in (folder, *folder.resolve().parents))


def close_to_others(folder: Path) -> None:
    """A group that has been given access keeps it."""
    folder.chmod(stat.S_IMODE(folder.stat().st_mode) & ~stat.S_IRWXO)


def exposed_answers(root: Path) -> Iterator[str]:
    """Warnings for a machine that students sign in to."""
    for folder in dict.fromkeys([root, supplied_course()]):
        if is_open_to_others(folder):
            yield (
                f"Warning: every account on this machine can read the answers in {folder}. If "
                "students have accounts here, run `chmod o-rwx` on that folder."
            )


def protect_installed_answers() -> Iterator[str]:
    """pip makes every file readable by all, and a wheel keeps every answer in one folder."""
    answers = supplied_course()
    if os.name != "posix" or answers == INSTALLED or not is_open_to_others(answers):
        return
    try:
        close_to_others(answers)
    except OSError as error:
        advice = (
            f"Every account on this machine can read the answers in {answers}. Ask its owner to "
            "give that folder to the instructors' group and to run `chmod o-rwx` on it."
        )
        if "JUPYTERHUB_USER" in os.environ:
            raise WorkbookError(advice) from error
        yield advice
