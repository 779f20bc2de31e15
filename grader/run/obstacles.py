"""Telling a student's own error from one that their own computer would not have given."""

import errno
import os
import re
import sys
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from difflib import get_close_matches
from pathlib import Path
from subprocess import SubprocessError
from types import ModuleType

import numpy
from IPython.core.error import UsageError

from grader.run import libraries
from grader.run.messages import Obstacle

# No hand-out has the first two, and every hand-out has all of the third.
COURSE_PACKAGES = ("solutions_lib", "grader", "lessonkit")
WELL_KNOWN = (
    "numpy pandas matplotlib sklearn scipy seaborn statsmodels ipywidgets IPython lessonkit "
    "math random statistics itertools collections fractions"
)
NOT_MODULES = ("np", "pd", "plt", "sns", "pyplot", "scikit_learn", "scikitlearn")
# The library says so itself. Matplotlib's old `labels` would pass for a misspelling of `label`.
RETIRED = re.compile(
    r"was removed (in|from)|was a deprecated alias|is not a valid package style"
    r"|boxplot\(\) got an unexpected keyword argument 'labels'"
)
REFUSED = re.compile(r"Permission denied|not permitted|unable to open database|start new thread")
DISK_FULL = re.compile(r"No space left|disk is full|quota exceeded|\d+ requested and \d+ written")
# Python 3.12 lets an f-string's field hold the string's own quotes, or a backslash.
NEWER_F_STRING = re.compile(r"""\bf(["']).*\{[^{}]*(?:\1[^{}]*\1|\\)[^{}]*\}""")
OWN_COMPUTER = re.compile(r"[A-Za-z]:[\\/]|/Users/|/home/|/Volumes/")

# What the request in progress has met. The shell empties it.
met: list[Obstacle] = []


def note(obstacle: Obstacle) -> None:
    if obstacle not in met:
        met.append(obstacle)


def obstacle_behind(error: BaseException) -> Obstacle | None:
    """None if the error is the student's own."""
    return next(filter(None, map(_obstacle, _chain(error))), None)


def is_misspelling(name: str, known: list[str]) -> bool:
    """It differs from a known name by case, by one letter, or by the order of its letters."""
    alike = [each.lower() for each in known if abs(len(each) - len(name)) <= 1]
    one_letter = 1 - 1 / max(len(name), 4) - 1e-9
    reordered = sorted(name.lower()) in map(sorted, alike)
    near = reordered or bool(get_close_matches(name.lower(), alike, 1, one_letter))
    return near and name not in known


def missing_import(name: str) -> Obstacle | None:
    """Why `name`, a module or something in one, is not here. None if it is not anywhere."""
    top, (parent, _, last) = name.partition(".")[0], name.rpartition(".")
    if top in COURSE_PACKAGES or top in NOT_MODULES:
        return None
    module = sys.modules.get(parent)
    # A namespace such as `google` has no file, and each part of it is installed by itself.
    if not getattr(module, "__file__", None):
        return None if is_misspelling(top, WELL_KNOWN.split()) else Obstacle("module", top)
    files = [Path(each).stem for path in getattr(module, "__path__", ()) for each in _list(path)]
    return None if is_misspelling(last, [*dir(module), *files]) else Obstacle("version")


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(10):
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__


def _obstacle(error: BaseException) -> Obstacle | None:
    text = str(error)
    if isinstance(error, ImportError):
        wanted = re.match(r"cannot import name '(\w+)'", text)
        if error.name and (wanted or isinstance(error, ModuleNotFoundError)):
            return missing_import(f"{error.name}.{wanted[1]}" if wanted else error.name)
        return None if "relative import" in text else Obstacle("version")
    if isinstance(error, UsageError):
        return Obstacle("command")
    if DISK_FULL.search(text):
        return Obstacle("disk")
    if isinstance(error, FileNotFoundError) or re.search(r"non-existent dir|not found\.$", text):
        return _missing_file(str(getattr(error, "filename", None) or text.rpartition(": ")[2]))
    if RETIRED.search(text):
        return Obstacle("version")
    if isinstance(error, AttributeError) and isinstance(error.obj, ModuleType) and error.name:
        return _missing_attribute(error.obj, error.name)
    if lacked := libraries.lacked_name(error):
        return None if is_misspelling(*lacked) else Obstacle("version")
    if isinstance(error, SyntaxError):
        newer = sys.version_info < (3, 12) and NEWER_F_STRING.search(error.text or "")
        return Obstacle("version") if newer else None
    if isinstance(error, EOFError):
        return Obstacle("input")
    if isinstance(error, OSError) and error.errno in (errno.EISDIR, errno.EEXIST, errno.ENOTDIR):
        return None
    is_system = isinstance(error, OSError | SubprocessError | BrokenExecutor)
    return Obstacle("sandbox") if is_system or REFUSED.search(text) else None


def _missing_attribute(module: ModuleType, name: str) -> Obstacle | None:
    if libraries.is_library(module):
        return missing_import(f"{module.__name__}.{name}")
    # A newer Python may have it, unless it is NumPy's and was looked for in the wrong place.
    is_standard = module.__name__ in sys.stdlib_module_names
    is_slip = name in dir(numpy) or is_misspelling(name, dir(module))
    return Obstacle("version") if is_standard and not is_slip else None


def _missing_file(path: str) -> Obstacle | None:
    path = path.strip("'").removesuffix(" not found.")
    name = re.split(r"[\\/]", path)[-1]
    home = os.environ.get("HOME", ".")
    if OWN_COMPUTER.match(path) and not path.startswith(home):
        in_handout = any(name in names for _, _, names in os.walk(home))
        return Obstacle("file" if in_handout else "own computer")
    # A name that differs only by case works on Windows and macOS.
    beside = _list(str(Path(path).parent))
    mistyped = is_misspelling(name, beside) and name.lower() not in map(str.lower, beside)
    in_course_data = Path(path).parent.parts[:1] == ("lessonkit",)
    return None if mistyped and in_course_data else Obstacle("file")


def _list(folder: str) -> list[str]:
    try:
        return [path.name for path in Path(folder).iterdir()]
    except (OSError, ValueError):
        return []
