"""Giving each student a /tmp of their own, and Colab's /content.

Landlock can only allow or refuse a path, and many machines allow no mount namespace. So Python's
file functions rewrite these paths. This is for convenience: the sandbox does not rely on it.
"""

import builtins
import io
import os
import sqlite3
import stat
from collections.abc import Callable
from contextlib import suppress
from functools import update_wrapper
from typing import Any

ONE_PATH = "open stat lstat access listdir scandir mkdir rmdir remove unlink chdir chmod utime"
TWO_PATHS = "rename replace"
_stat, _set_times = os.stat, os.utime
# From a folder that students name to the one that they get. Filled in each student's process.
private: dict[str, str] = {}


class Rewriting:
    """A class, because a built-in function does not become a method when a class holds it."""

    def __init__(self, function: Callable[..., Any], paths: int) -> None:
        update_wrapper(self, function)
        self._function, self._paths = function, paths

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if private:
            args = (*map(_rewritten, args[: self._paths]), *args[self._paths :])
        return self._function(*args, **kwargs)


def install() -> None:
    """Call it before libraries are imported, since some keep their own reference to `open`."""
    builtins.open = io.open = Rewriting(io.open, 1)
    sqlite3.connect = Rewriting(sqlite3.connect, 1)
    os.utime = _utime
    for count, names in enumerate((ONE_PATH, TWO_PATHS), 1):
        for name in names.split():
            original = getattr(os, name)
            setattr(os, name, Rewriting(original, count))
            for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
                if original in able:
                    able.add(getattr(os, name))


def _utime(path: Any, *args: Any, **kwargs: Any) -> None:
    """The sandbox reports success for any path, and `Path.touch` would then create nothing."""
    _stat(path, dir_fd=kwargs.get("dir_fd"))
    _set_times(path, *args, **kwargs)


def _rewritten(path: Any) -> Any:
    text = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(text, str):
        return path
    text = text.replace(os.sep, "/")
    for public, own in private.items():
        if text == public or text.startswith(f"{public}/"):
            inside = text.removeprefix(public)
            return path if _is_real_folder(public, inside) else own + inside
    return path


def _is_real_folder(public: str, inside: str) -> bool:
    """Python itself, or the student's own folder, may really be in there."""
    if first := inside.lstrip("/").partition("/")[0]:
        with suppress(OSError):
            return stat.S_ISDIR(_stat(f"{public}/{first}").st_mode)
    return False
