"""Finding which names a library does offer, when code has asked it for one that it lacks."""

import inspect
import re
import sys
import traceback
from contextlib import suppress
from functools import reduce
from typing import Any

UNKNOWN_KEYWORD = re.compile(r"(?:([\w.<>]+)\(\) )?got an unexpected keyword argument '(\w+)'")
# What someone asks of a NumPy array when they take it for another kind of thing.
OTHER_KINDS = {*dir(list), *dir(dict), *dir(str), "iloc", "loc", "columns", "to_numpy"}


def is_library(thing: Any) -> bool:
    """A module, class, function or object that comes from an installed package."""
    name = thing.__name__ if inspect.ismodule(thing) else _module_of(thing)
    file = getattr(sys.modules.get(name), "__file__", None) or ""
    return "-packages" in file and not name.startswith("lessonkit")


def lacked_name(error: BaseException) -> tuple[str, list[str]] | None:
    """The attribute or keyword that a library's object lacks, and those that it has."""
    if match := UNKNOWN_KEYWORD.search(str(error)):
        known = _keywords_of(match[1]) if match[1] else _keywords_in_frames(error)
        return None if known is None else (match[2], known)
    if not isinstance(error, AttributeError) or not error.name or not is_library(error.obj):
        return None
    names = dir(error.obj)
    is_misused = _module_of(error.obj) == "numpy" and error.name in OTHER_KINDS
    is_unfitted = _is_learned(error.name) and not any(
        map(_is_learned, getattr(error.obj, "__dict__", ()))
    )
    return None if is_misused or is_unfitted else (error.name, names)


def _module_of(thing: Any) -> str:
    return str(getattr(thing, "__module__", None) or type(thing).__module__)


def _is_learned(name: str) -> bool:
    """scikit-learn's names for what `fit` sets, such as `coef_`."""
    return name.endswith("_") and not name.startswith("_")


def _keywords_of(function: str) -> list[str] | None:
    """The error gives only a name, so this takes every library function that has the name."""
    first, *rest = function.split(".")
    spaces = [getattr(module, "__dict__", {}) for module in list(sys.modules.values())]
    own = [vars(sys.modules[name]) for name in ("__main__", "builtins")]
    if any(first in space and not is_library(space[first]) for space in own):
        return None
    found = [space[first] for space in spaces if first in space and is_library(space[first])]
    keywords: list[str] = []
    for each in found:
        with suppress(AttributeError, TypeError, ValueError):
            keywords += inspect.signature(reduce(getattr, rest, each)).parameters
    return keywords if found else None


def _keywords_in_frames(error: BaseException) -> list[str]:
    """scikit-learn checks a call against a signature, and its error then names no function."""
    values = (v for f, _ in traceback.walk_tb(error.__traceback__) for v in f.f_locals.values())
    return [name for each in values if type(each) is inspect.Signature for name in each.parameters]
