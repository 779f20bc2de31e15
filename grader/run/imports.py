"""An import that fails here but not at home does nothing until what it names is used."""

import builtins
import dis
import os
import sys
from types import FrameType, ModuleType
from typing import Any

from grader.run import obstacles
from grader.run.messages import Obstacle

OPERATIONS = (
    "call getitem setitem iter len bool float int index array enter exit mro_entries neg eq lt gt "
    "le ge add radd sub rsub mul rmul truediv rtruediv pow rpow matmul rmatmul format "
    "floordiv rfloordiv mod rmod abs round contains instancecheck subclasscheck and or fspath"
)
_import = builtins.__import__
# Star imports that failed. Any undefined name may be one of theirs.
starred: list[Obstacle] = []


class Missing:
    """Stands for a module that is not here, or for anything inside it."""

    def __init__(self, error: ImportError, obstacle: Obstacle) -> None:
        self.__error, self.__obstacle = error, obstacle

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            starred.append(self.__obstacle)
            return []
        if name.startswith("_") and name != "__version__":
            raise AttributeError(name)
        return Missing(self.__error, self.__obstacle)

    def _use(self, *_: Any, **__: Any) -> Any:
        obstacles.note(self.__obstacle)
        raise self.__error.with_traceback(None)


for _operation in OPERATIONS.split():
    setattr(Missing, f"__{_operation}__", Missing._use)
Missing.__hash__ = object.__hash__  # type: ignore[method-assign]


class Partial:
    """A module that has only some of the names that an import asks of it."""

    def __init__(self, module: ModuleType, absent: dict[str, Missing]) -> None:
        vars(self).update({name: absent[name] for name in absent if name not in vars(module)})
        self.__module = module

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__module, name)


def install() -> None:
    builtins.__import__ = _forgiving_import


def _forgiving_import(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> Any:
    try:
        module = _import(name, globals, locals, fromlist, level)
    except ImportError as error:
        if not _is_students(globals) or not (obstacle := obstacles.obstacle_behind(error)):
            raise
        if _is_guarded(sys._getframe(1)):
            obstacles.note(obstacle)
            raise
        # `import scipy.gone` must leave the rest of scipy working.
        top, _, inner = name.partition(".")
        if not fromlist and inner and top in sys.modules:
            return Partial(sys.modules[top], {inner.partition(".")[0]: Missing(error, obstacle)})
        return Missing(error, obstacle)
    if not fromlist or not _is_students(globals) or _is_guarded(sys._getframe(1)):
        return module
    absent = {}
    for each in fromlist:
        if each == "*" or hasattr(module, each):
            continue
        if obstacle := obstacles.missing_import(f"{name}.{each}"):
            failure = ImportError(f"cannot import name {each!r} from {name!r}", name=name)
            absent[each] = Missing(failure, obstacle)
    return Partial(module, absent) if absent else module


def _is_students(namespace: dict[str, Any] | None) -> bool:
    if not namespace:
        return False
    is_helper = str(namespace.get("__file__")).startswith(os.environ.get("HOME", "\0"))
    return namespace.get("__name__") == "__main__" or is_helper


def _is_guarded(frame: FrameType) -> bool:
    """Inside `try` or `with`, the student's code may be waiting for the ImportError."""
    handlers = dis.Bytecode(frame.f_code).exception_entries  # type: ignore[attr-defined]
    return any(each.start <= frame.f_lasti < each.end for each in handlers)
